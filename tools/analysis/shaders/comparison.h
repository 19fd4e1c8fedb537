/*
 * How the compiler's figures changed between two catalogs, by shader-db's rules, and how the
 * measured time did. docs/reference/json.md defines the figures. Changes are parts of 1.
 */
#pragma once

#include "tools/analysis/shaders/catalog.h"

/* Infinite for a change from 0. */
double gf_amounts_change(struct gf_amounts amounts);

/* One shader on both sides. A lost or gained one has NULL for the other. */
struct gf_shader_pair {
    const struct gf_catalog_program *program; /* From before, unless it was gained */
    const struct gf_binary *before;
    const struct gf_binary *after;
};

struct gf_shader_pairs {
    struct gf_shader_pair *of;
    size_t count;
};

/* A program that both sides have. */
struct gf_program_change {
    const struct gf_catalog_program *program; /* From before */
    struct gf_shader_pairs shaders;           /* For a pipeline, those of its parts */
    struct gf_amounts frame_ns;
    bool is_affected; /* Some figure of some shader changed. */
};

struct gf_shader_change {
    const struct gf_shader_pair *shader;
    struct gf_amounts values;
};

struct gf_shader_changes {
    struct gf_shader_change *of; /* Largest relative change first */
    size_t count;
};

/* What some programs did to GPU time. Each is a part of all GPU time before, or NAN. */
struct gf_effect {
    double share;
    double measured;
    double measured_share; /* The part of `share` that was timed on both sides */
};

struct gf_statistic_change {
    const char *name;
    struct gf_amounts shared;
    struct gf_amounts affected;
    struct gf_shader_changes helped;
    struct gf_shader_changes hurt;
    double weighted; /* Each program's change times its share */
    struct gf_effect effect;
};

struct gf_comparison {
    const struct gf_catalog *before;
    const struct gf_catalog *after;
    struct gf_program_change *programs; /* Heaviest first */
    size_t program_count;
    struct gf_shader_pairs shared;
    struct gf_shader_pairs lost;
    struct gf_shader_pairs gained;
    struct gf_statistic_change *statistics;
    size_t statistic_count;
    struct gf_effect affected;
    struct gf_effect unaffected;
    struct gf_notes notes;
};

void gf_comparison_init(struct gf_comparison *comparison, const struct gf_catalog *before,
                        const struct gf_catalog *after);

/* Sums a statistic over the program's shaders. Returns whether it changed in any. */
bool gf_program_change_sum(const struct gf_program_change *program, const char *statistic,
                           struct gf_amounts *sums);
