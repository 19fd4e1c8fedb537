#include "counters/pictures/footprint.h"

#include "counters/experiment/hazards.h"
#include "counters/pictures/reader.h"
#include "output/record.h"

#define MOST_BYTES (INT64_C(256) << 20)
/* What each fragment leaves of red. It is kept in alpha, so the host's blend colour is not needed.
 */
#define KEPT (191 / 255.0)
#define MOST_LAYERS 16

/* Of the first draw buffer. */
struct blending {
    GLint is_on, dithers, has_logic_op;
    GLint factors[4], equations[2], mask[4];
};

static struct blending read_blending(const struct gf_gl *gl)
{
    static const GLenum factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                     GL_BLEND_DST_ALPHA};
    struct blending blending = {
        gl->IsEnabled(GL_BLEND),
        gl->IsEnabled(GL_DITHER),
        !gl->is_es && gl->IsEnabled(GL_COLOR_LOGIC_OP),
        .equations = {gf_gl_integer(gl, GL_BLEND_EQUATION_RGB),
                      gf_gl_integer(gl, GL_BLEND_EQUATION_ALPHA)},
    };
    for (size_t i = 0; i < GF_COUNT(factors); i++)
        blending.factors[i] = gf_gl_integer(gl, factors[i]);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, blending.mask);
    return blending;
}

static void write_mask(const struct gf_gl *gl, const GLint mask[4])
{
    if (gl->has[GF_GL_INDEXED_ENABLE])
        gl->ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    else if (gl->has[GF_GL_OLD_INDEXED_ENABLE])
        gl->ColorMaskIndexedEXT(0, mask[0], mask[1], mask[2], mask[3]);
    else
        gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
}

/* The plain calls would set every draw buffer's. An advanced equation cannot be set apart. */
static void write_formula(const struct gf_gl *gl, const GLint factors[4], const GLint equations[2])
{
    if (gl->has[GF_GL_INDEXED_BLEND]) {
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
        gl->BlendEquationi(0, equations[0]);
        if (equations[0] != equations[1])
            gl->BlendEquationSeparatei(0, equations[0], equations[1]);
    } else {
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
        gl->BlendEquation(equations[0]);
        if (equations[0] != equations[1])
            gl->BlendEquationSeparate(equations[0], equations[1]);
    }
}

static void write_blending(const struct gf_gl *gl, const struct blending *blending)
{
    if (gl->has[GF_GL_INDEXED_ENABLE])
        (blending->is_on ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    else if (gl->has[GF_GL_OLD_INDEXED_ENABLE])
        (blending->is_on ? gl->EnableIndexedEXT : gl->DisableIndexedEXT)(GL_BLEND, 0);
    else
        gf_gl_set_enabled(gl, GL_BLEND, blending->is_on);
    gf_gl_set_enabled(gl, GL_DITHER, blending->dithers);
    if (!gl->is_es)
        gf_gl_set_enabled(gl, GL_COLOR_LOGIC_OP, blending->has_logic_op);
    write_formula(gl, blending->factors, blending->equations);
    write_mask(gl, blending->mask);
}

static void clear(const struct gf_gl *gl, const GLfloat colour[4])
{
    if (gl->has[GF_GL_VERSION_3]) {
        gl->ClearBufferfv(GL_COLOR, 0, colour);
        return;
    }
    GLfloat hosts[4];
    gl->GetFloatv(GL_COLOR_CLEAR_VALUE, hosts);
    gl->ClearColor(colour[0], colour[1], colour[2], colour[3]);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gl->ClearColor(hosts[0], hosts[1], hosts[2], hosts[3]);
}

/* Returns whether the host's draw writes any colour. */
static bool darken(const struct gf_scratch *scratch, const struct gf_call *call, uint8_t stamp)
{
    static const struct blending darkening = {
        true,
        .factors = {GL_ZERO, GL_DST_ALPHA, GL_ZERO, GL_ONE},
        .equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .mask = {true, true, true, true},
    };
    const struct gf_gl *gl = scratch->gl;
    struct blending hosts = read_blending(gl);
    write_blending(gl, &darkening);
    gf_scratch_scissor(scratch, scratch->area);
    clear(gl, (GLfloat[]){1, (GLfloat)stamp / UINT8_MAX, 0, KEPT});
    write_mask(gl, (GLint[4]){true});
    call->repeat(call->saved);
    write_blending(gl, &hosts);
    return hosts.mask[0] || hosts.mask[1] || hosts.mask[2] || hosts.mask[3];
}

struct tally {
    struct gf_thumbnail *thumbnail;
    struct gf_box area;
    uint8_t stamp; /* in green, where the clear was carried out */
    bool lacks_stamp;
    uint8_t greys[UINT8_MAX + 1]; /* by red */
    int64_t reds[UINT8_MAX + 1];
    int left, right, bottom, top;
};

/* Less than one layer is a pixel of which only some samples were covered. */
static double layers_of(int red, bool has_samples)
{
    double kept = (double)red / UINT8_MAX;
    double layers =
        kept > KEPT ? (1 - kept) / (1 - KEPT) : fmin(log(kept) / log(KEPT), MOST_LAYERS);
    return has_samples ? layers : round(layers);
}

static void tally_row(void *data, int y, uint8_t *rgba)
{
    struct tally *tally = data;
    size_t first = 0, end = tally->area.width;
    tally->lacks_stamp |= rgba[1] != tally->stamp;
    while (first < end && rgba[4 * first] == UINT8_MAX)
        first++;
    while (first < end && rgba[4 * (end - 1)] == UINT8_MAX)
        end--;
    if (first == end)
        return;
    for (uint8_t *red = rgba + 4 * first; red < rgba + 4 * end; red += 4) {
        tally->reds[*red]++;
        *red = tally->greys[*red];
    }
    int x = tally->area.x + (int)first, count = (int)(end - first);
    gf_thumbnail_add_row(tally->thumbnail, x, y, count, rgba + 4 * first);
    tally->left = GF_MIN(tally->left, x);
    tally->right = GF_MAX(tally->right, x + count);
    tally->bottom = GF_MIN(tally->bottom, y);
    tally->top = y + 1;
}

static const char *count(const struct gf_device *device, struct tally *tally, bool has_samples,
                         struct gf_footprint *footprint)
{
    double layers[UINT8_MAX + 1];
    for (int red = 0; red <= UINT8_MAX; red++) {
        layers[red] = layers_of(red, has_samples);
        tally->greys[red] = (uint8_t)fmin(round(layers[red] * GF_GREY_PER_LAYER), UINT8_MAX);
    }
    tally->left = tally->bottom = INT32_MAX;
    const char *problem = gf_reader_read(device, tally->area, tally_row, tally);
    if (problem || tally->lacks_stamp)
        return problem ? problem : "conditional rendering or rasterizer discard left it out";
    *footprint = (struct gf_footprint){
        {tally->left, tally->bottom, tally->right - tally->left, tally->top - tally->bottom}};
    for (int red = 0; red <= UINT8_MAX; red++) {
        footprint->pixels += (double)tally->reds[red] * fmin(layers[red], 1);
        footprint->fragments += (double)tally->reds[red] * layers[red];
    }
    return NULL;
}

/* GLES copies the depth of samples only to whole pixels, where a test for equality would fail. */
static bool is_better_without_samples(const struct gf_scratch *scratch)
{
    GLenum test = gf_gl_integer(scratch->gl, GL_DEPTH_FUNC);
    bool needs_equality = test == GL_EQUAL || test == GL_LEQUAL || test == GL_GEQUAL;
    return scratch->gl->is_es && scratch->tested_buffers &&
           !(needs_equality && scratch->tested_buffers & GL_DEPTH_BUFFER_BIT);
}

/* Makes a survey's plan that for one RGBA8 buffer over the whole target, which is drawn to once. */
static const char *create_scratch(struct gf_scratch *scratch, const struct gf_thumbnail *thumbnail)
{
    struct gf_box *area = &scratch->area;
    area->width = GF_MIN(area->width, thumbnail->full_width - area->x);
    area->height = GF_MIN(area->height, thumbnail->full_height - area->y);
    if (area->width <= 0 || area->height <= 0)
        return "its viewport and scissor leave no pixel";
    for (int slot = 0; slot < GF_MAX_DRAW_BUFFERS; slot++)
        scratch->formats[slot] = slot ? NULL : gf_format_find(GL_RGBA8);
    scratch->samples = is_better_without_samples(scratch) ? 0 : scratch->samples;
    scratch->pixel_bytes = (scratch->tested_buffers ? 8 : 4) * GF_MAX(scratch->samples, 1);
    scratch->changes_tests = false;
    if ((int64_t)(area->x + area->width) * (area->y + area->height) * scratch->pixel_bytes >
        MOST_BYTES)
        return "a scratch target would take too much memory";
    const char *problem = gf_scratch_plan(scratch, MOST_BYTES, 0, true);
    return problem ? problem : gf_scratch_create(scratch);
}

static const char *hazard_of(const struct gf_device *device, const struct gf_call *call,
                             const struct gf_programs *programs)
{
    const char *hazard = gf_hazard_of_call(call);
    if (!hazard)
        hazard = gf_hazard_of_state(device, programs);
    return !hazard && programs->whole.writes_memory ? "its shader may write memory" : hazard;
}

const char *gf_footprint_take(const struct gf_device *device, const struct gf_call *call,
                              const struct gf_programs *programs, struct gf_thumbnail *thumbnail,
                              struct gf_footprint *footprint)
{
    /* A new scratch may lie in the memory of the last. */
    static _Atomic uint8_t stamps;
    struct gf_scratch scratch = {0};
    const char *problem = hazard_of(device, call, programs);
    if (!problem)
        problem = gf_scratch_survey(&scratch, device);
    bool has_colour = scratch.formats[0];
    if (!problem)
        problem = create_scratch(&scratch, thumbnail);
    if (!problem) {
        struct tally tally = {thumbnail, scratch.area, stamps++ | 0x80};
        has_colour &= darken(&scratch, call, tally.stamp);
        problem = gf_gl_failed(device->gl) ? "the driver rejected the repeated draw"
                                           : count(device, &tally, scratch.samples, footprint);
    }
    gf_scratch_unbind(&scratch);
    gf_scratch_destroy(&scratch);
    footprint->unoccluded = scratch.hides_nothing;
    if (problem || footprint->pixels > 0)
        return problem;
    if (scratch.hides_nothing)
        return "it needs the depth or stencil of its target, which cannot be copied";
    return has_colour ? NULL : "it left no mark, as its shader may write no colour";
}
