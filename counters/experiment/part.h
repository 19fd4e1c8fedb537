/*
 * A part of a draw: pieces from all over it, which together take a chosen time. A piece is a cell
 * of the screen where the geometry is cheap to repeat, and otherwise a run of primitives.
 */
#pragma once

#include "counters/experiment/bench.h"

#define GF_MAX_PIECES 192
/* Steps of this part of a range keep clear of each other for longest. */
#define GF_GOLDEN_SECTION 0.618

struct gf_piece {
    struct gf_command command; /* all zero for the host's whole call */
    struct gf_command control; /* the same call with next to no geometry */
    struct gf_box box;
    double share;
};

struct gf_part {
    struct gf_bench *bench;
    enum gf_draw_stage stage;
    double share; /* of the stage's work */
    size_t count;
    struct gf_piece pieces[GF_MAX_PIECES];
};

/* The whole call, as far as the scratch target goes. */
void gf_part_whole(struct gf_part *part, struct gf_bench *bench, enum gf_draw_stage stage);

bool gf_part_uses_cells(const struct gf_bench *bench, enum gf_draw_stage stage);

/* What one more piece costs before it does any of the stage's work. */
double gf_part_overhead_ns(const struct gf_bench *bench, enum gf_draw_stage stage);

/* Up to `most` pieces of about `piece_ns` each. False if the draw cannot be cut so. */
bool gf_part_cut(struct gf_part *part, struct gf_bench *bench, enum gf_draw_stage stage,
                 double piece_ns, double most);

/* Fragments, to be drawn twice, in pieces so large that they share texels as the whole draw does.
 */
void gf_part_large(struct gf_part *part, struct gf_bench *bench);

/* Times the stage's work, with each piece drawn `times` in a row. */
struct gf_time gf_part_time(const struct gf_part *part, int times);

/* Times it once, and gives the trial up if the draw has become far dearer than `real_ns`. */
struct gf_time gf_part_time_first(const struct gf_part *part);

/* Times it once after a change of state, on the depth that the real draw will find. */
struct gf_time gf_part_time_afresh(const struct gf_part *part);

/* Draws it, and counts the samples that pass. GLES says only whether any do. Needs queries. */
int64_t gf_part_count_samples(const struct gf_part *part);

/* Times it once, and scales that up to the whole draw, without the floor. */
double gf_part_scaled_ns(const struct gf_part *part);

/*
 * The same calls without that work: the second of two tries, unless it was held up. The first has
 * misses of its own, and the quicker is quicker than is usual, which would pass for a stall.
 */
struct gf_time gf_part_time_empty(const struct gf_part *part, int times);

/* Uses up a few pieces, if it can spare them, to bring the code that draws them into cache. */
void gf_part_warm_code(struct gf_part *part);

/* Has the driver compile what the present state needs, and leaves the data cold. */
void gf_part_prepare(const struct gf_part *part);
