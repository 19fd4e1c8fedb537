#include "util/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The sanitizer finds overruns and leaks only in the heap. */
#ifdef __SANITIZE_ADDRESS__
#define LEAST_MAPPED_BYTES SIZE_MAX
#else
#define LEAST_MAPPED_BYTES (2 << 10)
#endif

/* A host that is built to find leaks has these, and has to be told where else pointers are kept. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((weak)) void __lsan_register_root_region(const void *memory, size_t bytes);
__attribute__((weak)) void __lsan_unregister_root_region(const void *memory, size_t bytes);
// NOLINTEND(bugprone-reserved-identifier)

void *gf_pages_alloc(size_t bytes)
{
    if (bytes < LEAST_MAPPED_BYTES)
        return calloc(1, bytes);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    if (__lsan_register_root_region)
        __lsan_register_root_region(memory, bytes);
    return memory;
}

void gf_pages_free(void *memory, size_t bytes)
{
    if (bytes < LEAST_MAPPED_BYTES) {
        free(memory);
        return;
    }
    if (__lsan_unregister_root_region)
        __lsan_unregister_root_region(memory, bytes);
    munmap(memory, bytes);
}
