/* Any draw or dispatch as a list of plain commands, of which a part can be issued. Needs a guard.
 */
#pragma once

#include "counters/experiment/buffers.h"

/* Of a longer list, evenly spaced commands stand for the rest. */
#define GF_MAX_COMMANDS 256

/* For a dispatch, `count` is the work groups of a row, and `instances` the rows. */
struct gf_command {
    int64_t count, instances;
    int64_t first; /* for indices, an address or an offset in bytes */
    GLint base_vertex;
    GLuint base_instance;
};

struct gf_commands {
    const struct gf_gl *gl;
    bool is_dispatch;
    bool skips_instances; /* a base instance can stand for the instances before a piece */
    GLenum mode, type;
    int step;    /* a command can be cut at multiples of this many vertices */
    int overlap; /* and a strip then needs this many more */
    struct gf_command items[GF_MAX_COMMANDS];
    size_t count;  /* 0 if the call cannot be taken apart */
    double listed; /* vertices or work groups in `items` */
    double whole;  /* and in the call */
};

void gf_commands_init(struct gf_commands *commands, const struct gf_device *device,
                      const struct gf_call *call, const struct gf_programs *programs,
                      const struct gf_buffers *buffers);

/*
 * The piece of about `size` vertices or work groups that holds `place`, which counts them through
 * `items`. Where GL can begin only at the first instance or work group, pieces may coincide.
 */
struct gf_command gf_commands_cut(const struct gf_commands *commands, double place, double size);

/* One primitive or work group, which costs what any call does. */
struct gf_command gf_commands_least(const struct gf_commands *commands, struct gf_command of);

void gf_commands_issue(const struct gf_commands *commands, struct gf_command command);
