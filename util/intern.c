#include "util/intern.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "util/util.h"

struct entry {
    struct entry *next;
    char text[];
};

/* Lists that only grow need no lock. A race at worst stores one text twice. */
static struct entry *_Atomic buckets[64];

const char *gf_intern(const char *text)
{
    struct entry *_Atomic *bucket = &buckets[gf_hash_text(GF_HASH_SEED, text) % GF_COUNT(buckets)];
    for (const struct entry *entry = *bucket; entry; entry = entry->next) {
        if (strcmp(entry->text, text) == 0)
            return entry->text;
    }

    size_t size = strlen(text) + 1;
    struct entry *entry = malloc(sizeof(*entry) + size);
    if (!entry)
        return NULL;
    memcpy(entry->text, text, size);
    entry->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
    return entry->text;
}
