#include "counters/gl/stages.h"

#include <string.h>

const struct gf_stage_names gf_stages[GF_STAGE_COUNT] = {
    {GL_VERTEX_SHADER, "vertex", "vertex"},
    {GL_TESS_CONTROL_SHADER, "tess_control", "tessellation control"},
    {GL_TESS_EVALUATION_SHADER, "tess_evaluation", "tessellation evaluation"},
    {GL_GEOMETRY_SHADER, "geometry", "geometry"},
    {GL_FRAGMENT_SHADER, "fragment", "fragment"},
    {GL_COMPUTE_SHADER, "compute", "compute"},
};

enum gf_stage gf_stage_of_type(GLenum type)
{
    enum gf_stage stage = 0;
    while (stage < GF_STAGE_COUNT && gf_stages[stage].type != type)
        stage++;
    return stage;
}

enum gf_stage gf_stage_named(const char *in_log)
{
    enum gf_stage stage = 0;
    while (stage < GF_STAGE_COUNT && strcmp(gf_stages[stage].in_log, in_log) != 0)
        stage++;
    return stage;
}
