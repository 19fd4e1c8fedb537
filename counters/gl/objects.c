#include "counters/gl/objects.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "util/map.h"
#include "util/util.h"

#define FIRST_SWEEP_AT 256
#define MAX_TEXTURES 24000
#define MAX_DELETIONS 6000

struct gf_objects {
    atomic_int references;
    atomic_uint hazards;
    pthread_mutex_t lock;
    struct gf_map programs;
    size_t sweep_at;
    struct gf_map textures;
    struct gf_map deleters; /* by kind and name; NULL if more than one context has deleted it */
};

struct gf_objects *gf_objects_create(void)
{
    struct gf_objects *objects = malloc(sizeof(*objects));
    if (objects) {
        *objects = (struct gf_objects){
            .references = 1,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .programs = GF_MAP_OF(struct gf_program),
            .sweep_at = FIRST_SWEEP_AT,
            .textures = GF_MAP_OF(struct gf_texture_shadow),
            .deleters = GF_MAP_OF(const void *),
        };
    }
    return objects;
}

struct gf_objects *gf_objects_ref(struct gf_objects *objects)
{
    objects->references++;
    return objects;
}

void gf_objects_unref(struct gf_objects *objects)
{
    if (!objects || --objects->references > 0)
        return;
    gf_map_clear(&objects->programs);
    gf_map_clear(&objects->textures);
    gf_map_clear(&objects->deleters);
    free(objects);
}

bool gf_objects_are_shared(const struct gf_objects *objects)
{
    return objects->references > 1;
}

void gf_objects_add_hazard(struct gf_objects *objects, enum gf_group_hazard hazard)
{
    objects->hazards |= hazard;
}

unsigned gf_objects_hazards(const struct gf_objects *objects)
{
    return objects->hazards;
}

static void copy_out(struct gf_objects *objects, const struct gf_map *map, uint64_t name,
                     void *entry)
{
    pthread_mutex_lock(&objects->lock);
    const void *found = gf_map_find(map, name);
    if (found)
        memcpy(entry, found, map->value_size);
    pthread_mutex_unlock(&objects->lock);
}

static void copy_in(struct gf_map *map, uint64_t name, const void *entry)
{
    void *stored = gf_map_insert(map, name);
    if (stored)
        memcpy(stored, entry, map->value_size);
}

struct gf_program gf_objects_program(struct gf_objects *objects, GLuint name)
{
    struct gf_program program = {0};
    copy_out(objects, &objects->programs, name, &program);
    return program;
}

struct gf_texture_shadow gf_objects_texture(struct gf_objects *objects, GLuint name)
{
    struct gf_texture_shadow texture = {0};
    copy_out(objects, &objects->textures, name, &texture);
    return texture;
}

static bool is_deleted(uint64_t name, void *program, void *data)
{
    const struct gf_gl *gl = data;
    (void)program;
    return !gl->IsProgram(name) && !gl->IsShader(name);
}

/* A deleted program lives on while it is in use, so only the driver knows when one is gone. */
void gf_objects_put_program(struct gf_objects *objects, const struct gf_gl *gl, GLuint name,
                            const struct gf_program *program)
{
    pthread_mutex_lock(&objects->lock);
    if (objects->programs.count >= objects->sweep_at) {
        gf_map_remove_if(&objects->programs, is_deleted, (void *)gl);
        objects->sweep_at = GF_MAX(FIRST_SWEEP_AT, objects->programs.count * 2);
    }
    copy_in(&objects->programs, name, program);
    pthread_mutex_unlock(&objects->lock);
}

void gf_objects_put_texture(struct gf_objects *objects, GLuint name,
                            const struct gf_texture_shadow *texture)
{
    pthread_mutex_lock(&objects->lock);
    if (objects->textures.count < MAX_TEXTURES || gf_map_find(&objects->textures, name))
        copy_in(&objects->textures, name, texture);
    pthread_mutex_unlock(&objects->lock);
}

void gf_objects_forget_texture(struct gf_objects *objects, GLuint name)
{
    pthread_mutex_lock(&objects->lock);
    gf_map_remove(&objects->textures, name);
    pthread_mutex_unlock(&objects->lock);
}

static uint64_t key_of(GLenum kind, GLuint name)
{
    return (uint64_t)kind << 32 | name;
}

void gf_objects_note_deletion(struct gf_objects *objects, const struct gf_gl *gl, GLenum kind,
                              GLuint name)
{
    if (!gf_objects_are_shared(objects))
        return;
    pthread_mutex_lock(&objects->lock);
    if (objects->deleters.count >= MAX_DELETIONS)
        gf_map_clear(&objects->deleters);
    const void *const *earlier = gf_map_find(&objects->deleters, key_of(kind, name));
    const void *deleter = !earlier || *earlier == gl ? gl : NULL;
    copy_in(&objects->deleters, key_of(kind, name), &deleter);
    pthread_mutex_unlock(&objects->lock);
}

static bool exists(const struct gf_gl *gl, GLenum kind, GLuint name)
{
    switch (kind) {
    case GL_TEXTURE:
        return gl->IsTexture(name);
    case GL_SAMPLER:
        return gl->IsSampler(name);
    case GL_BUFFER:
        return gl->IsBuffer(name);
    default:
        return gl->IsRenderbuffer(name);
    }
}

bool gf_objects_can_rebind(struct gf_objects *objects, const struct gf_gl *gl, GLenum kind,
                           GLuint name)
{
    if (!name)
        return true;
    const void *deleter = gl;
    copy_out(objects, &objects->deleters, key_of(kind, name), &deleter);
    return deleter == gl && exists(gl, kind, name);
}
