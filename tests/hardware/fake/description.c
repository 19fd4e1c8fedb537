#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/hardware/fake/fake.h"

#define MAX_FACTS 8192

static struct fake_fact facts[MAX_FACTS];

const char *fake_path(const char *path)
{
    static _Thread_local char whole[PATH_MAX];
    snprintf(whole, sizeof(whole), "%s%s", getenv("FAKE_GPU"), path);
    return whole;
}

static void read_facts(void)
{
    FILE *file = fopen(fake_path("/gpu.tsv"), "re");
    if (!file)
        abort();
    for (size_t i = 0; i < MAX_FACTS - 1; i++) {
        char *line = NULL;
        if (fscanf(file, "%m[^\n]\n", &line) != 1)
            break;
        facts[i].key = strsep(&line, "\t");
        for (int field = 0; field < FAKE_MAX_FIELDS; field++)
            facts[i].fields[field] = strsep(&line, "\t");
    }
    fclose(file);
}

const struct fake_fact *fake_next(const char *key, const struct fake_fact *previous)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_facts);
    for (const struct fake_fact *fact = previous ? previous + 1 : facts; fact->key; fact++) {
        if (strcmp(fact->key, key) == 0)
            return fact;
    }
    return NULL;
}

const char *fake_text(const char *key)
{
    const struct fake_fact *fact = fake_next(key, NULL);
    return fact ? fact->fields[0] : NULL;
}

uint64_t fake_field(const struct fake_fact *fact, int field)
{
    return fact && fact->fields[field] ? strtoull(fact->fields[field], NULL, 0) : 0;
}

uint64_t fake_number(const char *key)
{
    return fake_field(fake_next(key, NULL), 0);
}

uint64_t fake_weigh(const struct fake_fact *fact, int first_field, struct fake_work from,
                    struct fake_work to)
{
    uint64_t sum = 0;
    for (int kind = 0; kind < FAKE_WORK_KINDS; kind++)
        sum += (to.of[kind] - from.of[kind]) * fake_field(fact, first_field + kind);
    return sum;
}

void fake_event(const char *text)
{
    FILE *file = fopen(fake_path("/events"), "ae");
    if (!file)
        abort();
    fprintf(file, "%s\n", text);
    fclose(file);
}

void *fake_real(const char *name)
{
    void *address = dlsym(RTLD_NEXT, name);
    if (!address)
        abort();
    return address;
}
