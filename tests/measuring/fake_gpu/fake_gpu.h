/*
 * A GPU on top of the real driver, which still does all the work but takes no time: the clock is
 * virtual (clock.h), and each call costs what costs.h says. So a test knows every time exactly.
 * It serves one thread.
 *
 *     FAKE_GPU=immediate       timestamps are true (the default)
 *     FAKE_GPU=tiler           a timestamp says only when its batch began
 *     FAKE_GPU=native          the real driver's name and extensions, with true timestamps
 *     FAKE_GPU_WINDOW_MS=N     the first clear after a swap waits this long for a buffer
 *     FAKE_GPU_FIRST_USE_MS=N  a program's first draw compiles for this long
 *     FAKE_GPU_MESH=N          N vertices cover the viewport once; otherwise any draw does
 *     FAKE_GPU_ROWS=N          only the lowest N rows of the viewport have any work
 *     FAKE_GPU_MEMORY=1        buffers, targets and depth count too, which takes GL 4.5
 *     FAKE_GPU_MEMORY=2        it also prints the most and the last bytes in renderbuffers
 *     FAKE_GPU_BITS=N          timestamps have N bits
 *     FAKE_GPU_ZERO_NS=N       they wrap to 0 this long after the first one
 *     FAKE_GPU_LAG=N           one is available only N draws later, or after a glFinish
 *     FAKE_GPU_FAULT=back      they step back in the eleventh draw
 *     FAKE_GPU_FAULT=disjoint  they jump ahead there, and GL_GPU_DISJOINT_EXT is set until read
 *     FAKE_GPU_FAULT=slow      draws to a framebuffer object take eight times as long
 *     FAKE_GPU_FAULT=quick     or an eighth
 *     FAKE_GPU_FAULT=sudden    or their fragments a hundred times
 *     FAKE_GPU_FAULT=once      or the first that has more than a quad takes 50 ms
 *     FAKE_GPU_FAULT=code      or the first of any size to each of them finds its code cold
 *     FAKE_GPU_FAULT=load      other programs hold up those of them that have a large texture
 *     FAKE_GPU_FAULT=cold      any framebuffer object but the first misses the cache
 *     FAKE_GPU_FAULT=hiccup    other programs hold up the second copy of a buffer
 *     FAKE_GPU_FAULT=jitter    every other piece of a dispatch starts late
 *     FAKE_GPU_FAULT=idle      draws are accepted and never executed, so no query counts anything
 *
 * It offers GL_OVR_multiview, under which a timestamp is undefined and here is far off. With a lag,
 * it prints a line when it is made to wait for a timestamp.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

typedef void (*fake_function)(void);

/* The driver's own function. */
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static fake_function real;                                                                 \
        (__typeof__(epoxy_##name))(real = real ? real : fake_find_real(#name));                    \
    })
fake_function fake_find_real(const char *name);

/* It also stands for the name with a vendor's suffix. */
struct fake_entry {
    const char *name;
    fake_function function;
};

/* Each ends with an entry that has no name. */
extern const struct fake_entry fake_device_entries[], fake_draw_entries[], fake_memory_entries[],
    fake_query_entries[], fake_texture_entries[], fake_work_entries[];

/* device.c */
long fake_setting(const char *name, long fallback);
bool fake_setting_is(const char *name, const char *value);
GLint fake_real_integer(GLenum name);
bool fake_target_has_views(void);

/* memory.c */
struct fake_draw;
void fake_memory_describe(struct fake_draw *draw);

/* queries.c */
void fake_queries_note_draw(void);
void fake_queries_note_finish(void);

/* textures.c */
int64_t fake_largest_bound_texels(void);

/* work.c */
int64_t fake_covered_pixels(int64_t *corner);
