/* The GPUFRAME_* variables. docs/settings.md says what each means. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GF_DEFAULT_OUTPUT "gpuframe-%e-%p.jsonl"

enum gf_detail_setting {
    GF_DETAIL_SETTING_AUTO,
    GF_DETAIL_SETTING_ALL,
    GF_DETAIL_SETTING_PASS,
    GF_DETAIL_SETTING_OFF,
};

/* What ends a frame. From flush to swap they are in order of strength. */
enum gf_frame_end {
    GF_END_AUTO, /* as a setting; elsewhere, no end */
    GF_END_FLUSH,
    GF_END_FENCE,
    GF_END_READBACK,
    GF_END_FINISH,
    GF_END_SWAP,
    GF_END_TIMEOUT, /* the host marks no frames, so the library cut one */
    GF_END_EXIT,    /* the context or the process went away in mid-frame */
};

/* Indexed by enum gf_frame_end, and ended by NULL. */
extern const char *const gf_frame_end_names[];

struct gf_settings {
    const char *output; /* absolute, with %e and %p still in it */
    enum gf_detail_setting detail;
    double budget_fraction;
    int64_t first_frame;
    int64_t last_frame; /* inclusive */
    enum gf_frame_end frame_end;
    uint32_t backends_named; /* a bit for each enum gf_backend_id, like the next */
    uint32_t backends_left_out;
    const char *counters; /* NULL for the GPU's memory set */
    bool shaders;
    bool pictures;
    bool process_selected;
    int64_t max_bytes;
    int64_t slow_ns;     /* 0 to write every frame */
    const char *control; /* absolute, or NULL */
    const char *what_if; /* for gf_plan_read(), or NULL */
    bool quiet;
};

/* Reads the environment at the first call, and complains once about each bad value. Thread-safe. */
const struct gf_settings *gf_settings(void);

/* Reads the environment afresh. */
void gf_settings_read(struct gf_settings *settings);

#define GF_ACCEPTED_SIZE 200

/* Whether the variable `name` takes `text`. If not, `accepted` is what it does take. */
bool gf_settings_check(const char *name, const char *text, char accepted[GF_ACCEPTED_SIZE]);
