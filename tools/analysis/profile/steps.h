/* The steps that make a profile, for this folder's own use. */
#pragma once

#include "tools/analysis/profile/profile.h"

/* Frames end in some way as a habit once this many have. */
#define GF_HABITUAL_FRAMES 3

/* tally.c */

/* Takes in a context line. */
void gf_context_describe(struct gf_context *context, struct gf_store *store,
                         const struct gf_line *line);
/* The strings of `measures` must be the store's. */
void gf_tally_add(struct gf_tally *tally, const struct gf_measures *measures,
                  struct gf_context *context, struct gf_store *store);
/* Takes over its parts and its untested kinds, beside any others that `mean` has. */
void gf_stall_mean_take_parts(struct gf_stall_mean *mean, const struct gf_stall *stall);
/* Forgets the times and counters. Stalls stay, since they are ratios. */
void gf_tally_restart(struct gf_tally *tally);

/* rows.c */

struct gf_section *gf_section_new(struct gf_context *context, uint32_t surface,
                                  struct gf_store *store);
void gf_section_finish(struct gf_section *section);

/* What the draw lines of one frame add up to. Start from {0}. */
struct gf_frame_work {
    bool has_lines;
    bool has_shared;
    bool has_runs;
    int64_t alone; /* Lines that had a span to themselves */
    double run_ns;
    double runs;
    double draws_in_runs;
};

void gf_frame_work_add(struct gf_frame_work *sums, const struct gf_work_record *work);
void gf_section_add_work(struct gf_section *section, struct gf_work_record work,
                         struct gf_store *store);
void gf_section_add_pass(struct gf_section *section, const struct gf_pass_record *record,
                         enum gf_detail detail, struct gf_store *store);
void gf_section_end_work(struct gf_section *section, const struct gf_frame_work *sums,
                         int64_t gpu_ns);
/* The row of a draw or an op, or NULL. */
struct gf_row *gf_section_row(const struct gf_section *section, bool is_op, uint32_t id);
struct gf_row *gf_section_new_row(struct gf_section *section, enum gf_row_kind kind,
                                  struct gf_store *store);

/* scenes.c */

/* Before the frame's lines are added. */
void gf_scenes_before_frame(struct gf_section *section, struct gf_entry *const *lines,
                            size_t line_count, const struct gf_frame_record *frame,
                            struct gf_store *store);
/* Where the latest scene wants its lines too, and with which store; NULL for the first. */
struct gf_section *gf_scenes_own_section(const struct gf_section *section, struct gf_store **store);
/* Returns true if the frame shows that the number of draws has changed for good. */
bool gf_scenes_after_frame(struct gf_section *section, const struct gf_frame_record *frame,
                           struct gf_store *store);
void gf_scenes_conclude(struct gf_section *section);
void gf_scenes_finish(struct gf_scenes *scenes);

/* weights.c */

/* Estimates `own`, which has only the latest scene's lines, and books that for the section. */
void gf_weights_add_scene(struct gf_section *section, struct gf_section *own,
                          struct gf_store *store);
/* The same for the first scene, whose lines only the section has. */
void gf_weights_add_first_scene(struct gf_section *section);
/* After gf_shares_estimate(): makes each row's time the mean over the scenes' frames. */
void gf_weights_apply(struct gf_section *section, struct gf_store *store);

/* opening.c: takes each frame once the section has it, and keeps `section->rest`. */
void gf_opening_follow(struct gf_section *section, const struct gf_frame_record *frame,
                       bool is_new_scene, struct gf_store *store);

/* A frame's time, on its way to a section's figures. */
struct gf_timed_frame {
    struct gf_section *section; /* NULL if it is only a neighbour of those that were asked for */
    struct gf_slow_frame figures;
    enum gf_detail detail;
    double overhead_ns;
    bool is_spared;
};

/* neighbours.c: holds frames back until their neighbours show whether they froze or were spared. */
typedef void gf_judged_handler(const struct gf_timed_frame *frame, void *data);
struct gf_windows *gf_windows_create(gf_judged_handler *handle, void *data);
void gf_windows_add(struct gf_windows *windows, struct gf_section *section,
                    const struct gf_frame_record *frame);
/* Hands over all that it holds, after which it may be freed. */
void gf_windows_flush(struct gf_windows *windows);

/* spells.c */

/* At a row's first trial. The rest are for a row that has these `trials`. */
struct gf_trials *gf_spells_new(const struct gf_row *row, struct gf_store *store);
void gf_spells_add_line(struct gf_row *row, const struct gf_work_record *work, enum gf_trust trust,
                        struct gf_store *store);
/* Where a trial made now belongs. One made in a change that does not last is thereby left out. */
struct gf_trials *gf_spells_latest(struct gf_trials *trials);
/* Leaves the row's `trials` standing for all of its spells. */
void gf_spells_conclude(struct gf_row *row);

/* frames.c */

/* A frame is slow if it passes the median by both of these. */
#define GF_SLOW_FACTOR 2.0
#define GF_SLOW_MARGIN_NS (4.0 * GF_NS_PER_MS)

struct gf_slow_frame gf_frame_figures(const struct gf_frame_record *record);
void gf_frames_add(struct gf_frames *frames, const struct gf_frame_record *frame);
void gf_frames_add_time(struct gf_frames *frames, const struct gf_timed_frame *frame,
                        struct gf_store *store);
/* Sorts the frames that may prove slow, and forgets all but the first `limit`. */
void gf_frames_trim_slowest(struct gf_frames *frames, size_t limit);

/* These run in this order when the log has been read. */

/* opening.c: returns whichever of a section and its start-up is the program's run. */
struct gf_section *gf_start_up_settle(struct gf_section *section);
/* opening.c: returns the section, or its rest if that is to take its place. */
struct gf_section *gf_opening_settle(struct gf_section *section);
/* shares.c: sets the estimates of the section, and the presence, time and share of its rows. */
void gf_shares_estimate(struct gf_section *section, struct gf_store *store);
/* bounds.c: pools a row's trials and says what bounds it. */
void gf_row_conclude(struct gf_row *row);
/* frames.c: the percentiles, what bounds the frame, and why the slowest were slow. */
void gf_frames_conclude(struct gf_frames *frames, double gpu_ns, struct gf_store *store);
