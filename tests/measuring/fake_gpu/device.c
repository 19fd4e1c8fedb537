/* What the fake GPU is: its settings, its name, and multiview. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/measuring/fake_gpu/fake_gpu.h"

static GLint multiview_framebuffer;

long fake_setting(const char *name, long fallback)
{
    const char *text = getenv(name);

    return text ? strtol(text, NULL, 10) : fallback;
}

bool fake_setting_is(const char *name, const char *value)
{
    const char *text = getenv(name);

    return text && strcmp(text, value) == 0;
}

GLint fake_real_integer(GLenum name)
{
    GLint value = 0;

    REAL(glGetIntegerv)(name, &value);
    return value;
}

bool fake_target_has_views(void)
{
    return multiview_framebuffer &&
           fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING) == multiview_framebuffer;
}

static const GLubyte *get_string(GLenum what)
{
    static char extensions[16384];
    const GLubyte *text = REAL(glGetString)(what);

    if (!text || fake_setting_is("FAKE_GPU", "native"))
        return text;
    if (what == GL_RENDERER)
        return (const GLubyte *)(fake_setting_is("FAKE_GPU", "tiler") ? "Fake Mali GPU"
                                                                      : "Fake Intel GPU");
    if (what != GL_EXTENSIONS)
        return text;
    snprintf(extensions, sizeof(extensions), "GL_OVR_multiview %s", text);
    return (const GLubyte *)extensions;
}

static void attach_views(GLenum target, GLenum attachment, GLuint texture, GLint level,
                         GLint first_view, GLsizei views)
{
    multiview_framebuffer = views > 1 ? fake_real_integer(GL_DRAW_FRAMEBUFFER_BINDING) : 0;
    REAL(glFramebufferTextureLayer)(target, attachment, texture, level, first_view);
}

static void get_attachment(GLenum target, GLenum attachment, GLenum what, GLint *value)
{
    if (what == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
        *value = fake_target_has_views() ? 2 : 0;
    else
        REAL(glGetFramebufferAttachmentParameteriv)(target, attachment, what, value);
}

const struct fake_entry fake_device_entries[] = {
    {"glFramebufferTextureMultiviewOVR", (fake_function)attach_views},
    {"glGetFramebufferAttachmentParameteriv", (fake_function)get_attachment},
    {"glGetString", (fake_function)get_string},
    {NULL},
};
