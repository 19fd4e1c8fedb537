/* One line of a log, decoded by output/layout.c into the record that the library wrote it from. */
#pragma once

#include "output/layout.h"
#include "tools/util/json.h"

/* What a list or a dictionary holds beyond this is not decoded. */
#define GF_LINE_MAX_ITEMS 512
#define GF_MAX_CONTEXT_COUNTERS GF_LINE_MAX_ITEMS

/*
 * Unlike in the library, no string of a record is lasting: each lives as long as `json`. Start
 * times count from the run's origin. `count`, `shared` and `stands_for` are at least 1.
 */
struct gf_line {
    enum gf_line_type type;
    bool is_known;       /* Only lines of a known type leave the reader. */
    int64_t number;      /* In the file, from 1 */
    uint32_t run_serial; /* From 1; other serial numbers hold within one run */
    /* What it is about: 0, GF_ABSENT and NULL where that does not apply. */
    uint32_t context_serial;
    int64_t frame_number;
    const struct gf_measures *measures;
    /* The whole line, with any keys of a later version. json_object_get() keeps it. */
    struct json_object *json;
    struct gf_line_items *items; /* What the record's lists point into */
    union {
        struct gf_run_record run;
        struct gf_context_record context;
        struct gf_program_record program;
        struct gf_shader_record shader;
        struct gf_site_record site;
        struct gf_work_record work; /* draw and op */
        struct gf_pass_record pass;
        struct gf_frame_line frame;
        struct gf_picture_record picture;
        struct gf_end_record end;
    };
};

/* Sets the type and the record from `line->json`. Returns NULL, or a key that is bad or missing. */
const char *gf_line_decode(struct gf_line *line);

/* Whichever member of the union it has. */
static inline void *gf_line_record(const struct gf_line *line)
{
    return (char *)line + offsetof(struct gf_line, run);
}

/* Frees its JSON and its lists. */
void gf_line_finish(struct gf_line *line);

/* NULL if it is not set. */
const char *gf_variable_value(const struct gf_variable *variables, size_t count, const char *name);

/* A record's value as the command computes with it: GF_ABSENT becomes NAN. */
static inline double gf_or_nan(int64_t value)
{
    return value == GF_ABSENT ? NAN : (double)value;
}

/* Adds where NAN is nothing, so that a sum is NAN only if all its terms are. */
static inline void gf_accumulate(double *sum, double term)
{
    if (!isnan(term))
        *sum = isnan(*sum) ? term : *sum + term;
}

/* What is left at the exit is no frame. */
static inline bool gf_frame_is_timed(const struct gf_frame_record *frame)
{
    return frame->end != GF_END_EXIT && frame->wall_ns != GF_ABSENT;
}

/* How long a frame took, less the time that the program slept. */
static inline int64_t gf_frame_time_ns(const struct gf_frame_record *frame)
{
    return GF_MAX(frame->wall_ns - GF_MAX(frame->idle_ns, 0), 0);
}

/* Whether the draw was repeated before it was timed, in whatever variants. */
static inline bool gf_work_has_trial(const struct gf_work_record *work)
{
    return work->experiment_count;
}

/* The hash that a program or shader line is about. */
static inline uint64_t gf_line_program(const struct gf_line *line)
{
    return line->type == GF_LINE_SHADER ? line->shader.program : line->program.program;
}

/* Whether it is a program line that a link wrote, not one that gives a label or parts. */
bool gf_line_is_link(const struct gf_line *line);

/* When a run line's times count from, on CLOCK_BOOTTIME. GF_ABSENT if it does not say. */
int64_t gf_run_origin_ns(const struct gf_run_record *run);
