/* The other calls that give the fake GPU work, wait for it, or keep its driver busy. */
#include <epoxy/egl.h>

#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/costs.h"
#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "tests/measuring/fake_gpu/timeline.h"
#include "util/util.h"

static bool lacks_buffer;
/* Between glBegin and glEnd, asking the driver anything is an error. */
static bool is_inside_begin;

static int64_t overlap(int64_t start, int64_t length, int64_t other_start, int64_t other_length)
{
    int64_t end = GF_MIN(start + length, other_start + other_length);

    return GF_MAX(end - GF_MAX(start, other_start), 0);
}

/* The viewport may be larger than the target, which makes work dear here and cheap for real. */
int64_t fake_covered_pixels(int64_t *corner)
{
    GLint view[4] = {0}, box[4] = {0};

    if (is_inside_begin)
        return 0;
    REAL(glGetIntegerv)(GL_VIEWPORT, view);
    REAL(glGetIntegerv)(REAL(glIsEnabled)(GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT, box);
    view[3] = (GLint)fake_setting("FAKE_GPU_ROWS", view[3]);
    if (corner)
        *corner = box[1] * (int64_t)INT32_MAX + box[0];
    return overlap(view[0], view[2], box[0], box[2]) * overlap(view[1], view[3], box[1], box[3]);
}

static void begin(GLenum mode)
{
    is_inside_begin |= mode <= GL_PATCHES;
    REAL(glBegin)(mode);
}

static void end(void)
{
    is_inside_begin = false;
    REAL(glEnd)();
}

/* As in Mesa, it waits for the window whatever the mask. */
static void clear(GLbitfield mask)
{
    if (lacks_buffer)
        fake_clock_sleep(fake_setting("FAKE_GPU_WINDOW_MS", 0) * GF_NS_PER_MS);
    lacks_buffer = false;
    timeline_add(cost_of_clear_ns(mask ? fake_covered_pixels(NULL) : 0));
    REAL(glClear)(mask);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels)
{
    timeline_add(cost_of_readback_ns((int64_t)width * height));
    timeline_finish();
    REAL(glReadPixels)(x, y, width, height, format, type, pixels);
}

static void flush(void)
{
    timeline_flush();
    REAL(glFlush)();
}

static void finish(void)
{
    timeline_finish();
    fake_queries_note_finish();
    REAL(glFinish)();
}

/* Every fence is taken to be the latest. */
static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout_ns)
{
    timeline_finish();
    return REAL(glClientWaitSync)(fence, flags, timeout_ns);
}

/* Every buffer is taken to be in use. */
static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access)
{
    timeline_finish();
    return REAL(glMapBufferRange)(target, offset, length, access);
}

static EGLBoolean swap_buffers(EGLDisplay display, EGLSurface surface)
{
    timeline_finish();
    fake_clock_work(COST_SWAP_NS);
    lacks_buffer = true;
    return REAL(eglSwapBuffers)(display, surface);
}

static void buffer_data(GLenum target, GLsizeiptr size, const void *bytes, GLenum usage)
{
    fake_clock_work(cost_of_upload_ns(bytes ? size : 0));
    REAL(glBufferData)(target, size, bytes, usage);
}

static void compile_shader(GLuint shader)
{
    fake_clock_work(COST_COMPILE_NS);
    REAL(glCompileShader)(shader);
}

static void link_program(GLuint program)
{
    fake_clock_work(COST_COMPILE_NS);
    REAL(glLinkProgram)(program);
}

const struct fake_entry fake_work_entries[] = {
    {"eglSwapBuffers", (fake_function)swap_buffers},
    {"glBegin", (fake_function)begin},
    {"glBufferData", (fake_function)buffer_data},
    {"glClear", (fake_function)clear},
    {"glClientWaitSync", (fake_function)wait_for_fence},
    {"glCompileShader", (fake_function)compile_shader},
    {"glEnd", end},
    {"glFinish", finish},
    {"glFlush", flush},
    {"glLinkProgram", (fake_function)link_program},
    {"glMapBufferRange", (fake_function)map_buffer},
    {"glReadPixels", (fake_function)read_pixels},
    {NULL},
};
