/* What the hooks tell measuring about the host: its state, its objects and the call in hand. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>

#define GF_MAX_QUERY_TARGETS 24
#define GF_LABEL_SIZE 256

/* One context's state, as far as GL cannot be asked for it. */
struct gf_host {
    GLenum query_targets[GF_MAX_QUERY_TARGETS]; /* each that the host has ever begun a query on */
    size_t query_target_count;
    /* The host has queries that cannot be followed, such as those in display lists. */
    bool hidden_queries;
    bool performance_counters;
    bool transform_feedback;
    bool multiview;
    bool reads_depth;          /* it has copied or read back depth or stencil */
    bool resident_memory;      /* its shaders may reach memory through handles or pointers */
    uint64_t program_bound_at; /* by gf_relinks */
    /* Ending a pass early would lose samples or pixel-local data that live only in the tiles. */
    bool fragile_passes;
    /* Any GL call could land in a display list or between glBegin and glEnd. */
    bool gl_forbidden;
    uint32_t attachment_changes;
    /* By framebuffer, modulo the size: the buffers that it has ever invalidated, as for glClear. */
    GLbitfield invalidated[64];
    const char *call;          /* the hooked function in hand; lasting */
    const void *caller;        /* where that returns to */
    const char *warning;       /* the driver's latest on performance, until it is logged; lasting */
    char label[GF_LABEL_SIZE]; /* the open debug groups */
    uint64_t label_hash;
    struct gf_objects *objects;
    struct gf_collector *collector; /* NULL without GPUFRAME_SHADERS */
};

enum gf_call_kind {
    GF_CALL_DRAW,
    GF_CALL_FIXED, /* glRect, glDrawPixels and the like */
    GF_CALL_BEGIN, /* from glBegin to glEnd */
    GF_CALL_LIST,
    GF_CALL_DISPATCH,
    /* The rest are ops. */
    GF_CALL_CLEAR,
    GF_CALL_BLIT, /* into the bound framebuffer */
    GF_CALL_TRANSFER,
    GF_CALL_READBACK,
};

/* A draw's or dispatch's arguments, by GL's names. The arrays are a multi-draw's. */
struct gf_call_arguments {
    GLenum mode, type;
    GLint first, basevertex;
    GLsizei count, instancecount, drawcount, stride;
    GLuint baseinstance;
    const void *indices;
    const GLint *firsts, *basevertices;
    const GLsizei *counts;
    const void *const *index_lists;
    bool is_indirect;
    GLintptr indirect;
};

struct gf_call {
    const char *name; /* lasting */
    enum gf_call_kind kind;
    uint64_t shape; /* an argument that tells like calls apart: the mode, list or mask */
    int64_t vertices;
    int64_t instances;
    /* Makes the call again. Set for GF_CALL_DRAW and GF_CALL_DISPATCH only. */
    void (*repeat)(const void *saved);
    const void *saved;
    const struct gf_call_arguments *arguments; /* NULL if the call cannot be taken apart */
};

static inline bool gf_call_is_op(const struct gf_call *call)
{
    return call->kind >= GF_CALL_CLEAR;
}
