/* The memory of a profile. All of it is counted, so that what a log holds cannot exhaust it. */
#pragma once

#include "output/entry.h"
#include "tools/log/line.h"
#include "util/map.h"

/* Texts stored once each. */
struct gf_names {
    struct gf_map by_hash;
    struct gf_name *latest;
    size_t bytes;
};

/* Start from {0}. */
struct gf_store {
    struct gf_store *payer; /* If set, this one is a short-lived part of that. */
    size_t bytes;
    struct gf_store_block *blocks;
    struct json_object *kept;
    struct gf_names words; /* A flood of labels must not crowd out the names of counters. */
    struct gf_names labels;
};

void gf_store_finish(struct gf_store *store);

/*
 * Nothing here refuses, so callers ask first. When the store is full it takes no more draws, sites
 * or programs. That leaves room for contexts and their frame times, until it is overrun.
 */
bool gf_store_is_full(const struct gf_store *store);
bool gf_store_is_overrun(const struct gf_store *store);

/* Zeroed or copied, and freed with the store. */
void *gf_store_new(struct gf_store *store, size_t size);
void *gf_store_copy(struct gf_store *store, const void *bytes, size_t size);

/* gf_map_insert(), with the map's growth counted. The caller clears the map. */
void *gf_store_insert(struct gf_store *store, struct gf_map *map, uint64_t key);

/* Keeps a line's JSON as long as the store. */
struct json_object *gf_store_keep(struct gf_store *store, struct json_object *json);

/* A copy of the line's record. Its "lasting" strings are still those of the line's JSON. */
const void *gf_store_record(struct gf_store *store, const struct gf_line *line);

/* For copies whose strings are to be those of the next two functions. */
struct gf_text_keeper gf_store_keeper(struct gf_store *store);

/*
 * A lasting copy, the same for equal texts, so that pointers can be compared. NULL stays NULL.
 * When there are too many, new ones all become one text that says so.
 */
const char *gf_store_word(struct gf_store *store, const char *text);
const char *gf_store_label(struct gf_store *store, const char *text); /* An empty one is NULL. */
