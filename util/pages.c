#include "util/pages.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LEAST_MAPPED_BYTES (16 << 10)
#define GRAIN_BYTES 16

/* The sanitizer finds overruns and stale pointers only in what goes through malloc and free. */
#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif

/* The last block of each size that was freed. */
static void *_Atomic spares[LEAST_MAPPED_BYTES / GRAIN_BYTES + 1];

static size_t grains_in(size_t bytes)
{
    return (bytes + GRAIN_BYTES - 1) / GRAIN_BYTES;
}

void *gf_pages_alloc(size_t bytes)
{
    if (IS_SANITIZED)
        return calloc(1, bytes);
    if (bytes < LEAST_MAPPED_BYTES) {
        void *spare = atomic_exchange(&spares[grains_in(bytes)], NULL);
        return spare ? memset(spare, 0, bytes) : calloc(grains_in(bytes), GRAIN_BYTES);
    }
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void gf_pages_free(void *memory, size_t bytes)
{
    if (IS_SANITIZED)
        free(memory);
    else if (bytes < LEAST_MAPPED_BYTES)
        free(atomic_exchange(&spares[grains_in(bytes)], memory));
    else
        munmap(memory, bytes);
}
