/*
 * The single frames of a log, which a profile sums up and forgets, kept in bounded memory.
 *
 * When there are too many, the section that holds the most is thinned by half: of its frames the
 * slowest in each stretch stays, so that no hitch is lost, and of its timelines every Nth.
 */
#pragma once

#include "output/entry.h"
#include "tools/log/line.h"

#define GF_HISTORY_MAX_SECTIONS 256

/* A draw, op or pass line. Its strings last, but not what its lists point to. */
struct gf_bar {
    enum gf_line_type type;
    union {
        struct gf_work_record work;
        struct gf_pass_record pass;
    };
};

/* The spans of one frame that was measured in detail. */
struct gf_timeline {
    struct gf_bar *spans;
    size_t count;
    int64_t left_out;
    int64_t ordinal; /* Among the section's timelines of the same detail, from 1 */
};

enum gf_frame_value {
    GF_FRAME_TIME_NS, /* wall_ns less idle_ns, unless that was a freeze */
    GF_FRAME_GPU_NS,
    GF_FRAME_CPU_NS,
    GF_FRAME_SWAP_NS,
    GF_FRAME_SYNC_NS,
    GF_FRAME_UPLOAD_NS,
    GF_FRAME_COMPILE_NS,
    GF_FRAME_IDLE_NS,
    GF_FRAME_FREEZE_NS,
    GF_FRAME_OVERHEAD_NS,
    GF_FRAME_DRAWS,
    GF_FRAME_VALUE_COUNT,
};

struct gf_kept_frame {
    int64_t frame;
    int64_t ordinal;              /* Among the section's frames, from 0 */
    struct gf_timeline *timeline; /* A frame that has one is never thinned out. */
    enum gf_detail detail;
    bool is_settled;                    /* Until then it is not thinned out either. */
    bool is_spared;                     /* As GF_STANDING_SPARED */
    float values[GF_FRAME_VALUE_COUNT]; /* NAN if not measured */
};

/* One section's part of the history. */
struct gf_track {
    struct gf_kept_frame *frames;
    size_t count;
    int64_t frames_seen;
    int64_t frame_stride;
    int64_t timelines_seen[GF_DETAIL_DRAW + 1];
    int64_t timeline_stride;
};

struct gf_history *gf_history_create(void);
void gf_history_destroy(struct gf_history *history);

/* Takes a draw, op or pass into the timeline of a frame that is open. Its strings must last. */
void gf_history_add_span(struct gf_history *history, struct gf_timeline *open,
                         const struct gf_entry *line);
/* Empties that timeline. */
void gf_history_discard(struct gf_history *history, struct gf_timeline *open);

/* Opens `*track` if it is NULL and there is room for another. It may take the spans of `open`. */
void gf_history_add_frame(struct gf_history *history, struct gf_track **track,
                          const struct gf_frame_record *record, struct gf_timeline *open);

/* Takes what a recent frame's neighbours showed. `track` may be NULL. */
void gf_history_settle_frame(struct gf_track *track, int64_t frame, double freeze_ns,
                             bool is_spared);

/* Brings every track to its stride, which the last frame leaves to do. */
void gf_history_thin(struct gf_history *history);
