/*
 * The one aggregator: what a log says, summed up in bounded memory.
 *
 * A profile has a section for each surface of each context of each run. A section has the figures
 * of its frames, its passes, and a row for each draw or op.
 * docs/internals/analysis.md defines them.
 *
 * A double that is NAN was not measured. Everything lives as long as the profile. Equal strings of
 * one profile are the same pointer.
 */
#pragma once

#include "output/stall.h"
#include "preload/backend_list.h"
#include "tools/analysis/profile/blocks.h"
#include "tools/analysis/profile/events.h"
#include "tools/analysis/profile/histogram.h"
#include "tools/analysis/profile/history.h"
#include "tools/analysis/profile/store.h"
#include "tools/log/reader.h"
#include "util/scene_cues.h"
#include "util/series.h"

#define GF_MAX_STALLS GF_STALL_KIND_COUNT
/* A stall with a larger error than this is rough. */
#define GF_FIRM_STALL_ERROR 0.15
/* One that was measured on less than this part of some time is a lower bound for it. */
#define GF_FULL_STALL_COVERAGE 0.995

struct gf_run {
    uint32_t serial;                  /* From 1 */
    const struct gf_run_record *line; /* All zero if the log starts later */
    struct json_object *json;         /* The same as it was written, or NULL */
    bool has_ended;  /* With an end line, or by going on in the next part of a rotated log */
    int64_t dropped; /* Records that the library lost */
    struct gf_map sites;
    struct gf_run *next;
};

struct gf_context {
    const struct gf_run *run;
    uint32_t serial;
    const struct gf_context_record *line; /* All zero if the log lacks it */
    struct json_object *json;             /* The same as it was written, or NULL */
    /* Those that the context line declares, then any others as they appear (with a name only). */
    struct gf_counter_info *counters;
    size_t counter_count;
    size_t section_count;
    bool splits_stalls; /* Its trials test every kind. In older logs they test only textures. */
};

struct gf_mean {
    double sum;
    int64_t count;
};

/* The mean counters of one span: a draw, a pass or a frame. Read with gf_counters_mean(). */
struct gf_counters {
    struct gf_mean *means; /* In the order of the context's counters */
    size_t count;
    bool overflow;  /* Some value was too low */
    bool unaligned; /* Some value covered a stretch of time, not this work alone */
};

struct gf_stall_mean {
    const char *kind; /* Of the largest part */
    const char *source;
    double ratio;
    double error;
    int64_t samples; /* Lines, or trials of the experiment: 0 if there was nothing to try */

    /* The rest is the experiment's, with a bit for each enum gf_stall_id. */
    bool is_split; /* As its context's `splits_stalls` */
    unsigned tested;
    unsigned untested; /* Any makes `ratio` a lower bound. GF_STALL_NONE is a gap with no name. */
    double parts[GF_STALL_KIND_COUNT];
};

/* The experiment has one entry, and hardware one for each kind. The first is the one to show. */
struct gf_stalls {
    struct gf_stall_mean *of;
    size_t count;
    const char *skipped; /* Why the experiment last declined, if it did */
};

/* What the lines of a draw, a pass or a section's frames measured, each time that it ran. */
struct gf_tally {
    struct gf_series gpu_ns;
    struct gf_counters counters;
    struct gf_stalls stalls;
};

/* A value that most lines agree on, if there is one. */
struct gf_vote {
    int64_t value;
    int64_t lead;
};

/* Until its row is concluded, those of a draw's latest spell. spells.c says what that is. */
struct gf_trials {
    struct gf_series as_is_ns;
    struct gf_stall_estimate stall;
    struct gf_series geometry_ns;
    struct gf_series geometry_cached_ns;
    struct gf_series isotropic; /* Its time without anisotropic filtering, over that with it */

    bool was_tried;
    int unlike_samples;        /* In a row */
    struct gf_series alone_ns; /* The draw's real time */
    double frames, total_ns;   /* That they stand for */
    struct gf_trials *earlier; /* The spells before, blended */
    struct gf_trials *next;    /* The one that the unlike samples may have begun */
};

enum gf_row_kind {
    GF_ROW_DRAW,
    GF_ROW_OP,
    GF_ROW_UNMEASURED, /* Draws that were only ever in runs with others */
    GF_ROW_POOLED,     /* Draws that came after the profile was full */
};

/* How far a line's time can be trusted. A row's tally holds only the best lines that it had. */
enum gf_trust {
    GF_TRUST_NONE,
    GF_TRUST_SHARED, /* An equal part of a run's time */
    GF_TRUST_COLD,   /* In frame 0 or on first use, so it may hold a compile */
    GF_TRUST_WARMED, /* After a trial, so it may be low */
    GF_TRUST_CLEAN,
};

struct gf_row {
    const struct gf_section *section;
    enum gf_row_kind kind;
    uint32_t id;
    uint32_t site;
    uint64_t program;
    const char *call;
    const char *label;
    struct gf_vote index;
    struct gf_vote pass;
    int64_t vertices; /* Of its latest line, like the next */
    int64_t instances;
    struct gf_texture_info *textures; /* The latest of the longest lists that it had */
    size_t texture_count;
    struct gf_buffer_info *buffers; /* Likewise */
    size_t buffer_count;
    struct gf_draw_state state; /* The latest that it had, like the next */
    int64_t pixels;

    enum gf_trust trust;
    struct gf_tally tally; /* Its time has the floor of isolation in it. */
    struct gf_trials *trials;
    int64_t occurrences; /* In the section's draw frames */
    int64_t last_frame;
    float recent_ns; /* Its time alone of late, with little of the noise */

    /* Estimates. */
    double presence; /* Occurrences per frame; 0 for work that was done only once */
    double frame_ns; /* GPU time per frame */
    double share;    /* Of the section's GPU time, 0 to 1 */
    bool in_floor;   /* Too cheap to tell from its like, so its time is an equal part of theirs */
    double geometry_ratio; /* The part of its time that stays with no fragments */
    double shading_ratio;  /* What is left without its geometry and its stall */
    bool is_stalled;   /* Surely, and for much of its time, though another cause may be larger */
    const char *bound; /* "memory", "geometry" or "shading"; NULL without evidence */
};

struct gf_pass {
    int64_t number;
    struct gf_target_info target; /* Of its latest line, like the next */
    int64_t draws;
    struct gf_tally tally; /* From pass frames only, so free of isolation */
    int64_t occurrences;   /* In those; 0 if it was done only once */

    /* From draw frames. */
    int64_t draw_occurrences;
    enum gf_attachments cleared, invalidated; /* In any of them */
    bool private_depth;
    struct gf_batch batches; /* Sums, with the latest site */
    struct gf_series batch_ns;
};

/* The times and amounts of a frame line that have a usual value. */
enum gf_part {
    GF_PART_COMPILE_NS,
    GF_PART_UPLOAD_NS,
    GF_PART_SYNC_NS,
    GF_PART_SWAP_NS,
    GF_PART_CPU_NS,
    GF_PART_IDLE_NS,
    GF_PART_UPLOAD_BYTES,
    GF_PART_DRAWS,
    GF_PART_GPU_HZ,
    GF_PART_COUNT,
};

/* Their keys, in the log and in a report, and their places in a frame's record. */
extern const struct gf_part_key {
    const char *key;
    size_t offset;
} gf_parts[GF_PART_COUNT];

struct gf_slow_frame {
    int64_t frame;
    bool is_disturbed; /* It was measured in detail. That is in `time_ns` only with `own_ns`. */
    double start_ns;   /* From the start of the run */
    double time_ns;
    double freeze_ns; /* The part of that in which it slept before its first GL work, or 0 */
    double own_ns;    /* What the library added, if that is what made it slow; else 0 */
    double gpu_ns;
    double parts[GF_PART_COUNT];
    /* "measuring", "compile", "upload", "sync", "swap", "gpu", "cpu", "blocked", or NULL */
    const char *cause;
    double cause_ns;   /* How much longer than usual that took */
    struct gf_gap gap; /* Only if it is most of that */
};

struct gf_frame_range {
    int64_t first;
    int64_t last;
    int64_t frames;
};

/* Frames in a row that draw about the same, in about the same time. */
struct gf_scene {
    struct gf_frame_range range;
    int64_t draw_frames; /* 0 if they tell too little to count, and then the rest is unknown. */
    double draws;        /* In a usual frame, like the next two */
    double time_ns;
    double gpu_ns;
    const struct gf_row *heaviest; /* The section's row, or NULL. The next two are of this scene. */
    double share;
    struct gf_stall_mean stall; /* Without a `kind` if it has none */
};

/* The rest is for scenes.c and weights.c, while the log is read. */
struct gf_scenes {
    struct gf_scene *of; /* In order. A section that never changed has one, without figures. */
    size_t count;
    struct gf_frame_range *unmeasured; /* Long stretches without a draw frame */
    size_t unmeasured_count;

    struct gf_scene_cues cues;
    struct gf_frame_range since_measured;
    int64_t last_draws, frames_of_same_draws;
    double familiar_ns; /* Of its last draw frame */
    struct gf_scene_work *work;
    struct gf_map weights;
};

/* How well a frame's time stands for the program's, worst first. */
enum gf_standing {
    GF_STANDING_START_UP, /* Frame 0, which holds the context's set-up */
    GF_STANDING_SPARED,   /* It found the GPU idle after a detail frame, and waited for nothing. */
    GF_STANDING_DISTURBED,
    GF_STANDING_UNDISTURBED,
};

struct gf_frames {
    int64_t count;
    int64_t by_detail[GF_DETAIL_DRAW + 1]; /* Without an opening that was left out */
    int64_t first;
    enum gf_frame_end end; /* Of the latest that did not end in an exit */
    bool has_swapped;
    double wall_ns; /* Sums over all of them, like the next */
    double overhead_ns;
    int64_t lowest_hz; /* Of the GPU's clock, like the next; 0 if it was never read */
    int64_t highest_hz;
    struct gf_scenes scenes;

    /* These are of the frames with the best standing that any had. */
    enum gf_standing standing;
    bool is_disturbed;
    struct gf_histogram times; /* wall_ns less idle_ns, unless that was a freeze */
    struct gf_series parts[GF_PART_COUNT];
    double median_ns;
    double p95_ns;
    double p99_ns;
    /* "gpu", "cpu", "vsync", "swap", "sync" or "idle"; NULL if nothing stands out */
    const char *bound;

    int64_t slow_count;
    int64_t own_count;             /* Those of them that the library caused */
    struct gf_slow_frame *slowest; /* Slowest first. While reading, any that may prove slow. */
    size_t slowest_count;
    double forgotten_ns; /* The slowest for which there was no room */
};

/* Runs of draws that were measured as one, as sums over each frame that had any. */
struct gf_runs {
    struct gf_series gpu_ns;
    struct gf_series runs;
    struct gf_series draws;
};

struct gf_section {
    struct gf_context *context;
    uint32_t surface;
    struct gf_frames frames;
    struct gf_track *track; /* Its single frames, if the profile has a history with room for them */
    /* How many frames its passes and counters leave out, as a loading screen, and the last. */
    int64_t opening_frames;
    int64_t opening_last;
    struct gf_section *rest; /* For opening.c, like the next */
    int rest_starts;
    struct gf_section *start_up; /* The frames before its first swap, until the end */
    int64_t start_up_frames;     /* Those that were left out */

    struct gf_tally by_detail[GF_DETAIL_DRAW + 1]; /* Whole frames */
    struct gf_row **rows;                          /* Heaviest first */
    size_t row_count;
    struct gf_map rows_by_id;
    struct gf_map passes;
    struct gf_habits habits;

    bool is_isolated;         /* Its draws were kept apart by a finish */
    int64_t draw_frames;      /* Those that had a draw or op line */
    int64_t draws_in_runs;    /* Occurrences in `count` lines that no later line stood for */
    int64_t frames_with_runs; /* Those that had a `count` line */
    bool ends_with_runs;      /* The latest had one */
    int64_t last_draw_frame;
    int64_t frames_since_draws; /* Those after the last draw frame */
    struct gf_runs runs;        /* `count` and `shared` lines */
    struct gf_series shared_ns; /* The GPU time of frames with `shared` lines */
    int64_t fewest_alone;       /* Other lines in the first of those */
    struct gf_row *pooled;
    double pooled_ns; /* The sum over its occurrences */

    /* Estimates. */
    double whole_ns; /* GPU time of a frame whose passes stayed whole */
    double gpu_ns;   /* Per frame: that, or else the best that there is */
    double floor_ns; /* What isolation adds to a draw */
};

struct gf_known_program {
    uint64_t hash;
    const char *label;
    /* Its first link. */
    uint32_t run;
    uint32_t context;
    int64_t frame;
};

struct gf_profile {
    struct gf_run *runs;          /* A list */
    struct gf_section **sections; /* In the order of their first frames */
    size_t section_count;
    struct gf_map programs;     /* struct gf_known_program, by hash */
    struct gf_history *history; /* NULL unless it was asked for */
    struct gf_contests contests;
    struct gf_log_damage damage;
    int64_t dropped;        /* Records that the library lost, in all runs */
    int64_t lines_left_out; /* For want of memory */
    struct gf_store store;
};

/* {0} takes everything. */
struct gf_profile_options {
    uint32_t context; /* Only this one of each run; 0 for all */
    bool has_frames;  /* Only those from the next field to the one after, inclusive */
    int64_t first_frame;
    int64_t last_frame;
    bool keeps_history;
    /* If set, it sees each line that passes the filters, so that a pipe need only be read once. */
    gf_line_handler *observe;
    void *observer;
};

/* The second also leaves out the frames that a what-if changed, which are not the program's. */
bool gf_profile_covers(const struct gf_profile_options *options, const struct gf_line *line);
bool gf_profile_wants(const struct gf_profile_options *options, const struct gf_line *line);

/*
 * Reads logs as if they were joined: runs are numbered on from one to the next. Returns NULL,
 * having said why on stderr, if one is refused.
 */
struct gf_profile *gf_profile_load(const char *const *paths, size_t path_count,
                                   const struct gf_profile_options *options);
void gf_profile_destroy(struct gf_profile *profile);

/* These return NULL if there is none. */
const char *gf_profile_program_label(const struct gf_profile *profile, uint64_t program);
const struct gf_site_record *gf_run_site(const struct gf_run *run, uint32_t site);
const char *gf_run_setting(const struct gf_run *run, const char *name);
const struct gf_pass *gf_section_pass(const struct gf_section *section, int64_t number);

/* The first of its stalls, unless that is no part of the draw's time. NULL if there is none. */
const struct gf_stall_mean *gf_row_memory_stall(const struct gf_row *row);

/* Whether a display might hold frames to this time. */
bool gf_is_refresh_period(double ns);

/* Whether it is a compute dispatch. */
bool gf_row_is_dispatch(const struct gf_row *row);

/* The entry that `kind` from `source` belongs in, or NULL. */
struct gf_stall_mean *gf_stalls_find(const struct gf_stalls *stalls, const char *kind,
                                     const char *source);

/* The largest of a stall's parts, but for the kinds in `except`. GF_STALL_NONE if there is none. */
enum gf_stall_id gf_stall_largest_part(const struct gf_stall_mean *stall, unsigned except);

/* The frames whose counters and stalls are truest: pass frames, else none, else draw frames. */
const struct gf_tally *gf_section_frame_tally(const struct gf_section *section);

/* The mean of `context->counters[index]` in those frames, or else in undetailed ones. */
double gf_section_frame_counter(const struct gf_section *section, size_t index);

/* A counter's index in `context->counters`, or SIZE_MAX. */
size_t gf_context_counter(const struct gf_context *context, const char *name);

/* The mean of the counter of this name, over the lines that had it. */
double gf_counters_mean(const struct gf_counters *counters, const struct gf_context *context,
                        const char *name);
/* The same for `context->counters[index]`. */
double gf_counters_mean_at(const struct gf_counters *counters, size_t index);
