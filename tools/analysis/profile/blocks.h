/* The blocks of a what-if run, as pairs of an unchanged and a changed one. */
#pragma once

#include "preload/what_if_plan.h"
#include "tools/analysis/profile/store.h"

struct gf_context;

/* Means over a block's timed frames, without what the library itself took. */
struct gf_block_times {
    double frame_ns;
    double own_ns; /* The library's */
    /* The rest is of the frames that waited for the GPU, so that no work hides in their pauses. */
    double drained_ns;
    double asleep_ns;
    double swap_ns;
};

struct gf_pair {
    struct gf_block_times sides[2]; /* Indexed by whether it was changed */
    bool has_effect;                /* The change was made to some call. */
    struct gf_pair *next;
};

/* A block while it is read. */
struct gf_open_block {
    int64_t pair;
    int64_t frames, drained_frames;
    double first_ns, last_ns; /* How long those frames took */
    struct gf_block_times sums;
    bool has_effect, is_whole;
};

/* One test in one context: its changed blocks against its unchanged ones. */
struct gf_contest {
    const struct gf_context *context;
    struct gf_test test;
    struct gf_pair *pairs; /* A list, latest first */
    size_t pair_count;
    size_t effective_count;
    int64_t most_chosen; /* In one frame */
    const char *refusal;
    bool reads_back, may_keep;
    struct gf_open_block open[2];
    double opening_drain_ns; /* Of the latest block that has settled */
    struct gf_contest *next;
};

/* Start from {0}, and clear `by_key` at the end. */
struct gf_contests {
    struct gf_contest *latest; /* A list */
    struct gf_map by_key;
};

/* Takes a frame that has a `block`. Returns false if there was no room for it. */
bool gf_contests_add(struct gf_contests *contests, const struct gf_context *context,
                     const struct gf_frame_record *frame, struct gf_store *store);
