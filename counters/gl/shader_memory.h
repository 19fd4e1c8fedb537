/* Finds, in GLSL text, which memory a shader reads and may write. It errs towards too much. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum gf_shader_use {
    GF_USES_TEXTURES = 1 << 0,
    GF_USES_BUFFERS = 1 << 1,    /* uniform, storage or texture buffers, or images */
    GF_USES_POSITION = 1 << 2,   /* where the fragment is in its target */
    GF_USES_CALL_SHAPE = 1 << 3, /* how many work groups there are, or which draw of many it is */
    GF_USES_ATOMICS = 1 << 4,    /* or anything else by which one invocation can wait for another */
    GF_USES_INSTANCE = 1 << 5,   /* which instance it is drawing */
};

struct gf_shader_memory {
    unsigned uses[2]; /* of enum gf_shader_use: in the other stages, and in the fragment stage */
    /* Bloom filters of the blocks and images that are not `readonly`, and of those that are. */
    uint64_t written, read_only;
    bool loops_on_writes; /* what it writes may decide how long a loop runs */
};

/* Adds what `source` does to `memory`. */
void gf_shader_memory_scan(const char *source, bool is_fragment_stage,
                           struct gf_shader_memory *memory);

void gf_shader_memory_merge(struct gf_shader_memory *whole, const struct gf_shader_memory *part);

static inline bool gf_shader_uses(const struct gf_shader_memory *memory, enum gf_shader_use use)
{
    return (memory->uses[0] | memory->uses[1]) & use;
}

/* `name` is that of a storage block or an image uniform. One that was not seen counts. */
bool gf_shader_may_write(const struct gf_shader_memory *memory, const char *name);
