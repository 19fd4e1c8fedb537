/* Writes programs as .shader_test files, for shader-db's run and piglit's shader_runner. */
#include <sys/stat.h>

#include "tools/render/shaders/format.h"

#define BLANKS " \t"

struct language {
    int version; /* 330 for GLSL 3.30 */
    bool is_es;
    bool is_compatibility;
};

/* Moves past `word` and the blanks after it, if it is next. */
static bool take(const char **text, const char *word)
{
    if (strncmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    *text += strspn(*text, BLANKS);
    return true;
}

static const char *skip_comments(const char *text)
{
    for (;;) {
        text += strspn(text, BLANKS "\r\n\f\v");
        if (take(&text, "//")) {
            text += strcspn(text, "\r\n");
        } else if (take(&text, "/*")) {
            const char *end = strstr(text, "*/");
            text = end ? end + 2 : "";
        } else {
            return text;
        }
    }
}

static struct language language_of_source(const char *text, bool gles)
{
    text = skip_comments(text);
    if (!take(&text, "#") || !take(&text, "version"))
        return (struct language){gles ? 100 : 110, gles};
    char *end;
    long version = strtol(text, &end, 10);
    text = end + strspn(end, BLANKS);
    return (struct language){(int)GF_CLAMP(version, 100, 999), version == 100 || take(&text, "es"),
                             take(&text, "compatibility")};
}

/* The shaders of a desktop program may differ in version, and the latest counts. */
static struct language language_of(const struct gf_catalog_program *program)
{
    struct language whole = {0};
    for (size_t i = 0; i < program->source_count; i++) {
        struct language part = language_of_source(program->sources[i].text, program->gles);
        whole = (struct language){GF_MAX(whole.version, part.version), part.is_es,
                                  whole.is_compatibility || part.is_compatibility};
    }
    return whole;
}

/* shader-db wants the GLSL line first. piglit also needs a GL line to choose ES or a profile. */
static void print_requirements(FILE *out, const struct gf_catalog_program *program)
{
    struct language language = language_of(program);
    int version = language.version;
    fprintf(out, "[require]\nGLSL%s >= %d.%02d\n", language.is_es ? " ES" : "", version / 100,
            version % 100);
    if (language.is_es || language.is_compatibility) {
        int gl = version == 100 ? 200 : version == 150 ? 320 : version;
        fprintf(out, "GL %s >= %d.%d\n", language.is_es ? "ES" : "COMPAT", gl / 100, gl / 10 % 10);
    }
    if (program->separable)
        fprintf(out, "%sSSO ENABLED\n", language.is_es ? "" : "GL_ARB_separate_shader_objects\n");
    fputc('\n', out);
}

/* A line is indented if it would pass for a heading, or in shader-db for a requirement. */
static void print_source(FILE *out, const struct gf_stage_source *source)
{
    fprintf(out, "[%s shader]\n", gf_stages[source->stage].in_shader_test);
    for (const char *line = source->text; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (line[0] == '[' || strncmp(line, "GL_", 3) == 0)
            fputc(' ', out);
        fwrite(line, 1, length, out);
        line += length;
    }
    fputc('\n', out);
}

static void write_program(const struct gf_catalog_program *program, const char *directory)
{
    char *path = gf_format("%s/%016" PRIx64 ".shader_test", directory, program->hash);
    FILE *out = gf_output_open(path);
    print_requirements(out, program);
    for (size_t i = 0; i < program->source_count; i++)
        print_source(out, &program->sources[i]);
    gf_output_close(out, path);
    free(path);
}

/* With its parents. */
static void make_directory(const char *directory)
{
    for (const char *end = directory; *end;) {
        end = strchrnul(end + 1, '/');
        char *path = gf_need(strndup(directory, end - directory));
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            gf_fail("cannot make the directory %s: %s", path, strerror(errno));
        free(path);
    }
}

size_t gf_shaders_dump(const struct gf_catalog *catalog, const char *directory)
{
    size_t count = 0;
    for (size_t i = 0; i < catalog->program_count; i++) {
        if (!catalog->programs[i]->source_count)
            continue;
        if (!count++)
            make_directory(directory);
        write_program(catalog->programs[i], directory);
    }
    return count;
}
