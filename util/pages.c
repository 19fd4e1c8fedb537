#include "util/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The sanitizer finds overruns and leaks only in the heap. */
#ifdef __SANITIZE_ADDRESS__
#define LEAST_MAPPED_BYTES SIZE_MAX
#else
#define LEAST_MAPPED_BYTES (8 << 10)
#endif

void *gf_pages_alloc(size_t bytes)
{
    if (bytes < LEAST_MAPPED_BYTES)
        return calloc(1, bytes);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void gf_pages_free(void *memory, size_t bytes)
{
    if (bytes < LEAST_MAPPED_BYTES)
        free(memory);
    else
        munmap(memory, bytes);
}
