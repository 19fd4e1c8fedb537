#include "counters/gl/objects.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "util/map.h"
#include "util/util.h"

#define FIRST_SWEEP_AT 256
#define MAX_TEXTURES 24000

struct gf_objects {
    atomic_int references;
    atomic_uint hazards;
    pthread_mutex_t lock;
    struct gf_map programs;
    size_t sweep_at;
    struct gf_map textures;
    struct gf_map origins;
    struct gf_bindings *bindings;
};

_Atomic uint64_t gf_relinks;

struct gf_objects *gf_objects_create(void)
{
    struct gf_bindings *bindings = gf_bindings_create();
    struct gf_objects *objects = bindings ? malloc(sizeof(*objects)) : NULL;
    if (!objects) {
        gf_bindings_destroy(bindings);
        return NULL;
    }
    *objects = (struct gf_objects){
        .references = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .programs = GF_MAP_OF(struct gf_program),
        .sweep_at = FIRST_SWEEP_AT,
        .textures = GF_MAP_OF(struct gf_texture_shadow),
        .origins = GF_MAP_OF(uint32_t),
        .bindings = bindings,
    };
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
    gf_map_clear(&objects->origins);
    gf_bindings_destroy(objects->bindings);
    free(objects);
}

bool gf_objects_are_shared(const struct gf_objects *objects)
{
    return objects->references > 1;
}

struct gf_bindings *gf_objects_bindings(const struct gf_objects *objects)
{
    return objects->bindings;
}

bool gf_objects_can_rebind(const struct gf_objects *objects, const struct gf_gl *gl,
                           struct gf_binding binding)
{
    return !binding.name || gf_bindings_can_restore(objects->bindings, gl, binding);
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

uint32_t gf_objects_origin(struct gf_objects *objects, GLenum kind, GLuint name)
{
    uint32_t site = 0;
    copy_out(objects, &objects->origins, (uint64_t)kind << 32 | name, &site);
    return site;
}

void gf_objects_put_origin(struct gf_objects *objects, GLenum kind, GLuint name, uint32_t site)
{
    uint64_t key = (uint64_t)kind << 32 | name;
    pthread_mutex_lock(&objects->lock);
    if (!site)
        gf_map_remove(&objects->origins, key);
    else if (objects->origins.count < MAX_TEXTURES)
        copy_in(&objects->origins, key, &site);
    pthread_mutex_unlock(&objects->lock);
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

int64_t gf_objects_claim_compile_ns(struct gf_objects *objects, GLuint shader)
{
    pthread_mutex_lock(&objects->lock);
    const struct gf_program *entry = gf_map_find(&objects->programs, shader);
    int64_t compile_ns = entry ? entry->compile_ns : 0;
    gf_map_remove(&objects->programs, shader);
    pthread_mutex_unlock(&objects->lock);
    return compile_ns;
}

void gf_objects_put_inspected(struct gf_objects *objects, GLuint name,
                              const struct gf_program *program)
{
    pthread_mutex_lock(&objects->lock);
    const struct gf_program *stored = gf_map_find(&objects->programs, name);
    if (!stored || stored->relinked_at == program->relinked_at)
        copy_in(&objects->programs, name, program);
    pthread_mutex_unlock(&objects->lock);
}

void gf_objects_note_first_draw(struct gf_objects *objects, GLuint name, int64_t call_ns)
{
    pthread_mutex_lock(&objects->lock);
    struct gf_program *program = gf_map_find(&objects->programs, name);
    if (program)
        program->built_ns = GF_MAX(program->built_ns, call_ns);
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
