/*
 * One context's use of the kernel's stream of counter reports. A GPU has one stream, which Mesa
 * opens at a context's first query and closes with its last. All of this needs a guard around it.
 */
#pragma once

#include "counters/backends/hardware/drm.h"

struct gf_intel_query {
    GLuint handle;
    GLuint stamp; /* a timestamp after its end, which can be asked about without waiting */
    bool is_pending;
    bool is_stamped;
    int64_t finished_ns; /* when it was first seen to be, or GF_ABSENT */
};

/* Set the first three members and leave the rest zero. */
struct gf_intel_stream {
    const struct gf_device *device;
    GLuint query_type;
    struct gf_drm_node node;                             /* all zero if it is unknown */
    GLuint anchor;                                       /* holds the stream open, or is 0 */
    struct gf_intel_query *counting;                     /* that of the open span, or NULL */
    struct gf_intel_query queries[GF_MAX_PENDING_SPANS]; /* by slot */
};

/* False if another context or program has it. It may be open already. */
bool gf_intel_stream_open(struct gf_intel_stream *stream);

/* Results that have not been read are lost. */
void gf_intel_stream_close(struct gf_intel_stream *stream);

void gf_intel_stream_begin(struct gf_intel_stream *stream, size_t slot);
void gf_intel_stream_end(struct gf_intel_stream *stream);

/* Whether the oldest pending query, which is in this slot, can be read without a wait. */
bool gf_intel_stream_is_ready(struct gf_intel_stream *stream, size_t slot);

bool gf_intel_stream_is_idle(const struct gf_intel_stream *stream);

/* The host is about to use this name for a query of its own. Needs no guard. */
void gf_intel_stream_give_up_name(struct gf_intel_stream *stream, GLuint name);
