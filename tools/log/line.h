/* One line of a log, decoded into the records that the library wrote it from. */
#pragma once

#include <math.h>

#include "output/layout.h"
#include "tools/util/json.h"

/* What a line holds beyond these is not decoded. */
#define GF_LINE_MAX_COUNTERS 512
#define GF_LINE_MAX_TEXTURES 32
#define GF_LINE_MAX_PARTS 6

/*
 * Unlike in the library, no string of a record is lasting: each lives as long as `json`. Start
 * times count from the run's origin. `count`, `shared` and `stands_for` are at least 1.
 */
struct gf_line {
    enum gf_line_type type;
    bool is_known;  /* Only lines of a known type leave the reader. */
    int64_t number; /* In the file, from 1 */
    uint32_t run;   /* From 1; serial numbers hold within one */
    /* The whole line. Types without a record are read from here. json_object_get() keeps it. */
    struct json_object *json;
    union {
        struct gf_work_record work; /* draw and op */
        struct gf_pass_record pass;
        struct gf_frame_record frame;
        struct gf_program_record program; /* For a shader line, only the hash is set. */
    };
    /* What the records point into. */
    struct gf_count counters[GF_LINE_MAX_COUNTERS];
    struct gf_count experiment[GF_LINE_MAX_COUNTERS];
    struct gf_texture_info textures[GF_LINE_MAX_TEXTURES];
    uint64_t parts[GF_LINE_MAX_PARTS];
};

/* Sets the type and the record from `line->json`. Returns NULL, or a key that is bad or missing. */
const char *gf_line_decode(struct gf_line *line);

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

/* How long a frame took, less the time that the program slept. */
static inline int64_t gf_frame_time_ns(const struct gf_frame_record *frame)
{
    return GF_MAX(frame->wall_ns - GF_MAX(frame->idle_ns, 0), 0);
}

/* Whether it is a program line that a link wrote, not one that gives a label or parts. */
bool gf_line_is_link(const struct gf_line *line);

/* When a run line's times count from, on CLOCK_BOOTTIME. GF_ABSENT if it does not say. */
int64_t gf_run_origin_ns(const struct json_object *run);
