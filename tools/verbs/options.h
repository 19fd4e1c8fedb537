/* Options that several verbs have: ways to take a value, and rows for their tables. */
#pragma once

#include "tools/util/cli.h"

enum gf_style {
    GF_STYLE_DEFAULT, /* As text */
    GF_STYLE_TEXT,
    GF_STYLE_JSON,
};

void gf_take_flag(void *flag);      /* bool */
void gf_take_text(void *text);      /* const char * */
void gf_take_count(void *count);    /* size_t, from 1 */
void gf_take_style(void *style);    /* enum gf_style */
void gf_take_context(void *filter); /* struct gf_profile_options, like the next */
void gf_take_frames(void *filter);
void gf_take_per(void *metrics); /* struct gf_metric_options, like the next */
void gf_take_bandwidth(void *metrics);
void gf_pass_on(void *variable); /* The name of one of the library's settings */

/* Fails unless the file could be written, which is better known before a long run. Takes NULL. */
void gf_check_output(const char *path);

/* clang-format off */
#define GF_RECORDING_OPTIONS \
    {"log", "PATH", "Where the log goes; %e is the program's name, %p its pid", \
     gf_pass_on, "GPUFRAME_OUTPUT"}, \
    {"frames", "RANGE", "Record only these frames of each context: 100-200 or 500-", \
     gf_pass_on, "GPUFRAME_FRAMES"}, \
    {"frame-end", "CALL", "auto (default), swap, finish, readback, fence or flush", \
     gf_pass_on, "GPUFRAME_FRAME_END"}, \
    {"backends", "LIST", "Backends to use, or -NAME to leave one out", \
     gf_pass_on, "GPUFRAME_BACKENDS"}, \
    {"counters", "LIST", "Hardware counters by name or glob, or all", \
     gf_pass_on, "GPUFRAME_COUNTERS"}, \
    {"process", "GLOB", "Record only programs of this name", gf_pass_on, "GPUFRAME_PROCESS"}

#define GF_FILTER_OPTIONS(filter) \
    {"context", "N", "Only this context", gf_take_context, filter}, \
    {"frames", "RANGE", "Only these frames of each context: 7, 100-200 or 500-", \
     gf_take_frames, filter}

#define GF_METRIC_OPTIONS(metrics) \
    {"per", "gpu|core|unit", "Show shader-core totals for the GPU (default), a core or a unit", \
     gf_take_per, metrics}, \
    {"bandwidth", "GIB_S", "Show traffic as a share of this, from 'gpuframe doctor --bandwidth'", \
     gf_take_bandwidth, metrics}
/* clang-format on */
