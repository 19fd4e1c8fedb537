/* The draws of a context on each side, and which of them are the same. */
#pragma once

#include "tools/analysis/diff/diff.h"

/* A draw or op, over the runs of one side. */
struct gf_lasting_draw {
    const struct gf_row *row;   /* From the first run that had it */
    const struct gf_row **rows; /* For each run; NULL where it had none */
    struct gf_lasting_draw *partner;
};

struct gf_lasting_draws {
    const struct gf_profile *profile;
    struct gf_lasting_draw *of; /* In the order of the frame */
    size_t count;
};

/* A hash of what an edit of its shader leaves as it was: the call, its size and its label. */
uint64_t gf_row_shape(const struct gf_row *row);

/* Sets the partners. */
void gf_lasting_draws_match(struct gf_lasting_draws sides[GF_SIDES]);
