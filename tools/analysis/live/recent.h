/*
 * The last few seconds of a log that is being written, as a profile.
 *
 * Draws are timed seldom, and tested for stalls more seldom still. So if those seconds have no
 * detail frame the latest few stand in, and a draw keeps the stalls that earlier frames found.
 */
#pragma once

#include "tools/analysis/profile/profile.h"
#include "tools/analysis/report/clues.h"

#define GF_RECENT_NS (5 * GF_NS_PER_S)

struct gf_recent *gf_recent_create(void);
void gf_recent_destroy(struct gf_recent *recent);

/* A gf_follower_handler, with one of these as `data`. Another process's run line starts it afresh.
 */
void gf_recent_add(const struct gf_line *line, const char *text, size_t size, void *data);

/* How many frame and end lines it has been given. */
int64_t gf_recent_news(const struct gf_recent *recent);

struct gf_snapshot {
    struct gf_profile *profile; /* NULL if there is no frame yet */
    struct gf_clues clues;
    int64_t now_ns;     /* The end of the latest frame, from the start of the run */
    struct gf_map ages; /* By context */
    bool has_ended;
    struct gf_profile *times;  /* With no frame that stands in */
    struct gf_profile *trials; /* Which the rows point into */
};

/* Returns false, having said why, if the log is refused. */
bool gf_snapshot_init(struct gf_snapshot *snapshot, struct gf_recent *recent);
void gf_snapshot_finish(struct gf_snapshot *snapshot);

/* The section to take frame times from, in place of one of the profile's. */
const struct gf_section *gf_snapshot_times(const struct gf_snapshot *snapshot,
                                           const struct gf_section *section);

/* How long ago a context last ended a frame, and one in which draws were timed, if it has. */
struct gf_ages {
    int64_t frame_ns, draws_ns;
};

struct gf_ages gf_snapshot_ages(const struct gf_snapshot *snapshot,
                                const struct gf_section *section);
