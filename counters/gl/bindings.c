#include "counters/gl/bindings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "util/map.h"
#include "util/util.h"

/* Names this far apart share a record, and a deletion of one counts for all. */
#define NAME_SLOTS 2048
#define MAX_BINDS 6000
/* Enough to fill a new object and put it in its place, where it may then stay for good. */
#define FIRST_BINDS 16

static const GLenum kinds[] = {GL_TEXTURE, GL_SAMPLER, GL_BUFFER, GL_RENDERBUFFER};

/* A context's own deletions undo its bindings, so it needs the last one by any other. */
struct deletions {
    const struct gf_gl *_Atomic last_deleter;
    atomic_bool has_other_deleters;
    atomic_int first_binds_left;
    uint64_t last_at;
    uint64_t last_by_another_at;
};

struct gf_bindings {
    pthread_mutex_t lock;
    uint64_t now;
    struct gf_map bound_at; /* by context and binding, for names that are in doubt */
    struct deletions deletions[GF_COUNT(kinds) * NAME_SLOTS];
};

struct gf_bindings *gf_bindings_create(void)
{
    struct gf_bindings *bindings = calloc(1, sizeof(*bindings));
    if (bindings) {
        pthread_mutex_init(&bindings->lock, NULL);
        bindings->bound_at = (struct gf_map)GF_MAP_OF(uint64_t);
    }
    return bindings;
}

void gf_bindings_destroy(struct gf_bindings *bindings)
{
    if (bindings)
        gf_map_clear(&bindings->bound_at);
    free(bindings);
}

static size_t slot_of(GLenum kind, GLuint name)
{
    size_t row = 0;
    while (row + 1 < GF_COUNT(kinds) && kinds[row] != kind)
        row++;
    return row * NAME_SLOTS + name % NAME_SLOTS;
}

void gf_bindings_note_deletion(struct gf_bindings *bindings, const struct gf_gl *gl, GLenum kind,
                               GLuint name)
{
    struct deletions *deletions = &bindings->deletions[slot_of(kind, name)];
    pthread_mutex_lock(&bindings->lock);
    if (deletions->last_deleter && deletions->last_deleter != gl) {
        deletions->has_other_deleters = true;
        deletions->last_by_another_at = deletions->last_at;
    }
    deletions->last_deleter = gl;
    deletions->first_binds_left = FIRST_BINDS;
    deletions->last_at = ++bindings->now;
    pthread_mutex_unlock(&bindings->lock);
}

uint64_t gf_bindings_now(struct gf_bindings *bindings)
{
    pthread_mutex_lock(&bindings->lock);
    uint64_t now = bindings->now;
    pthread_mutex_unlock(&bindings->lock);
    return now;
}

bool gf_bindings_want_bind(const struct gf_bindings *bindings, const struct gf_gl *gl, GLenum kind,
                           GLuint name, bool is_measuring)
{
    const struct deletions *deletions = &bindings->deletions[slot_of(kind, name)];
    const struct gf_gl *deleter = deletions->last_deleter;
    return deleter && name && (deleter != gl || deletions->has_other_deleters) &&
           (is_measuring || deletions->first_binds_left > 0);
}

static uint64_t key_of(const struct gf_gl *gl, struct gf_binding binding)
{
    return gf_hash_bytes(gf_hash_number(GF_HASH_SEED, (uintptr_t)gl), &binding, sizeof(binding));
}

static bool is_stale(struct gf_bindings *bindings, const struct gf_gl *gl,
                     struct gf_binding binding)
{
    const struct deletions *deletions = &bindings->deletions[slot_of(binding.kind, binding.name)];
    pthread_mutex_lock(&bindings->lock);
    const uint64_t *bound_at = gf_map_find(&bindings->bound_at, key_of(gl, binding));
    uint64_t deleted_at =
        deletions->last_deleter == gl ? deletions->last_by_another_at : deletions->last_at;
    bool stale = (bound_at ? *bound_at : 0) < deleted_at;
    pthread_mutex_unlock(&bindings->lock);
    return stale;
}

static void set_bound_at(struct gf_bindings *bindings, const struct gf_gl *gl,
                         struct gf_binding binding, uint64_t time)
{
    pthread_mutex_lock(&bindings->lock);
    if (bindings->bound_at.count >= MAX_BINDS)
        gf_map_clear(&bindings->bound_at);
    uint64_t *bound_at = gf_map_insert(&bindings->bound_at, key_of(gl, binding));
    if (bound_at)
        *bound_at = time;
    pthread_mutex_unlock(&bindings->lock);
}

static bool exists(const struct gf_gl *gl, struct gf_binding binding)
{
    switch (binding.kind) {
    case GL_TEXTURE:
        return gl->IsTexture(binding.name);
    case GL_SAMPLER:
        return gl->has[GF_GL_SAMPLERS] && gl->IsSampler(binding.name);
    case GL_BUFFER:
        return gl->has[GF_GL_SHADERS] && gl->IsBuffer(binding.name);
    default:
        return gl->has[GF_GL_FRAMEBUFFERS] && gl->IsRenderbuffer(binding.name);
    }
}

/* The target that the host's bind put a texture on, or 0 if it failed or GL does not say. */
static GLenum target_taken(struct gf_gl *gl, struct gf_binding binding)
{
    GLint target = (GLint)binding.target;
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    if (target)
        gl->BindTexture(binding.target, binding.name);
    else if (gl->has[GF_GL_DIRECT_STATE])
        gl->GetTextureParameteriv(binding.name, GL_TEXTURE_TARGET, &target);
    bool failed = gf_gl_failed(gl);
    gf_gl_guard_end(gl, guard);
    return failed ? 0 : target;
}

void gf_bindings_note_bind(struct gf_bindings *bindings, struct gf_gl *gl,
                           struct gf_binding binding, uint64_t began)
{
    struct deletions *deletions = &bindings->deletions[slot_of(binding.kind, binding.name)];
    if (deletions->first_binds_left > 0)
        deletions->first_binds_left--;
    if (!is_stale(bindings, gl, binding) || !exists(gl, binding))
        return;
    struct gf_binding taken = binding;
    if (binding.kind == GL_TEXTURE) {
        taken.target = target_taken(gl, binding);
        if (!taken.target)
            return;
    }
    /* Also as the host spelt it, so that its next bind asks the driver nothing. */
    set_bound_at(bindings, gl, binding, began);
    set_bound_at(bindings, gl, taken, began);
}

bool gf_bindings_can_restore(struct gf_bindings *bindings, const struct gf_gl *gl,
                             struct gf_binding binding)
{
    return !is_stale(bindings, gl, binding) && exists(gl, binding);
}
