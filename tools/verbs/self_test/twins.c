#include "tools/verbs/self_test/twins.h"

#include "tools/util/cli.h"
#include "tools/verbs/self_test/twin_data.h"

#define MASK_LOCATION 0
#define ALL_WORDS (GF_TWIN_LARGE_BYTES / 4 - 1)
#define CACHED_WORDS 1023
#define MULTI_DRAWS 100
#define WORK_GROUPS 8192
#define CELL_SIDE 128
#define HIDING_LAYERS 12

/* Shaders */

/* `mask` confines what word() and texel() pick, and is all that most twins change. */
static const char prelude[] =
    "precision highp float; precision highp int;\n"
    "layout(location = 0) uniform uint mask;\n"
    "uint scatter(uint n) {\n"
    "    n = (n ^ n >> 16) * 0x7feb352du; n = (n ^ n >> 15) * 0x846ca68bu; return n ^ n >> 16;\n"
    "}\n"
    "uint word(uint n) { return scatter(n) & mask; }\n"
    "ivec2 texel(uint n) { return ivec2(word(n) % SIDE, word(n) / SIDE % SIDE); }\n"
    "#define PIXEL (uint(gl_FragCoord.y) << 16 | uint(gl_FragCoord.x))\n"
    "#define CORNER vec2(0x32 >> gl_VertexID % 6 & 1, 0x2c >> gl_VertexID % 6 & 1)\n";

#define SAMPLER "uniform highp sampler2D image;"
#define STORAGE "layout(std430, binding = 0) readonly buffer Words { float words[]; };"
#define FRAGMENT(declarations, body) declarations "out vec4 color; void main() {" body "}"
#define COMPUTE(declarations, body)                                                                \
    "layout(local_size_x = 64) in;" STORAGE declarations                                           \
    "void main() { uint n = gl_GlobalInvocationID.x;" body "}"
/* Triangles too small to cover a pixel, whatever they read. */
#define SPECKS(declarations, value)                                                                \
    declarations "void main() { gl_Position = vec4((" value ").xy * 1e-9, 0, 1); }"
#define ATTRIBUTE(n) "layout(location = " #n ") in vec4 a" #n ";"
#define SUM_OF_TWO(read)                                                                           \
    "color = vec4(0); for (uint n = PIXEL * 2u; n < PIXEL * 2u + 2u; n++) color += 0.5 * " read ";"

static const char quad[] = "out vec2 uv;"
                           "void main() { uv = CORNER; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }";
static const char patch[] = "void main() { gl_Position = vec4(CORNER * 0.75 - 0.375, 0, 1); }";
static const char layers[] =
    "void main() { gl_Position = vec4(CORNER * 2.0 - 1.0, float(gl_VertexID / 6) / 16.0, 1); }";
/* A square of cells, `mask + 1` a side. Further cells start over. */
static const char cells[] = "void main() {"
                            "    uint n = uint(gl_VertexID / 6), side = mask + 1u;"
                            "    vec2 place = vec2(uvec2(n, n / side) & mask) + CORNER;"
                            "    gl_Position = vec4(place / float(side) * 2.0 - 1.0, 0, 1);"
                            "}";
static const char one_attribute[] = SPECKS(ATTRIBUTE(0), "a0");
static const char four_attributes[] =
    SPECKS(ATTRIBUTE(0) ATTRIBUTE(1) ATTRIBUTE(2) ATTRIBUTE(3), "a0 + a1 + a2 + a3");
static const char pulled[] =
    SPECKS(STORAGE, "vec2(words[word(uint(gl_VertexID))], words[word(~uint(gl_VertexID))])");
static const char waves[] = "void main() {"
                            "    vec2 p = vec2(gl_VertexID, 1);"
                            "    for (int i = 0; i < 16; i++) p = cos(p.yx * 2.3 + p);"
                            "    gl_Position = vec4(p * 1e-9, 0, 1);"
                            "}";

static const char plain[] = FRAGMENT("", "color = vec4(0.25);");
static const char four_colors[] =
    "layout(location = 0) out vec4 colors[4];"
    "void main() { colors[0] = colors[1] = colors[2] = colors[3] = vec4(0.25); }";
static const char fetch[] = FRAGMENT(SAMPLER, "color = texelFetch(image, texel(PIXEL), 0);");
static const char chain[] = FRAGMENT(SAMPLER, "uint n = PIXEL;"
                                              "for (int link = 0; link < 3; link++) {"
                                              "    color = texelFetch(image, texel(n), 0);"
                                              "    n = n * 3u + packUnorm4x8(color);"
                                              "}");
static const char minified[] =
    FRAGMENT(SAMPLER "in vec2 uv;", "color = texture(image, 3.7 * uv.yx);");
static const char sampled[] =
    FRAGMENT(SAMPLER, "color = texture(image, vec2(texel(PIXEL)) / float(SIDE));");
/* Each 2x2 block of pixels lands anywhere, and is stretched eight times there. */
static const char slanted[] = FRAGMENT(
    SAMPLER, "vec2 inner = vec2(PIXEL & 1u, PIXEL >> 16 & 1u) * vec2(1, 8);"
             "color = texture(image, (vec2(texel(PIXEL & ~0x10001u)) + inner) / float(SIDE));");
static const char storage_gather[] = FRAGMENT(STORAGE, SUM_OF_TWO("words[word(n)]"));
static const char buffer_fetch[] =
    FRAGMENT("uniform highp samplerBuffer words;", SUM_OF_TWO("texelFetch(words, int(word(n)))"));
static const char image_load[] = FRAGMENT("layout(rgba8) readonly uniform highp image2D image;",
                                          SUM_OF_TWO("imageLoad(image, texel(n))"));
static const char ripples[] = FRAGMENT("", "color = gl_FragCoord;"
                                           "for (int i = 0; i < 8; i++)"
                                           "    color = cos(color.yzwx * 2.3 + color);");
static const char lit_ripples[] =
    FRAGMENT(SAMPLER "in vec2 uv;", "color = texture(image, uv / 32.0);"
                                    "for (int i = 0; i < 8; i++)"
                                    "    color = cos(color.yzwx * 2.3 + color);");

#define RESULTS "layout(std430, binding = 1) writeonly buffer Results { float results[]; };"

static const char compute_gather[] = COMPUTE(RESULTS, "results[n] = words[word(n)];");
static const char compute_store[] =
    COMPUTE("layout(rgba8) writeonly uniform highp image2D image;",
            "imageStore(image, ivec2(n & 1023u, n >> 10), vec4(words[word(n)]));");
static const char compute_waves[] = COMPUTE(RESULTS, "float x = words[n & 63u];"
                                                     "for (int i = 0; i < 12; i++)"
                                                     "    x = cos(x * 2.3);"
                                                     "results[n] = x;");

/* Draws */

struct gf_twin {
    const char *name;
    void (*bind)(void);
    void (*draw)(void);
    const char *vertex, *fragment, *compute;
    GLuint mask; /* 0 means ALL_WORDS */
    bool from_binary;
};

/* Of the draw in hand. */
static bool is_twin;

static void bind_nothing(void)
{
}

static void bind_attributes(int count, int spacing, int stride)
{
    glBindVertexBuffer(0, gf_twin_large_buffer(), 0, stride);
    for (int i = 0; i < count; i++) {
        glVertexAttribFormat(i, 4, GL_FLOAT, GL_FALSE, i * spacing);
        glVertexAttribBinding(i, 0);
        glEnableVertexAttribArray(i);
    }
}

static void bind_mesh(void)
{
    bind_attributes(1, 0, GF_TWIN_MESH_STRIDE);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gf_twin_mesh_indices(is_twin));
}

static void bind_wide_vertices(void)
{
    bind_attributes(4, 208, is_twin ? 0 : 848);
}

static void bind_wide_instances(void)
{
    bind_attributes(4, 496, is_twin ? 0 : 2032);
    glVertexBindingDivisor(0, 1);
}

static void bind_table(void)
{
    glBindTexture(GL_TEXTURE_2D, gf_twin_large_texture());
}

static void bind_picture(void)
{
    glBindTexture(GL_TEXTURE_2D, is_twin ? gf_twin_small_texture() : gf_twin_large_texture());
}

static void bind_anisotropic(void)
{
    glBindTexture(GL_TEXTURE_2D, gf_twin_anisotropic_texture());
}

static void bind_storage(void)
{
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, gf_twin_large_buffer());
}

static void bind_buffer_texture(void)
{
    glBindTexture(GL_TEXTURE_BUFFER, gf_twin_large_buffer_texture());
}

static void bind_image(void)
{
    glBindImageTexture(0, gf_twin_large_texture(), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
}

static void bind_storage_and_results(void)
{
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, gf_twin_large_buffer(), 0,
                      GF_TWIN_LARGE_BYTES / 2);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, gf_twin_output_buffer());
}

static void bind_storage_and_image(void)
{
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, gf_twin_large_buffer(), 0,
                      GF_TWIN_LARGE_BYTES / 2);
    glBindImageTexture(0, gf_twin_output_image(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
}

static void draw_quad(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 6);
}

static void draw_vertices(void)
{
    glDrawArrays(GL_TRIANGLES, 0, GF_TWIN_MESH_INDICES);
}

static void draw_instances(void)
{
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 50000);
}

static void draw_mesh(void)
{
    glDrawElements(GL_TRIANGLES, GF_TWIN_MESH_INDICES, GL_UNSIGNED_INT, NULL);
}

static void draw_mesh_twice(void)
{
    glDrawElementsInstanced(GL_TRIANGLES, GF_TWIN_MESH_INDICES, GL_UNSIGNED_INT, NULL, 2);
}

static void draw_mesh_indirectly(void)
{
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gf_twin_mesh_command());
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
}

static void draw_mesh_in_parts(void)
{
    GLsizei counts[MULTI_DRAWS];
    const void *offsets[MULTI_DRAWS];

    for (size_t i = 0; i < MULTI_DRAWS; i++) {
        counts[i] = GF_TWIN_MESH_INDICES / MULTI_DRAWS;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        offsets[i] = (const void *)(i * counts[i] * sizeof(GLuint));
    }
    glMultiDrawElements(GL_TRIANGLES, counts, GL_UNSIGNED_INT, offsets, MULTI_DRAWS);
}

static void draw_front_to_back(void)
{
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 6 * HIDING_LAYERS);
    glDisable(GL_DEPTH_TEST);
}

static void dispatch(void)
{
    glDispatchCompute(WORK_GROUPS, 1, 1);
}

struct float_targets {
    int count, width, height;
    int cells_a_side; /* a power of two */
    GLuint framebuffers[2];
};

/*
 * The twin piles all the cells up, in targets with the area of one. They are one tile wide, since
 * cores that draw tiles side by side prefetch each other's pixels, and then wait for them.
 */
static void blend_cells(struct float_targets *targets)
{
    GLuint *framebuffer = &targets->framebuffers[is_twin];
    int side = is_twin ? 1 : targets->cells_a_side;
    int width = is_twin ? CELL_SIDE / 2 : side * CELL_SIDE;
    int height = is_twin ? CELL_SIDE * 2 : side * CELL_SIDE;
    GLint target = 0, window[4];

    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &target);
    if (!*framebuffer)
        *framebuffer = gf_twin_float_targets_create(
            targets->count, is_twin ? width : targets->width, is_twin ? height : targets->height);
    glGetIntegerv(GL_VIEWPORT, window);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glViewport(0, 0, width, height);
    glUniform1ui(MASK_LOCATION, side - 1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 6 * targets->cells_a_side * targets->cells_a_side);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(window[0], window[1], window[2], window[3]);
}

static void blend_wide(void)
{
    static struct float_targets targets = {1, 2048, 2048, 16};

    blend_cells(&targets);
}

static void blend_many(void)
{
    static struct float_targets targets = {GF_TWIN_MOST_TARGETS, 1024, 1024, 8};

    blend_cells(&targets);
}

static void blend_4k(void)
{
    static struct float_targets targets = {GF_TWIN_MOST_TARGETS, 3840, 2160, 8};

    blend_cells(&targets);
}

static const struct gf_twin twins[] = {
    {"mesh", bind_mesh, draw_mesh, one_attribute, plain},
    {"stride", bind_wide_vertices, draw_vertices, four_attributes, plain},
    {"instances", bind_wide_instances, draw_instances, four_attributes, plain},
    {"instanced-mesh", bind_mesh, draw_mesh_twice, one_attribute, plain},
    {"indirect", bind_mesh, draw_mesh_indirectly, one_attribute, plain},
    {"multi-draw", bind_mesh, draw_mesh_in_parts, one_attribute, plain},
    {"table", bind_table, draw_quad, quad, fetch},
    {"chain", bind_table, draw_quad, quad, chain},
    {"nomips", bind_picture, draw_quad, quad, minified},
    {"anisotropic", bind_anisotropic, draw_quad, patch, slanted},
    {"binary", bind_table, draw_quad, quad, sampled, .from_binary = true},
    {"self-hiding", bind_table, draw_front_to_back, layers, sampled},
    {"storage", bind_storage, draw_quad, quad, storage_gather},
    {"vertex-storage", bind_storage, draw_vertices, pulled, plain},
    {"texture-buffer", bind_buffer_texture, draw_quad, quad, buffer_fetch},
    {"image-load", bind_image, draw_quad, quad, image_load},
    {"compute", bind_storage_and_results, dispatch, .compute = compute_gather, ALL_WORDS / 2},
    {"image-store", bind_storage_and_image, dispatch, .compute = compute_store, ALL_WORDS / 2},
    {"wide-target", bind_nothing, blend_wide, cells, plain},
    {"many-targets", bind_nothing, blend_many, cells, four_colors},
    {"4k-targets", bind_nothing, blend_4k, cells, four_colors},
    /* These are bound by arithmetic. */
    {"fragment-math", bind_nothing, draw_quad, quad, ripples},
    {"textured-math", bind_table, draw_quad, quad, lit_ripples},
    {"vertex-math", bind_nothing, draw_vertices, waves, plain},
    {"compute-math", bind_storage_and_results, dispatch, .compute = compute_waves},
};

/* Playing */

static const char *glsl_version(void)
{
    return epoxy_is_desktop_gl() ? "430" : epoxy_gl_version() >= 32 ? "320 es" : "310 es";
}

static void attach(GLuint program, GLenum stage, const char *body)
{
    if (!body)
        return;
    char *source = gf_format("#version %s\n#define SIDE %du\n%s%s", glsl_version(),
                             gf_twin_large_side(), prelude, body);
    GLuint shader = glCreateShader(stage);

    glShaderSource(shader, 1, (const char *const *)&source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    free(source);
}

/* Mesa gives no binaries without its shader cache. The program is then left unlinked. */
static GLuint reload_as_binary(GLuint original)
{
    GLuint program = glCreateProgram();
    GLint size = 0;
    GLenum format = 0;

    glGetProgramiv(original, GL_PROGRAM_BINARY_LENGTH, &size);
    void *binary = gf_new(size + 1, 1);

    glGetProgramBinary(original, size, NULL, &format, binary);
    glProgramBinary(program, format, binary, size);
    glDeleteProgram(original);
    free(binary);
    return program;
}

struct objects {
    GLuint program, vertex_array;
    GLint is_linked, mask_location;
};

static void make_objects(const struct gf_twin *twin, struct objects *objects)
{
    GLuint program = glCreateProgram();

    attach(program, GL_VERTEX_SHADER, twin->vertex);
    attach(program, GL_FRAGMENT_SHADER, twin->fragment);
    attach(program, GL_COMPUTE_SHADER, twin->compute);
    glLinkProgram(program);
    objects->program = twin->from_binary ? reload_as_binary(program) : program;
    glGetProgramiv(objects->program, GL_LINK_STATUS, &objects->is_linked);
    if (objects->is_linked)
        objects->mask_location = glGetUniformLocation(objects->program, "mask");
    glGenVertexArrays(1, &objects->vertex_array);
}

const struct gf_twin *gf_twin_find(const char *name)
{
    return GF_FIND_NAMED(twins, GF_COUNT(twins), name);
}

bool gf_twin_draw(const struct gf_twin *twin, bool cached)
{
    static struct objects made[GF_COUNT(twins)];
    struct objects *objects = &made[twin - twins];
    GLuint mask = twin->mask ? twin->mask : ALL_WORDS;

    if (!objects->program)
        make_objects(twin, objects);
    if (!objects->is_linked)
        return false;
    is_twin = cached;
    glUseProgram(objects->program);
    glBindVertexArray(objects->vertex_array);
    glUniform1ui(objects->mask_location, cached ? CACHED_WORDS : mask);
    twin->bind();
    twin->draw();
    return true;
}
