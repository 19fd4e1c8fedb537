#include "tests/measuring/fake_gpu/costs.h"

#define DRAW_NS 1000
#define VERTEX_NS 10
#define FRAGMENT_NS 10
/* Each fragment waits this long for a texture that does not fit in the cache. */
#define TEXTURE_MISS_NS 40
#define CACHE_TEXELS (INT64_C(128) * 128)
#define CLEARED_PIXEL_NS 1
#define READ_PIXEL_NS 4
#define UPLOADED_BYTE_NS 1

int64_t cost_of_draw_ns(const struct fake_draw *draw)
{
    int64_t fragment_ns = FRAGMENT_NS + (draw->texels > CACHE_TEXELS ? TEXTURE_MISS_NS : 0);

    return DRAW_NS + draw->vertices * VERTEX_NS + draw->fragments * fragment_ns;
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
