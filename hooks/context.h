/* What the hooks keep for each context and each thread, and the way in and out of a hook. */
#pragma once

#include <pthread.h>

#include "counters/capture/recorder.h"
#include "counters/gl/objects.h"

#define GF_MAX_LABEL_DEPTH 64
#define GF_PROGRAM_SLOTS 4096

struct gf_context {
    /* The registry's, under its lock. */
    struct gf_context *next;
    void *display;
    void *handle;
    struct gf_thread *thread;    /* where it is current */
    struct gf_thread *destroyer; /* while a call to destroy it is under way */
    bool asked_for_no_error;
    bool doomed; /* destroyed, but alive for as long as it stays current */

    /* Held within a hook. Only the process's exit ever contends for it. */
    pthread_mutex_t lock;
    const struct gf_winsys *winsys; /* NULL until it has been current */
    struct gf_recorder *recorder;   /* NULL if the context is not being recorded */
    struct gf_gl gl;
    struct gf_host host;
    struct gf_device device;
    struct gf_debug *debug; /* NULL unless the library listens to debug output */

    /* By name, modulo the size. A collision only leaves a program's first draw untimed. */
    bool has_drawn_with[GF_PROGRAM_SLOTS];
    uint64_t use_began_at; /* by gf_relinks, for the glUseProgram in hand */
    GLuint fresh_program;  /* the one in use, until it has drawn; else 0 */

    uint64_t streaming_calls[16]; /* hashes, for writes.c */
    uint64_t bind_began;          /* by the clock of bindings.h */

    GLenum list_mode;     /* of the display list being compiled, or 0 */
    bool list_has_begin;  /* that list has a glBegin without its glEnd so far */
    struct gf_call begin; /* the glBegin being measured */
    size_t label_depth;
    uint16_t label_lengths[GF_MAX_LABEL_DEPTH];
};

/* Values of `draws_to_skip` under which every hook passes its call straight on. */
enum {
    GF_IN_HOOK = -1,
    GF_IN_SKIPPED_BEGIN = -2,
    GF_IN_MEASURED_BEGIN = -3,
};

struct gf_thread {
    int32_t draws_to_skip;
    uint32_t signature; /* of the calls that the recorder has not been told of */
    int32_t draws_to_skip_after_end;
    int32_t draws_granted; /* what `draws_to_skip` last started from */
    int switch_depth;      /* of nested MakeCurrent calls */
    bool is_layered;       /* a hook has been called from within another's call */
    struct gf_context *context;
};

/* Initial-exec, so that reaching it takes one instruction. A preloaded library may. */
extern _Thread_local struct gf_thread gf_thread __attribute__((tls_model("initial-exec")));

/* The current context, or NULL if the hook should only pass its call on. Keeps errno. */
struct gf_context *gf_context_enter(void);
void gf_context_leave(struct gf_context *context);

/* Tells the recorder of the draws that a thread has let through. The context must be locked. */
void gf_context_count_skipped_draws(struct gf_context *context, struct gf_thread *thread);
