/* What is known of the shaders, programs and textures that a group of contexts shares. */
#pragma once

#include "counters/gl/bindings.h"
#include "counters/gl/gl.h"
#include "counters/gl/shader_memory.h"
#include "counters/gl/shader_scan.h"
#include "counters/gl/stages.h"

/* A shader or a program: they share one set of names. */
struct gf_program {
    uint64_t hash;      /* 0 for a shader */
    int64_t compile_ns; /* of a shader, until a link claims it */
    int64_t built_ns;   /* of a program: its link or its slowest first draw */
    struct gf_shader_traits traits;
    struct gf_shader_memory memory;
    unsigned absent_stages; /* a bit for each enum gf_stage that it is known to lack */
    /* When it was last linked anew, by gf_relinks, and in which context. Others keep the old code.
     */
    uint64_t relinked_at;
    const struct gf_gl *relinker;
    /* The rest is filled in when the program is first measured. */
    bool inspected;
    bool linked;
    bool has_samplers;
    bool writes_memory;
};

/* A clock that ticks before and after each link of a program that had code already. */
extern _Atomic uint64_t gf_relinks;

static inline bool gf_program_lacks(const struct gf_program *program, enum gf_stage stage)
{
    return program->absent_stages & (1U << stage);
}

/* A compute program does not count: it leaves no fragments to fixed function. */
static inline bool gf_program_lacks_fragment_stage(const struct gf_program *program)
{
    return gf_program_lacks(program, GF_STAGE_FRAGMENT) &&
           gf_program_lacks(program, GF_STAGE_COMPUTE);
}

/* How a texture's first level was specified. GLES before 3.1 cannot be asked. */
struct gf_texture_shadow {
    GLenum target;
    GLenum internal_format;
    GLenum format; /* 0 unless it was given with `type` */
    GLenum type;
    int width;
    int height;
    int depth;
    int levels;
    bool compressed;
    bool immutable;
};

/* Hazards that display lists and renderbuffers carry to every context that can use them. */
enum gf_group_hazard {
    GF_LIST_QUERIES = 1,
    GF_LIST_OPEN_BEGIN = 2,
    GF_SAMPLES_IN_TILES = 4,
};

/* Thread-safe. Entries are copied in and out, and `gl` is any current context of the group. */
struct gf_objects;

struct gf_objects *gf_objects_create(void);
struct gf_objects *gf_objects_ref(struct gf_objects *objects);
void gf_objects_unref(struct gf_objects *objects);
bool gf_objects_are_shared(const struct gf_objects *objects);

void gf_objects_add_hazard(struct gf_objects *objects, enum gf_group_hazard hazard);
unsigned gf_objects_hazards(const struct gf_objects *objects);

/* An unknown name gives a zeroed entry. */
struct gf_program gf_objects_program(struct gf_objects *objects, GLuint name);
struct gf_texture_shadow gf_objects_texture(struct gf_objects *objects, GLuint name);

void gf_objects_put_program(struct gf_objects *objects, const struct gf_gl *gl, GLuint name,
                            const struct gf_program *program);

/* A shader that several programs use was compiled once, so only the first to ask pays. */
int64_t gf_objects_claim_compile_ns(struct gf_objects *objects, GLuint shader);

/* Does nothing if the program has been linked anew since this copy was taken. */
void gf_objects_put_inspected(struct gf_objects *objects, GLuint name,
                              const struct gf_program *program);
/* Drivers finish compiling in a program's first draw. */
void gf_objects_note_first_draw(struct gf_objects *objects, GLuint name, int64_t call_ns);

void gf_objects_put_texture(struct gf_objects *objects, GLuint name,
                            const struct gf_texture_shadow *texture);
void gf_objects_forget_texture(struct gf_objects *objects, GLuint name);

/*
 * The site that first gave a large GL_TEXTURE or GL_BUFFER its storage, or 0. With
 * GL_TEXTURE_MAX_ANISOTROPY and no name, the first that turned that on.
 */
uint32_t gf_objects_origin(struct gf_objects *objects, GLenum kind, GLuint name);
void gf_objects_put_origin(struct gf_objects *objects, GLenum kind, GLuint name, uint32_t site);

struct gf_bindings *gf_objects_bindings(const struct gf_objects *objects);

#define GF_DELETED_ELSEWHERE "another context has deleted an object that it has bound"

/* Whether what is bound, which may be nothing, can be unbound and then bound again by its name. */
bool gf_objects_can_rebind(const struct gf_objects *objects, const struct gf_gl *gl,
                           struct gf_binding binding);
