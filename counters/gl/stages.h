/* The stages of a program, in the order of the pipeline, and what each is called. */
#pragma once

#include <epoxy/gl.h>

enum gf_stage {
    GF_STAGE_VERTEX,
    GF_STAGE_TESS_CONTROL,
    GF_STAGE_TESS_EVALUATION,
    GF_STAGE_GEOMETRY,
    GF_STAGE_FRAGMENT,
    GF_STAGE_COMPUTE,
    GF_STAGE_COUNT,
};

extern const struct gf_stage_names {
    GLenum type;
    const char *in_log;
    const char *in_shader_test;
} gf_stages[GF_STAGE_COUNT];

/* Both return GF_STAGE_COUNT for any other. */
enum gf_stage gf_stage_of_type(GLenum type);
enum gf_stage gf_stage_named(const char *in_log);
