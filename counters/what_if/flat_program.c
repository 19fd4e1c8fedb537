#include "counters/what_if/flat_program.h"

#include <pthread.h>

#include "counters/gl/programs.h"
#include "util/map.h"

#define MAX_KEPT_BYTES (32 << 20)
#define COLOUR "vec4(0.8, 0.3, 0.8, 1.0)"

struct source {
    GLenum stage;
    char *text; /* lasting; NULL for a fragment shader */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gf_map sources = GF_MAP_OF(struct source);
static size_t kept_bytes;

void gf_flat_program_keep_source(uint64_t hash, size_t place, GLenum stage, const char *text)
{
    /* Going back to a program resets its choice of subroutines, so it is never left. */
    stage = strstr(text, "subroutine") ? GL_ACTIVE_SUBROUTINES : stage;
    pthread_mutex_lock(&lock);
    struct source *source = kept_bytes < MAX_KEPT_BYTES || place
                                ? gf_map_insert(&sources, gf_hash_number(hash, place))
                                : NULL;
    if (source && !source->stage) {
        *source = (struct source){stage, stage == GL_FRAGMENT_SHADER ? NULL : strdup(text)};
        kept_bytes += source->text ? strlen(text) : sizeof(*source);
    }
    pthread_mutex_unlock(&lock);
}

static struct source source_at(uint64_t hash, size_t place)
{
    pthread_mutex_lock(&lock);
    const struct source *kept = gf_map_find(&sources, gf_hash_number(hash, place));
    struct source source = kept ? *kept : (struct source){0};
    pthread_mutex_unlock(&lock);
    return source;
}

static void attach(const struct gf_gl *gl, GLuint program, GLenum stage, const char *text)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

/* GLES links only shaders of one version. */
static void attach_flat(const struct gf_gl *gl, GLuint program, const char *vertex_text)
{
    const char *directive = vertex_text ? strstr(vertex_text, "#version") : NULL;
    long version = directive   ? strtol(directive + strlen("#version"), NULL, 10)
                   : gl->is_es ? 100
                               : 110;
    bool is_old = version < 130,
         says_es = !is_old && (gl->is_es || version / 100 == 3) && version < 330;
    char text[128];
    snprintf(text, sizeof(text), "#version %ld%s\n%s", version, says_es ? " es" : "",
             is_old ? "void main() { gl_FragColor = " COLOUR "; }"
                    : "out lowp vec4 colour; void main() { colour = " COLOUR "; }");
    attach(gl, program, GL_FRAGMENT_SHADER, text);
}

static void bind_attributes(const struct gf_gl *gl, GLuint original, GLuint flat)
{
    for (GLint i = gf_program_integer(gl, original, GL_ACTIVE_ATTRIBUTES); i-- > 0;) {
        struct gf_uniform attribute = {0};
        gl->GetActiveAttrib(original, i, sizeof(attribute.name), NULL, &attribute.size,
                            &attribute.type, attribute.name);
        GLint location = gl->GetAttribLocation(original, attribute.name);
        if (location >= 0 && strncmp(attribute.name, "gl_", strlen("gl_")) != 0)
            gl->BindAttribLocation(flat, location, attribute.name);
    }
}

const char *gf_flat_program_build(const struct gf_gl *gl, GLuint original, uint64_t hash,
                                  GLuint *flat)
{
    const char *vertex_text = NULL;
    struct source source;
    if (!source_at(hash, 0).stage)
        return "its program's source is not known, as for a binary";
    *flat = gl->CreateProgram();
    for (size_t place = 0; (source = source_at(hash, place)).stage; place++) {
        if (source.stage == GL_ACTIVE_SUBROUTINES)
            return "its program has subroutines";
        if (source.text)
            attach(gl, *flat, source.stage, source.text);
        vertex_text = source.stage == GL_VERTEX_SHADER ? source.text : vertex_text;
    }
    attach_flat(gl, *flat, vertex_text);
    bind_attributes(gl, original, *flat);
    gl->LinkProgram(*flat);
    return gf_program_integer(gl, *flat, GL_LINK_STATUS)
               ? NULL
               : "its program does not link with a flat shader";
}
