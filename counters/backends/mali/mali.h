/* Mali GPUs: the models, their counters, and the layout of a counter dump. */
#pragma once

#include "counters/backends/hardware/offer.h"

/* No model has more. */
#define GF_MALI_MAX_COUNTERS 240

enum gf_mali_block {
    GF_MALI_FRONTEND, /* the job manager, or the command stream front end (CSF) */
    GF_MALI_TILER,
    GF_MALI_L2,
    GF_MALI_SHADER,
    GF_MALI_BLOCK_COUNT,
};

/* A row of mali_counters.tsv. */
struct gf_mali_counter {
    const char *name;
    const char *unit;
    const char *layouts;
    enum gf_mali_block block;
    uint8_t word;
    uint8_t shift;
    bool one_unit;
    bool in_memory_set;
};

/* A row of mali_models.tsv. */
struct gf_mali_model {
    const char *name;
    const char *layout;
    const char *family;
    uint16_t product;
    uint8_t dump_version;
    uint8_t block_words;
    uint8_t units;
    uint8_t warp_width;
    bool has_small_variant;
};

/* Ended by a NULL name. */
extern const struct gf_mali_model gf_mali_models[];

/* The GPU's own description of itself. */
struct gf_mali_registers {
    uint64_t product;
    uint64_t shader_present;
    uint64_t l2_present;
    uint64_t l2_features;
    uint64_t core_features;
    uint64_t l2_slices;
    uint64_t thread_features;
};

/* One GPU as it was built. */
struct gf_mali {
    const struct gf_mali_model *model;
    struct gf_gpu_info info;
    uint64_t core_mask; /* of the cores that are powered; it may have holes */
    size_t dump_bytes;
    const struct gf_mali_counter *counters[GF_MALI_MAX_COUNTERS];
    size_t counter_count;
};

/* Sums over every core or L2 slice. The arrays are in the order of gf_mali's counters. */
struct gf_mali_counts {
    int64_t counts[GF_MALI_MAX_COUNTERS];
    uint32_t overflows[GF_MALI_MAX_COUNTERS]; /* how often one was found at its limit */
};

/* NULL if there is none of this name. Accepts NULL. */
const struct gf_mali_model *gf_mali_model_named(const char *name);

bool gf_mali_is_csf(const struct gf_mali_model *model);

/* Fills in the model's counters, and returns how many there are. */
size_t gf_mali_list_counters(const struct gf_mali_model *model,
                             const struct gf_mali_counter **counters);

struct gf_offer gf_mali_offer(const struct gf_mali_counter *counter);

/* Any model's counter of this name, or NULL. Only its place and `shift` differ between models. */
const struct gf_mali_counter *gf_mali_find_counter(const char *name);

/* False if the model is unknown. */
bool gf_mali_init(struct gf_mali *mali, const struct gf_mali_registers *registers);

/* Adds one core's, slice's or other block's values, which have 4 or 8 bytes each. */
void gf_mali_add_block(const struct gf_mali *mali, enum gf_mali_block block, const void *values,
                       size_t value_bytes, struct gf_mali_counts *sums);

/* Adds `dump_bytes` of 32-bit values, laid out as the hardware writes them. */
void gf_mali_add_dump(const struct gf_mali *mali, const uint32_t *dump,
                      struct gf_mali_counts *sums);
