/* The ways to print a catalog or a comparison. */
#pragma once

#include "tools/analysis/shaders/notes.h"

struct gf_shader_output {
    FILE *out;
    size_t top; /* The most programs or shaders in any one list */
    struct gf_notes notes;
};

struct gf_shader_format {
    void (*print_catalog)(const struct gf_shader_output *output, const struct gf_catalog *catalog);
    void (*print_comparison)(const struct gf_shader_output *output,
                             const struct gf_comparison *comparison);
};

extern const struct gf_shader_format gf_shader_text_format, gf_shader_json_format;
