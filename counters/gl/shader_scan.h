/*
 * Finds, in GLSL text, what would make the stall experiment unsafe or misleading. It follows names,
 * not scopes or the preprocessor, so it errs towards finding too much.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gf_shader_traits {
    bool loops_on_texels;      /* a texel or a texture's size decides how long a loop runs */
    bool branches_on_texels;   /* or decides a branch, or where a vertex goes */
    bool hidden_memory;        /* bindless handles or pointers, which GL cannot be asked about */
    bool unknown;              /* there was no text to scan, as for a binary or SPIR-V */
    uint64_t fetched_samplers; /* a Bloom filter of the uniforms that texelFetch is given */
};

/* Adds what `source` does to `traits`. */
void gf_shader_scan(const char *source, bool is_fragment_stage, struct gf_shader_traits *traits);

/* Whether a value that comes from one of `names`, by hash, decides how long a loop runs. */
struct gf_map;
bool gf_shader_loops_on(const char *source, struct gf_map *names);

/* Whether the sampler uniform with this name may be read by texel position. */
bool gf_shader_may_fetch(const struct gf_shader_traits *traits, const char *uniform);
