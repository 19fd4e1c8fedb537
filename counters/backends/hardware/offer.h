/* The counters that a GPU offers, and the choice among them that GPUFRAME_COUNTERS makes. */
#pragma once

#include "counters/backends/backend.h"

struct gf_offer {
    struct gf_counter_info info;
    bool in_memory_set;
    bool is_stall_input; /* so it is recorded whatever the setting says */
    int index;           /* in a sample's counts, or -1 if it is not recorded */
};

/* An offer of a whole-GPU sum, as memory_sets.tsv has it. `name` must be lasting. */
struct gf_offer gf_offer_for(const char *variant, const char *name);

struct gf_offer *gf_offers_find(struct gf_offer *offers, size_t count, const char *name);

/* Declares the counters that are wanted, sets every `index`, and returns how many there are. */
size_t gf_offers_declare(struct gf_offer *offers, size_t count, const struct gf_device *device,
                         struct gf_setup *setup);

/* Whether a table's cell of words, with a space between each, has this one. */
bool gf_words_include(const char *words, const char *word);
