/*
 * Spans, passes and frames on their way to the log. They wait here, in order, for results that
 * come late, and spans are added up to their pass and frame as they leave.
 */
#pragma once

#include "counters/backends/sources.h"
#include "counters/sampling/selection.h"

/* A draw or op as its line will name it. */
struct gf_work {
    struct gf_work_record record;
    char label[GF_LABEL_SIZE];
    uint64_t key;
};

struct gf_pending_span {
    struct gf_span span;
    bool has_line;
    struct gf_work work;
    int run;                 /* or -1 */
    uint32_t run_frame;      /* the ledger's frame that `run` belongs to */
    struct gf_trial *trial;  /* owned, or NULL */
    struct gf_work *members; /* owned: those of a pooled run, which each get a line */
    size_t member_count;
};

struct gf_pending;

struct gf_pending *gf_pending_create(const struct gf_sources *sources,
                                     struct gf_selection *selection);
void gf_pending_destroy(struct gf_pending *pending);

/* Returns a blank span, which stays in the queue until it has been closed. */
struct gf_pending_span *gf_pending_open_span(struct gf_pending *pending);
void gf_pending_close_span(struct gf_pending *pending);

/* The record gets the sums of the spans since the last one of its kind. No span may be open. */
void gf_pending_add_pass(struct gf_pending *pending, const struct gf_pass_record *pass);
void gf_pending_add_frame(struct gf_pending *pending, const struct gf_frame_record *frame);

enum gf_patience {
    GF_TAKE_WHAT_IS_READY,
    GF_WAIT_FOR_RESULTS,
    GF_WITHOUT_GL, /* logs what needs no more from the driver, and stops there */
    GF_GIVE_UP,    /* logs everything, without the results that are missing; makes no GL call */
};

void gf_pending_drain(struct gf_pending *pending, enum gf_patience patience);
