#include "util/intern.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "util/util.h"

struct entry {
    struct entry *next;
    char text[];
};

/* Lists that only grow need no lock. */
static struct entry *_Atomic buckets[64];

static const char *find(const struct entry *entry, const char *text)
{
    while (entry && strcmp(entry->text, text) != 0)
        entry = entry->next;
    return entry ? entry->text : NULL;
}

const char *gf_intern(const char *text)
{
    struct entry *_Atomic *bucket = &buckets[gf_hash_text(GF_HASH_SEED, text) % GF_COUNT(buckets)];
    struct entry *first = *bucket;
    const char *known = find(first, text);
    if (known)
        return known;

    size_t size = strlen(text) + 1;
    struct entry *entry = malloc(sizeof(*entry) + size);
    if (!entry)
        return NULL;
    memcpy(entry->text, text, size);
    /* A thread that came first may have added the same text. */
    for (entry->next = first; !known; known = find(entry->next, text)) {
        if (atomic_compare_exchange_weak(bucket, &entry->next, entry))
            return entry->text;
    }
    free(entry);
    return known;
}
