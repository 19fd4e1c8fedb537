#include "tests/measuring/fake_gpu/costs.h"

#include <stdbool.h>

#include "util/util.h"

#define DRAW_NS 1000
#define VERTEX_NS 10
#define FRAGMENT_NS 10
#define GROUP_THREADS 8
#define THREAD_NS 10
/* A vertex, fragment or thread waits this long for each thing that does not fit in the cache. */
#define MISS_NS 40
#define LINE_BYTES 64
#define CACHE_LINES 1024
#define CACHE_BYTES ((int64_t)CACHE_LINES * LINE_BYTES)
#define TEXEL_BYTES 4
/* The GPU hides the wait for a target that is no wider than this. */
#define ORDINARY_COLOUR_BYTES 8
#define CLEARED_PIXEL_NS 1
#define READ_PIXEL_NS 4
#define UPLOADED_BYTE_NS 1
#define ALLOCATED_BYTES_PER_NS 4

static int64_t misses_of(const struct fake_draw *draw, int64_t fragments, int64_t threads)
{
    int reads = (draw->texels * TEXEL_BYTES > CACHE_BYTES) + (draw->storage_bytes > CACHE_BYTES);

    return draw->vertices * (draw->stride >= LINE_BYTES) + (fragments + threads) * reads +
           fragments * (draw->colour_bytes > ORDINARY_COLOUR_BYTES);
}

/* The cache holds what the last call read. Every dispatch begins with the same work groups. */
static int64_t cached_misses(struct fake_draw draw, struct fake_draw last, int64_t misses)
{
    int64_t groups = draw.groups, shared_groups = GF_MIN(groups, last.groups);

    draw.groups = last.groups = 0;
    if (misses > CACHE_LINES || memcmp(&draw, &last, sizeof(last)) != 0)
        return 0;
    return groups ? misses / groups * shared_groups : misses;
}

int64_t cost_of_draw_ns(const struct fake_draw *draw)
{
    static struct fake_draw last;
    int64_t fragments =
        draw->hides_itself ? GF_MIN(draw->fragments, draw->pixels) : draw->fragments;
    int64_t threads = draw->groups * GROUP_THREADS, misses = misses_of(draw, fragments, threads);

    misses -= cached_misses(*draw, last, misses);
    last = *draw;
    return DRAW_NS + draw->vertices * VERTEX_NS + fragments * FRAGMENT_NS + threads * THREAD_NS +
           misses * MISS_NS;
}

int64_t cost_of_clear_ns(int64_t pixels)
{
    return pixels * CLEARED_PIXEL_NS;
}

int64_t cost_of_readback_ns(int64_t pixels)
{
    return pixels * READ_PIXEL_NS;
}

int64_t cost_of_upload_ns(int64_t bytes)
{
    return bytes * UPLOADED_BYTE_NS;
}

int64_t cost_of_allocation_ns(int64_t bytes)
{
    return bytes / ALLOCATED_BYTES_PER_NS;
}
