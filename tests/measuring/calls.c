/*
 * One valid call of each kind. A draw has 6 vertices and, if it can say so, 2 instances; a
 * multi-draw has two such parts.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/bench/textures.h"
#include "tests/measuring/player.h"

#define T GL_TRIANGLES
#define U16 GL_UNSIGNED_SHORT
#define EGL_TARGET context->egl.display, context->egl.surface

static const GLint zeros[4];
static const GLsizei counts[] = {6, 6};
static const void *const offsets[2];
static const GLfloat black[4];
static GLuint texture, other_texture;
static GLuint list_name = 1;
static GLubyte pixels[16 * 16 * 4];

// clang-format off
#define CALLS(X) \
    X(nothing, glDrawArrays, T, 0, 6) \
    X(nothing, glDrawArraysInstanced, T, 0, 6, 2) \
    X(nothing, glDrawArraysInstancedBaseInstance, T, 0, 6, 2, 0) \
    X(nothing, glMultiDrawArrays, T, zeros, counts, 2) \
    X(buffers, glDrawElements, T, 6, U16, NULL) \
    X(buffers, glDrawElementsBaseVertex, T, 6, U16, NULL, 0) \
    X(buffers, glDrawElementsInstanced, T, 6, U16, NULL, 2) \
    X(buffers, glDrawElementsInstancedBaseInstance, T, 6, U16, NULL, 2, 0) \
    X(buffers, glDrawElementsInstancedBaseVertex, T, 6, U16, NULL, 2, 0) \
    X(buffers, glDrawElementsInstancedBaseVertexBaseInstance, T, 6, U16, NULL, 2, 0, 0) \
    X(buffers, glDrawRangeElements, T, 0, 5, 6, U16, NULL) \
    X(buffers, glDrawRangeElementsBaseVertex, T, 0, 5, 6, U16, NULL, 0) \
    X(buffers, glMultiDrawElements, T, counts, U16, offsets, 2) \
    X(buffers, glMultiDrawElementsBaseVertex, T, counts, U16, offsets, 2, zeros) \
    X(buffers, glDrawArraysIndirect, T, NULL) \
    X(buffers, glDrawElementsIndirect, T, U16, NULL) \
    X(buffers, glMultiDrawArraysIndirect, T, NULL, 2, 0) \
    X(buffers, glMultiDrawElementsIndirect, T, U16, NULL, 2, 0) \
    X(buffers, glMultiDrawArraysIndirectCount, T, NULL, 4, 2, 0) \
    X(buffers, glMultiDrawElementsIndirectCount, T, U16, NULL, 4, 2, 0) \
    X(nothing, glDrawTransformFeedback, T, 0) \
    X(nothing, glDrawTransformFeedbackInstanced, T, 0, 2) \
    X(nothing, glDrawTransformFeedbackStream, T, 0, 0) \
    X(nothing, glDrawTransformFeedbackStreamInstanced, T, 0, 0, 2) \
    X(nothing, glDrawPixels, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, pixels) \
    X(nothing, glCallList, list_name) \
    X(nothing, glCallLists, 1, GL_UNSIGNED_INT, &list_name) \
    X(triangle, glEnd) \
    X(nothing, glDispatchCompute, 4, 2, 1) \
    X(buffers, glDispatchComputeIndirect, 0) \
    X(nothing, glClear, GL_COLOR_BUFFER_BIT) \
    X(nothing, glClearBufferfv, GL_COLOR, 0, black) \
    X(nothing, glClearBufferiv, GL_STENCIL, 0, zeros) \
    X(nothing, glClearBufferfi, GL_DEPTH_STENCIL, 0, 1, 0) \
    X(nothing, glClearNamedFramebufferfv, 0, GL_COLOR, 0, black) \
    X(textures, glClearTexImage, texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL) \
    X(nothing, glBlitFramebuffer, 0, 0, 8, 8, 8, 8, 16, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST) \
    X(nothing, glBlitNamedFramebuffer, 0, 0, 0, 0, 8, 8, 8, 8, 16, 16, GL_COLOR_BUFFER_BIT, \
      GL_NEAREST) \
    X(textures, glCopyTexImage2D, GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, 16, 16, 0) \
    X(textures, glCopyTexSubImage2D, GL_TEXTURE_2D, 0, 0, 0, 0, 0, 16, 16) \
    X(textures, glCopyImageSubData, texture, GL_TEXTURE_2D, 0, 0, 0, 0, \
      other_texture, GL_TEXTURE_2D, 0, 0, 0, 0, 16, 16, 1) \
    X(textures, glGenerateMipmap, GL_TEXTURE_2D) \
    X(textures, glGenerateTextureMipmap, texture) \
    X(nothing, glReadPixels, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, pixels) \
    X(textures, glGetTexImage, GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels) \
    X(nothing, glFinish) \
    X(nothing, glFlush) \
    X(nothing, glPopDebugGroup) \
    X(nothing, glBeginTransformFeedback, T) \
    X(nothing, glEndTransformFeedback) \
    X(nothing, eglSwapBuffers, EGL_TARGET) \
    X(nothing, eglSwapBuffersWithDamageEXT, EGL_TARGET, NULL, 0) \
    X(nothing, eglSwapBuffersWithDamageKHR, EGL_TARGET, NULL, 0)
// clang-format on

static void prepare_nothing(void)
{
}

static void prepare_buffers(void)
{
    static const GLushort indices[] = {0, 1, 2, 2, 1, 3};
    /* Reads as a dispatch, as two draws of either kind, and from its second word as their count. */
    static const GLuint commands[] = {6, 2, 0, 0, 0, 6, 2, 0, 0, 0};
    static GLuint buffer;

    if (buffer)
        return;
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices);
    buffer = bind_new_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(commands), commands);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffer);
    if (epoxy_has_gl_extension("GL_ARB_indirect_parameters"))
        glBindBuffer(GL_PARAMETER_BUFFER, buffer);
}

static void prepare_textures(void)
{
    static const struct texture kind = {GL_TEXTURE_2D, GL_RGBA8, 16, 16, .mipmapped = true};

    if (texture)
        return;
    other_texture = texture_create(&kind);
    texture = texture_create(&kind);
}

static void prepare_triangle(void)
{
    glBegin(T);
    glVertex2f(-1, -1);
    glVertex2f(1, -1);
    glVertex2f(-1, 1);
}

#define DEFINE_CALLER(needs, name, ...)                                                            \
    static void call_##name(void (*function)(void))                                                \
    {                                                                                              \
        prepare_##needs();                                                                         \
        ((__typeof__(epoxy_##name))function)(__VA_ARGS__);                                         \
    }
CALLS(DEFINE_CALLER)

#define LIST_CALLER(needs, name, ...) {#name, call_##name},
static const struct {
    const char *name;
    void (*call)(void (*function)(void));
} callers[] = {CALLS(LIST_CALLER){NULL}};

static bool is_alias(const char *name, const char *of)
{
    if (strncmp(name, of, strlen(of)) != 0)
        return false;
    const char *suffix = name + strlen(of);

    return suffix[strspn(suffix, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '\0';
}

void call_by_name(struct step *step)
{
    for (size_t i = 0; callers[i].name; i++) {
        if (is_alias(step->text, callers[i].name)) {
            void (*function)(void) = eglGetProcAddress(step->text);

            TEST_REQUIRE(function);
            callers[i].call(function);
            return;
        }
    }
    test_fail("no such call: %s", step->text);
}
