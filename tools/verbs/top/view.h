/* Keeps the live view of a log up to date, for `top` and `run --top`. */
#pragma once

#include "tools/analysis/live/recent.h"
#include "tools/log/follower.h"

/* Start with the first three set. */
struct gf_view {
    FILE *out;
    bool
        is_in_place; /* On standard output, which is a terminal. Else each view follows the last. */
    bool takes_keys;

    const char *path;
    struct gf_follower *follower;
    struct gf_recent *recent;
    int64_t shown_news;
    bool has_shown, has_ended;
    int64_t pause_ns; /* Until the next refresh */
};

/* Both return false, having said why, if the log is refused. `path` must outlast the view. */
bool gf_view_open(struct gf_view *view, const char *path);
bool gf_view_refresh(struct gf_view *view);

void gf_view_close(struct gf_view *view);
