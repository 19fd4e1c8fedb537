#include "counters/backends/hardware/offer.h"

#include <fnmatch.h>
#include <stdatomic.h>

#include "memory_sets.tsv.h"
#include "preload/message.h"

#define MAX_PATTERN_BYTES 128
/* An `index` between choosing and declaring. */
#define WANTED 0

static const struct {
    const char *variants;
    const char *counter_glob;
    const char *unit;
} memory_sets[] = {MEMORY_SETS_ROWS};

bool gf_words_include(const char *words, const char *word)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

struct gf_offer gf_offer_for(const char *variant, const char *name)
{
    struct gf_offer offer = {.info = {.name = name, .unit = "events", .scope = "gpu"}};
    for (size_t i = 0; i < GF_COUNT(memory_sets) && !offer.in_memory_set; i++) {
        if (gf_words_include(memory_sets[i].variants, variant) &&
            fnmatch(memory_sets[i].counter_glob, name, 0) == 0) {
            offer.info.unit = memory_sets[i].unit;
            offer.in_memory_set = true;
        }
    }
    return offer;
}

struct gf_offer *gf_offers_find(struct gf_offer *offers, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(offers[i].info.name, name) == 0)
            return &offers[i];
    }
    return NULL;
}

static bool matches(const struct gf_offer *offer, const char *pattern)
{
    if (strcmp(pattern, "default") == 0)
        return offer->in_memory_set;
    return strcmp(pattern, "all") == 0 || fnmatch(pattern, offer->info.name, 0) == 0;
}

static bool want_matches(struct gf_offer *offers, size_t count, const char *pattern)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (matches(&offers[i], pattern)) {
            offers[i].index = WANTED;
            found = true;
        }
    }
    return found;
}

static void complain_of(const char *pattern, struct gf_setup *setup)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    gf_setup_caveat(setup, "no counter matches \"%s\"", pattern);
    if (!atomic_flag_test_and_set(&has_complained))
        gf_error("GPUFRAME_COUNTERS: no %s counter matches \"%s\"; it accepts all, default, and "
                 "names or globs from `gpuframe counters --list`",
                 setup->backend, pattern);
}

/* Names may have spaces inside them, so only commas part the list. False if nothing matches. */
static bool want_listed(struct gf_offer *offers, size_t count, const char *list,
                        struct gf_setup *setup)
{
    bool found = false;
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ",");
        while (list[length - 1] == ' ')
            length--;
        char pattern[MAX_PATTERN_BYTES];
        snprintf(pattern, sizeof(pattern), "%.*s", (int)length, list);
        list += length;

        if (want_matches(offers, count, pattern))
            found = true;
        else
            complain_of(pattern, setup);
    }
    return found;
}

/* Returns how many did not fit. */
static size_t declare_wanted(struct gf_offer *offers, size_t count, bool stall_inputs,
                             struct gf_setup *setup)
{
    size_t left_out = 0;
    for (struct gf_offer *offer = offers; offer < offers + count; offer++) {
        if (offer->index < 0 || offer->is_stall_input != stall_inputs)
            continue;
        offer->index = gf_setup_add_counter(setup, offer->info);
        left_out += offer->index < 0;
    }
    return left_out;
}

size_t gf_offers_declare(struct gf_offer *offers, size_t count, const struct gf_device *device,
                         struct gf_setup *setup)
{
    for (size_t i = 0; i < count; i++) {
        offers[i].info.backend = setup->backend;
        offers[i].index = offers[i].is_stall_input ? WANTED : -1;
        if (device->list_counter)
            device->list_counter(&offers[i].info, offers[i].in_memory_set);
    }
    const char *list = gf_settings()->counters;
    if (!list || !want_listed(offers, count, list, setup))
        want_matches(offers, count, "default");

    size_t declared_before = setup->counter_count;
    size_t left_out = declare_wanted(offers, count, true, setup);
    left_out += declare_wanted(offers, count, false, setup);
    if (left_out)
        gf_setup_caveat(setup, "%zu counters are left out, as a context records at most %d",
                        left_out, GF_MAX_COUNTERS);
    return setup->counter_count - declared_before;
}
