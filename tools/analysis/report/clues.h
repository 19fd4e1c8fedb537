/* What a log's program lines offer towards a name for each program. */
#pragma once

#include "tools/analysis/profile/store.h"
#include "tools/util/text.h"

struct gf_program_clues {
    const char *title;
    const char **names; /* Of its samplers, then of its other uniforms */
    size_t sampler_count, name_count;
};

/* Start from {0}. */
struct gf_clues {
    struct gf_store store;
    struct gf_map programs; /* struct gf_program_clues, by hash */
    struct gf_map users;    /* How many programs have each name, by its address */
    struct gf_map links;    /* The site of a context's first link, by run and context */
};

/* A profile's observer. */
void gf_clues_add(const struct gf_line *line, void *data);
void gf_clues_finish(struct gf_clues *clues);

/* The rest accept NULL for no clues. */
const struct gf_program_clues *gf_clues_of_program(const struct gf_clues *clues, uint64_t program);
uint32_t gf_clues_link_site(const struct gf_clues *clues, uint32_t run, uint32_t context);

/* Its title, or else the uniforms that set it apart. It may be empty. */
struct gf_phrase gf_clues_name_program(const struct gf_clues *clues, uint64_t hash);

/* Whether an identifier has only words that any renderer uses: "Mesh::render_vbo", "u_mvp". */
bool gf_is_commonplace(const char *identifier);
