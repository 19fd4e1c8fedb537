/* Draws and dispatches: what each of them gives the fake GPU to do. */
#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/costs.h"
#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "tests/measuring/fake_gpu/timeline.h"
#include "util/util.h"

#define MAX_PROGRAMS 4096
#define UNLIKE_FACTOR 8
#define SUDDEN_FRAGMENT_NS 5000
#define HELD_UP_NS (50 * GF_NS_PER_MS)
#define COLD_CODE_NS 30000
#define COLD_CODE_FRAGMENTS 1000
#define JITTER_NS 30000
#define WIDE_COLOUR_BYTES 16
/* No stand-in is larger. */
#define SMALL_TEXELS 4096

/* A test program may set this, to be called in each draw. */
FAKE_EXPORT void (*fake_draw_hook)(void);

static void compile_at_first_use(void)
{
    static bool has_drawn[MAX_PROGRAMS];
    int64_t compile_ns = fake_setting("FAKE_GPU_FIRST_USE_MS", 0) * GF_NS_PER_MS;

    if (!compile_ns)
        return;
    GLint program = fake_real_integer(GL_CURRENT_PROGRAM) % MAX_PROGRAMS;

    if (!has_drawn[program])
        fake_clock_work(compile_ns);
    has_drawn[program] = true;
}

static bool is_offscreen_with(const char *fault)
{
    return fake_setting_is("FAKE_GPU_FAULT", fault) &&
           fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING);
}

static void add_work(struct fake_draw draw)
{
    static bool has_been_held_up;
    static GLint warmed_in;

    draw.texels = fake_largest_bound_texels();
    if (fake_setting("FAKE_GPU_MEMORY", 0))
        fake_memory_describe(&draw);
    if (is_offscreen_with("cold") && fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING) > 1)
        draw.colour_bytes = WIDE_COLOUR_BYTES;
    int64_t work_ns = cost_of_draw_ns(&draw);

    if (is_offscreen_with("slow"))
        work_ns *= UNLIKE_FACTOR;
    if (is_offscreen_with("sudden"))
        work_ns += draw.fragments * SUDDEN_FRAGMENT_NS;
    if (is_offscreen_with("once") && draw.vertices > 4 && !has_been_held_up) {
        has_been_held_up = true;
        work_ns += HELD_UP_NS;
    }
    if (is_offscreen_with("code") && draw.fragments > COLD_CODE_FRAGMENTS &&
        warmed_in != fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING)) {
        warmed_in = fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING);
        work_ns += COLD_CODE_NS;
    }
    if (is_offscreen_with("quick"))
        work_ns /= UNLIKE_FACTOR;
    if (is_offscreen_with("load") && draw.texels > SMALL_TEXELS)
        fake_clock_lose(work_ns * 3 / 4);
    if (fake_setting_is("FAKE_GPU_FAULT", "idle"))
        fake_clock_work(COST_IDLE_CALL_NS);
    else
        timeline_add(work_ns);
}

static void add_draw(int64_t first, int64_t count, int64_t instances)
{
    int64_t mesh = fake_setting("FAKE_GPU_MESH", 0);
    struct fake_draw draw = {.first = first, .vertices = GF_MAX(count, 0) * GF_MAX(instances, 0)};

    if (fake_draw_hook)
        fake_draw_hook();
    compile_at_first_use();
    draw.pixels = fake_covered_pixels(&draw.corner);
    draw.fragments = mesh ? draw.pixels * draw.vertices / mesh : draw.pixels;
    add_work(draw);
    fake_queries_note_draw();
}

/* False where the buffer cannot be read without the program noticing. */
static bool read_words(GLenum target, GLintptr offset, GLuint *words, size_t count)
{
    if (!fake_setting("FAKE_GPU_MEMORY", 0))
        return false;
    REAL(glGetBufferSubData)(target, offset, (GLsizeiptr)(count * sizeof(*words)), words);
    return true;
}

static void add_indirect(const void *offset, GLsizei count, GLsizei stride)
{
    GLuint words[3] = {0};

    for (GLintptr i = 0; i < count; i++) {
        if (read_words(GL_DRAW_INDIRECT_BUFFER, (GLintptr)offset + i * stride, words, 3))
            add_draw(words[2], words[0], words[1]);
    }
}

static void add_multi(const GLsizei *counts, GLsizei count)
{
    for (GLsizei i = 0; i < count; i++)
        add_draw(i, counts[i], 1);
}

static void add_dispatch(int64_t x, int64_t y, int64_t z)
{
    static int64_t last_groups, pieces;
    int64_t groups = x * y * z;
    /* A trial's piece follows its control, which is a third of it. */
    bool is_piece = last_groups > 1 && groups > 2 * last_groups && groups < 4 * last_groups;

    last_groups = groups;
    if (is_piece && fake_setting_is("FAKE_GPU_FAULT", "jitter") && pieces++ % 2)
        timeline_add(JITTER_NS);
    add_work((struct fake_draw){.groups = groups});
}

static void add_indirect_dispatch(GLintptr offset)
{
    GLuint words[3] = {0};

    if (read_words(GL_DISPATCH_INDIRECT_BUFFER, offset, words, 3))
        add_dispatch(words[0], words[1], words[2]);
}

#define ARRAYS GLenum mode, GLint first, GLsizei count
#define ELEMENTS GLenum mode, GLsizei count, GLenum type, const void *at
#define ADD_ELEMENTS(instances) add_draw((intptr_t)at, count, instances)
#define ELEMENT_ARGUMENTS mode, count, type, at

/* Each call's name, parameters and work, and then its arguments. */
// clang-format off
#define CALLS(X) \
    X(glDrawArrays, (ARRAYS), add_draw(first, count, 1), mode, first, count) \
    X(glDrawArraysInstanced, (ARRAYS, GLsizei n), add_draw(first, count, n), \
      mode, first, count, n) \
    X(glDrawArraysInstancedBaseInstance, (ARRAYS, GLsizei n, GLuint instance), \
      add_draw(first, count, n), mode, first, count, n, instance) \
    X(glDrawElements, (ELEMENTS), ADD_ELEMENTS(1), ELEMENT_ARGUMENTS) \
    X(glDrawElementsBaseVertex, (ELEMENTS, GLint vertex), ADD_ELEMENTS(1), \
      ELEMENT_ARGUMENTS, vertex) \
    X(glDrawElementsInstanced, (ELEMENTS, GLsizei n), ADD_ELEMENTS(n), ELEMENT_ARGUMENTS, n) \
    X(glDrawElementsInstancedBaseVertex, (ELEMENTS, GLsizei n, GLint vertex), ADD_ELEMENTS(n), \
      ELEMENT_ARGUMENTS, n, vertex) \
    X(glDrawElementsInstancedBaseVertexBaseInstance, \
      (ELEMENTS, GLsizei n, GLint vertex, GLuint instance), ADD_ELEMENTS(n), \
      ELEMENT_ARGUMENTS, n, vertex, instance) \
    X(glMultiDrawArrays, (GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei n), \
      add_multi(counts, n), mode, firsts, counts, n) \
    X(glMultiDrawElements, \
      (GLenum mode, const GLsizei *counts, GLenum type, const void *const *at, GLsizei n), \
      add_multi(counts, n), mode, counts, type, at, n) \
    X(glDrawArraysIndirect, (GLenum mode, const void *at), add_indirect(at, 1, 0), mode, at) \
    X(glMultiDrawElementsIndirect, \
      (GLenum mode, GLenum type, const void *at, GLsizei n, GLsizei stride), \
      add_indirect(at, n, stride ? stride : 20), mode, type, at, n, stride) \
    X(glDispatchCompute, (GLuint x, GLuint y, GLuint z), add_dispatch(x, y, z), x, y, z) \
    X(glDispatchComputeIndirect, (GLintptr at), add_indirect_dispatch(at), at)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` brings its own
#define DEFINE(name, parameters, work, ...)                                                        \
    static void fake_##name parameters                                                             \
    {                                                                                              \
        static __typeof__(epoxy_##name) real;                                                      \
        real = real ? real : (__typeof__(real))fake_find_real(#name);                              \
        work;                                                                                      \
        real(__VA_ARGS__);                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)
CALLS(DEFINE)

#define LIST(name, ...) {#name, (fake_function)fake_##name},
const struct fake_entry fake_draw_entries[] = {CALLS(LIST){NULL}};
