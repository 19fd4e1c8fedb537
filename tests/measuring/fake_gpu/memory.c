/* With FAKE_GPU_MEMORY: the buffers and the target that a draw uses, and what renderbuffers cost.
 */
#include <stdio.h>

#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/costs.h"
#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "util/util.h"

#define MAX_NAMES 4096
#define HICCUP_NS (50 * GF_NS_PER_MS)

static int64_t renderbuffer_bytes[MAX_NAMES], held_bytes, most_held_bytes;

static int64_t storage_bytes(void)
{
    GLint name = 0, bytes = 0;

    REAL(glGetIntegeri_v)(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &name);
    if (REAL(glIsBuffer)(name))
        REAL(glGetNamedBufferParameteriv)(name, GL_BUFFER_SIZE, &bytes);
    return bytes;
}

static int64_t colour_bytes(void)
{
    GLenum what = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE;
    GLint bits = 8;

    if (fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        REAL(glGetFramebufferAttachmentParameteriv)
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, what, &bits);
    return 4 * bits / 8;
}

void fake_memory_describe(struct fake_draw *draw)
{
    GLint stride = 0;

    if (draw->vertices)
        REAL(glGetVertexAttribiv)(0, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &stride);
    draw->stride = stride;
    draw->storage_bytes = storage_bytes();
    draw->colour_bytes = colour_bytes();
    draw->hides_itself = REAL(glIsEnabled)(GL_DEPTH_TEST) && fake_real_integer(GL_DEPTH_WRITEMASK);
}

static void hold(GLuint name, int64_t bytes)
{
    held_bytes += bytes - renderbuffer_bytes[name % MAX_NAMES];
    renderbuffer_bytes[name % MAX_NAMES] = bytes;
    most_held_bytes = GF_MAX(most_held_bytes, held_bytes);
}

static void renderbuffer_storage(GLenum target, GLenum format, GLsizei width, GLsizei height)
{
    int64_t bytes = (int64_t)width * height * (format == GL_RGBA32F ? 16 : 4);

    if (fake_setting("FAKE_GPU_MEMORY", 0)) {
        hold(fake_real_integer(GL_RENDERBUFFER_BINDING), bytes);
        fake_clock_work(cost_of_allocation_ns(bytes));
    }
    REAL(glRenderbufferStorage)(target, format, width, height);
}

static void delete_renderbuffers(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        hold(names[i], 0);
    REAL(glDeleteRenderbuffers)(count, names);
}

static void copy_buffer(GLenum from, GLenum to, GLintptr from_at, GLintptr to_at, GLsizeiptr bytes)
{
    static int copies;

    if (++copies == 2 && fake_setting_is("FAKE_GPU_FAULT", "hiccup"))
        fake_clock_lose(HICCUP_NS);
    REAL(glCopyBufferSubData)(from, to, from_at, to_at, bytes);
}

__attribute__((destructor)) static void print_held_bytes(void)
{
    if (fake_setting_is("FAKE_GPU_MEMORY", "2"))
        printf("%lld %lld\n", (long long)most_held_bytes, (long long)held_bytes);
}

const struct fake_entry fake_memory_entries[] = {
    {"glCopyBufferSubData", (fake_function)copy_buffer},
    {"glDeleteRenderbuffers", (fake_function)delete_renderbuffers},
    {"glRenderbufferStorage", (fake_function)renderbuffer_storage},
    {NULL},
};
