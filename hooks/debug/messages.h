/* The message log of a host with no callback. The driver keeps none while the library has one. */
#pragma once

#include <epoxy/gl.h>

struct gf_debug_message {
    GLenum source;
    GLenum type;
    GLuint id;
    GLenum severity;
    GLsizei size; /* with the text's NUL */
    char *text;
};

/* Start from {.capacity = GL_MAX_DEBUG_LOGGED_MESSAGES's value}. */
struct gf_debug_messages {
    struct gf_debug_message *items; /* oldest first */
    GLint count;
    GLint capacity;
};

/* The arguments of glGetDebugMessageLog. */
struct gf_debug_request {
    GLuint count;
    GLsizei room_bytes;
    GLenum *sources;
    GLenum *types;
    GLuint *ids;
    GLenum *severities;
    GLsizei *lengths;
    GLchar *texts;
};

void gf_debug_messages_finish(struct gf_debug_messages *messages);

/* Copies the message, unless the log is full. Its text need not end in a NUL. */
void gf_debug_messages_add(struct gf_debug_messages *messages, struct gf_debug_message message);

/* Does what glGetDebugMessageLog does. */
GLuint gf_debug_messages_take(struct gf_debug_messages *messages, struct gf_debug_request request);
