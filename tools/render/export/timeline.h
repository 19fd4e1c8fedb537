/* Lays the lines of a log out on the tracks of a trace. docs/reference/json.md lists them. */
#pragma once

#include "tools/analysis/profile/profile.h"
#include "tools/render/export/perfetto.h"

/* Set the first two fields, and leave the rest 0. */
struct gf_trace_timeline {
    struct gf_perfetto *trace;
    struct gf_profile_options filter;

    int64_t placed_lines;
    int64_t timeless_lines; /* Left out for want of a start_ns */
    bool lacks_origin;

    uint32_t run;
    int64_t origin_ns; /* Of the run, like the next two */
    int64_t pid;
    char *program;
    struct gf_map contexts;
};

/* A gf_line_handler. */
void gf_trace_timeline_add(const struct gf_line *line, void *data);

/* Once every line has been added. Each is an instant at the start of its run. */
void gf_trace_timeline_add_findings(struct gf_trace_timeline *timeline,
                                    const struct gf_profile *profile);
