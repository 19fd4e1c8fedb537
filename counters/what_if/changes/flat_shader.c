/* Draws with a fragment shader of one colour: the most that a cheaper one could give. */
#include "counters/what_if/changes/change.h"
#include "counters/what_if/flat_program.h"
#include "counters/what_if/uniforms.h"
#include "util/map.h"

#define MAX_PROGRAMS 1024

struct flat {
    GLuint name;
    struct gf_uniform_links uniforms;
    const char *refusal;
};

struct state {
    struct gf_map flats;
    GLuint replaced; /* the host's program, or 0 */
};

static bool applies(void *state, const struct gf_subject *subject)
{
    (void)state;
    return subject->call->kind == GF_CALL_DRAW || subject->call->kind == GF_CALL_BEGIN;
}

static const char *obstacle(const struct gf_gl *gl, const struct gf_programs *programs)
{
    if (gf_program_lacks(&programs->whole, GF_STAGE_FRAGMENT))
        return "it has no fragment shader";
    if (programs->is_pipeline)
        return "it uses a program pipeline";
    if (gf_program_integer(gl, programs->names[0], GL_DELETE_STATUS))
        return "its program has been deleted, and lives only while it is in use";
    if (gl->IsEnabled(GL_BLEND) && gf_gl_integer(gl, GL_BLEND_EQUATION_RGB) >= GL_MULTIPLY)
        return "its blend equation needs its own fragment shader";
    return NULL;
}

static const char *apply(void *data, struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    const char *refusal = obstacle(gl, &subject->programs);
    struct state *state = data;
    GLuint original = subject->programs.names[0];
    uint64_t hash = subject->programs.whole.hash;
    state->flats.value_size = sizeof(struct flat);
    struct flat *flat =
        refusal ? NULL
                : gf_map_insert_within(&state->flats, gf_hash_number(hash, original), MAX_PROGRAMS);
    if (!flat)
        return refusal ? refusal : "the program has too many shaders to copy";

    if (!flat->name && !flat->refusal) {
        flat->refusal = gf_flat_program_build(gl, original, hash, &flat->name);
        if (!flat->refusal && !gf_uniforms_link(&flat->uniforms, gl, original, flat->name))
            flat->refusal = "its program has a kind of uniform that cannot be copied";
    }
    if (flat->refusal)
        return flat->refusal;
    state->replaced = original;
    gl->UseProgram(flat->name);
    gf_uniforms_copy(&flat->uniforms, gl);
    return NULL;
}

static void undo(void *data, const struct gf_subject *subject)
{
    struct state *state = data;
    if (state->replaced)
        subject->device->gl->UseProgram(state->replaced);
    state->replaced = 0;
}

static void release(void *data, const struct gf_gl *gl)
{
    struct state *state = data;
    size_t cursor = 0;
    for (struct flat *flat; (flat = gf_map_next(&state->flats, &cursor));) {
        if (gl && flat->name)
            gl->DeleteProgram(flat->name);
        free(flat->uniforms.of);
    }
    gf_map_clear(&state->flats);
}

const struct gf_change gf_flat_shader_change = {
    applies, apply, undo, .state_bytes = sizeof(struct state), .release = release};
