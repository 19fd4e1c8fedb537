/*
 * What the log holds, as structs. docs/log.md defines each field under the key of the same name.
 *
 * A number that is GF_ABSENT, a serial or hash that is 0, and a pointer that is NULL are left out
 * of the line. Strings marked "lasting" must live as long as the process; everything else that a
 * record points to is copied when it is submitted. Start times are on CLOCK_BOOTTIME.
 */
#pragma once

#include "preload/settings.h"
#include "util/util.h"

#define GF_LOG_FORMAT 1

enum gf_detail {
    GF_DETAIL_NONE,
    GF_DETAIL_PASS,
    GF_DETAIL_DRAW,
};

struct gf_stall_part {
    const char *name; /* lasting */
    double value;
};

/* Either `skipped` is set, or `kind` and the rest are, or there is no stall to write. */
struct gf_stall {
    const char *kind;    /* lasting */
    const char *source;  /* lasting */
    const char *skipped; /* lasting */
    double ratio;
    double error; /* negative when unknown */
    int64_t ns;
    const struct gf_stall_part *parts;
    size_t part_count;
    const char *const *untested; /* lasting */
    size_t untested_count;
};

struct gf_count {
    const char *name; /* lasting */
    int64_t value;
};

/* What draws, ops, passes and frames all carry. */
struct gf_measures {
    int64_t start_ns;
    int64_t gpu_ns;
    const struct gf_count *counters;
    size_t counter_count;
    bool overflow;
    bool unaligned; /* written as "aligned": false */
    struct gf_stall memory_stall;
};

struct gf_backend_status {
    const char *name;
    bool active;
    const char *reason;
    const char *fix;
};

struct gf_counter_info {
    const char *name; /* lasting, like the other strings here */
    const char *unit;
    const char *backend;
    const char *scope;
    bool level; /* a reading such as memory in use, not a sum over the span */
};

/* Numbers that are 0 are unknown. */
struct gf_gpu_info {
    const char *model; /* lasting */
    int cores;
    int units_per_core;
    int l2_slices;
    int bus_bytes;
    int warp_width;
};

struct gf_context_record {
    uint32_t context;
    const char *api;
    const char *winsys;
    const char *renderer;
    const char *gl_version;
    bool tiler;
    bool software;
    const struct gf_backend_status *backends;
    size_t backend_count;
    const struct gf_counter_info *counters;
    size_t counter_count;
    struct gf_gpu_info gpu;
};

struct gf_program_record {
    uint64_t program;
    const char *label;
    uint32_t context;
    int64_t frame;
    int64_t compile_ns;
    int64_t link_ns;
    const uint64_t *parts;
    size_t part_count;
    const char *title;
    uint32_t site;
    const char *const *samplers;
    size_t sampler_count;
    const char *const *uniforms;
    size_t uniform_count;
};

struct gf_shader_stat {
    const char *name;
    double value;
};

struct gf_shader_record {
    uint64_t program;
    const char *stage;
    const char *source;
    bool separable;
    bool gles;
    const char *variant;
    bool at_draw;
    const struct gf_shader_stat *stats;
    size_t stat_count;
};

/* The same for two records only if they say the same thing. */
uint64_t gf_shader_record_hash(const struct gf_shader_record *shader);

struct gf_stack_entry {
    const char *module;
    const char *build_id;
    uint64_t offset;
};

struct gf_site_record {
    uint32_t site;
    const struct gf_stack_entry *stack;
    size_t depth;
};

struct gf_texture_info {
    const char *target; /* lasting, like the other strings here */
    const char *format;
    const char *min_filter;
    const char *mag_filter;
    int width;
    int height;
    int depth;
    int levels;
    int64_t bytes;
    int anisotropy; /* 0 if it is off */
    bool fetched;
    uint32_t site, anisotropy_site;
};

struct gf_buffer_info {
    const char *use; /* lasting */
    int64_t bytes;
    int stride;
    uint32_t site;
};

/* All zero where it was not asked for. */
struct gf_draw_state {
    const char *primitive; /* lasting */
    int64_t viewport_pixels;
    bool inset, blend, masked, depth_test, depth_write, cull;
};

/* A `draw` or `op` line. */
struct gf_work_record {
    bool is_op;
    uint32_t context;
    int64_t frame;
    int64_t index;
    uint32_t id;
    const char *call; /* lasting */
    int64_t vertices;
    int64_t instances;
    uint64_t program;
    int64_t pass;
    const char *label;
    uint32_t site;
    const char *method; /* lasting */
    uint32_t count;     /* like the next two, written only when above 1 */
    uint32_t shared;
    uint32_t stands_for;
    bool first_use;
    struct gf_measures measures;
    const struct gf_count *experiment; /* the times of one trial */
    size_t experiment_count;
    const struct gf_texture_info *textures;
    size_t texture_count;
    const struct gf_buffer_info *buffers;
    size_t buffer_count;
    struct gf_draw_state state;
    int64_t pixels;   /* 0 if they were not counted, or none passed */
    int64_t variants; /* that the driver compiled for its trial */
};

struct gf_target_info {
    int64_t framebuffer;
    int64_t width;
    int64_t height;
    int64_t samples;
    const char *format; /* lasting */
};

enum gf_attachments {
    GF_ATTACHED_COLOR = 1,
    GF_ATTACHED_DEPTH = 2,
};

/* All zero if the pass has no streak of small draws. */
struct gf_batch {
    int64_t draws;
    int64_t streaks;
    int64_t call_ns;
    uint32_t site;
};

struct gf_pass_record {
    uint32_t context;
    int64_t frame;
    int64_t pass;
    struct gf_target_info target;
    int64_t draws;
    struct gf_measures measures;
    enum gf_attachments cleared, invalidated;
    bool private_depth;
    struct gf_batch batch;
};

/* In a footprint's PNG, the grey level of pixels that were each drawn once. */
#define GF_GREY_PER_LAYER 16

struct gf_picture_record {
    uint32_t context;
    int64_t frame;
    uint32_t id;
    int64_t pass;
    int width, height;
    const int64_t *box;
    size_t box_count; /* 4, or 0 for no box */
    double coverage;  /* negative when unknown, like the next */
    double layers;
    bool unoccluded;
    const char *skipped; /* lasting */
    const char *png;
};

enum gf_event_kind {
    GF_EVENT_OTHER, /* to a reader, one from a later version */
    GF_EVENT_WAIT,
    GF_EVENT_PACING,
    GF_EVENT_READBACK,
    GF_EVENT_QUERY,
    GF_EVENT_UPLOAD,
    GF_EVENT_MAP,
    GF_EVENT_COPY,
    GF_EVENT_MIPMAPS,
    GF_EVENT_COMPILE,
    GF_EVENT_WARNING,
};

enum gf_content {
    GF_CONTENT_UNKNOWN,
    GF_CONTENT_SAME,
    GF_CONTENT_CHANGED,
};

/* The calls that one frame made from one place, to the same effect. */
struct gf_event {
    enum gf_event_kind kind;
    const char *call; /* lasting, like `message` */
    uint32_t site;
    uint32_t object;
    uint32_t count;
    enum gf_content content;
    int64_t index;
    int64_t ns;
    int64_t blocked_ns;
    int64_t bytes; /* 0 if none */
    const char *message;
};

struct gf_gap {
    int64_t ns; /* 0 if there was none */
    uint32_t site_before, site_after;
};

/* A frame's place in a what-if comparison. All zero outside one. */
struct gf_block {
    const char *test; /* lasting, like `refusal` */
    int64_t pair;
    int64_t timed_frames; /* in its block; 0 while that settles */
    int64_t calls;        /* that the change applies to */
    int64_t chosen;       /* draws with one of the test's ids */
    int64_t refused;
    const char *refusal;
    bool reads_back, may_keep;
    int64_t drain_ns, asleep_ns; /* 0 unless the frame waited for the GPU at its end */
};

struct gf_frame_record {
    uint32_t context;
    uint32_t surface;
    int64_t frame;
    enum gf_frame_end end;
    enum gf_detail detail;
    bool captured; /* asked for through GPUFRAME_CONTROL, so never filtered out */
    int64_t draws;
    int64_t wall_ns;
    int64_t idle_ns;
    int64_t cpu_ns;
    int64_t swap_ns;
    int64_t sync_ns;
    int64_t upload_ns;
    int64_t upload_bytes;
    int64_t compile_ns;
    int64_t overhead_ns;
    int64_t gpu_hz;
    struct gf_measures measures;
    bool watched;
    const struct gf_event *events;
    size_t event_count;
    struct gf_gap gap;
    const char *what_if; /* lasting */
    struct gf_block block;
};
