/* The programs that a draw or dispatch runs, and their uniforms. */
#pragma once

#include "counters/gl/device.h"
#include "counters/gl/objects.h"
#include "counters/gl/stages.h"

#define GF_MAX_STAGES 5

/* One program, the parts of a pipeline, or none for fixed function. */
struct gf_programs {
    GLuint names[GF_MAX_STAGES];
    size_t count;
    /* All of them as one. Its hash is 0 if any was linked where the hooks could not see. */
    struct gf_program whole;
    bool first_use;
    bool is_pipeline;
};

void gf_programs_in_use(const struct gf_device *device, bool for_dispatch,
                        struct gf_programs *programs);

/* Whether this context may still run older code than GL describes, as another has relinked it. */
bool gf_programs_may_be_stale(const struct gf_device *device, const struct gf_programs *programs);

/* The one that would run this stage now, or 0. */
GLuint gf_program_for_stage(struct gf_gl *gl, enum gf_stage stage);

GLint gf_program_integer(const struct gf_gl *gl, GLuint program, GLenum name);

/* The texture target that a uniform of this type samples, or 0 if it is no sampler. */
GLenum gf_sampler_target(GLenum uniform_type);

bool gf_is_image_type(GLenum uniform_type);

struct gf_uniform {
    char name[256];
    GLint size;
    GLenum type;
};

/* False once `index` is past the program's last active uniform. */
bool gf_program_uniform(const struct gf_gl *gl, GLuint program, GLint index,
                        struct gf_uniform *uniform);

GLint gf_uniform_location(const struct gf_gl *gl, GLuint program, const struct gf_uniform *uniform,
                          int element);

/* The unit of one element of a sampler or an image, or -1 if the element is not in use. */
GLint gf_uniform_unit(const struct gf_gl *gl, GLuint program, const struct gf_uniform *uniform,
                      int element);
