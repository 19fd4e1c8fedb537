#include "counters/experiment/invisible.h"

static const GLenum stencil_faces[2] = {GL_FRONT, GL_BACK};
static const GLenum stencil_op_names[2][3] = {
    {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS},
    {GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS},
};
static const GLenum blend_factor_names[4] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                             GL_BLEND_DST_ALPHA};
static const GLenum blend_equation_names[2] = {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

static void stop_depth_and_stencil_writes(struct gf_invisible *saved)
{
    const struct gf_gl *gl = saved->gl;
    saved->depth_writes = gf_gl_integer(gl, GL_DEPTH_WRITEMASK);
    gl->DepthMask(GL_FALSE);
    /* Not the write mask: glGet cannot return every mask exactly. */
    for (int face = 0; face < 2; face++) {
        for (int op = 0; op < 3; op++)
            saved->stencil_ops[face][op] = gf_gl_integer(gl, stencil_op_names[face][op]);
    }
    gl->StencilOpSeparate(GL_FRONT_AND_BACK, GL_KEEP, GL_KEEP, GL_KEEP);
}

static void restore_depth_and_stencil_writes(const struct gf_invisible *saved)
{
    saved->gl->DepthMask(saved->depth_writes);
    for (int face = 0; face < 2; face++) {
        const GLint *ops = saved->stencil_ops[face];
        saved->gl->StencilOpSeparate(stencil_faces[face], ops[0], ops[1], ops[2]);
    }
}

/* The plain calls would set every viewport's scissor, not just the first. */
static void set_scissor(const struct gf_gl *gl, bool enabled, const GLint box[4])
{
    if (gl->has[GF_GL_VIEWPORT_ARRAY] && gl->has[GF_GL_INDEXED_ENABLE]) {
        (enabled ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
        gl->ScissorIndexed(0, box[0], box[1], box[2], box[3]);
    } else {
        gf_gl_set_enabled(gl, GL_SCISSOR_TEST, enabled);
        gl->Scissor(box[0], box[1], box[2], box[3]);
    }
}

static void save_scissor(struct gf_invisible *saved)
{
    GLint area[4];
    saved->scissor_enabled = saved->gl->IsEnabled(GL_SCISSOR_TEST);
    saved->gl->GetIntegerv(GL_SCISSOR_BOX, saved->scissor);
    saved->gl->GetIntegerv(saved->scissor_enabled ? GL_SCISSOR_BOX : GL_VIEWPORT, area);
    saved->narrow_x = (GLint)((int64_t)area[0] + area[2] / 2);
    saved->narrow_y = (GLint)((int64_t)area[1] + area[3] / 2);
}

void gf_invisible_narrow(const struct gf_invisible *invisible)
{
    set_scissor(invisible->gl, true, (GLint[]){invisible->narrow_x, invisible->narrow_y, 1, 1});
}

void gf_invisible_widen(const struct gf_invisible *invisible)
{
    set_scissor(invisible->gl, invisible->scissor_enabled, invisible->scissor);
}

static GLint blend_integer(const struct gf_gl *gl, GLenum name, int buffer)
{
    GLint value = 0;
    if (gl->has[GF_GL_INDEXED_BLEND] && gl->has[GF_GL_VERSION_3])
        gl->GetIntegeri_v(name, buffer, &value);
    else
        gl->GetIntegerv(name, &value);
    return value;
}

static struct gf_blend_state read_blend(const struct gf_gl *gl, int buffer)
{
    struct gf_blend_state blend = {
        .enabled = gl->has[GF_GL_INDEXED_ENABLE] ? gl->IsEnabledi(GL_BLEND, buffer)
                                                 : gl->IsEnabled(GL_BLEND),
    };
    for (int i = 0; i < 4; i++)
        blend.factors[i] = blend_integer(gl, blend_factor_names[i], buffer);
    for (int i = 0; i < 2; i++)
        blend.equations[i] = blend_integer(gl, blend_equation_names[i], buffer);
    return blend;
}

static void set_all_blends(const struct gf_gl *gl, const struct gf_blend_state *blend)
{
    const GLint *factors = blend->factors;
    gf_gl_set_enabled(gl, GL_BLEND, blend->enabled);
    gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    gl->BlendEquationSeparate(blend->equations[0], blend->equations[1]);
}

static void restore_blends(const struct gf_invisible *saved)
{
    const struct gf_gl *gl = saved->gl;
    const struct gf_blend_state *first = &saved->blends[0];
    set_all_blends(gl, first);
    for (int i = 1; i < saved->blend_count; i++) {
        const struct gf_blend_state *blend = &saved->blends[i];
        const GLint *factors = blend->factors;
        if (blend->enabled != first->enabled)
            (blend->enabled ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
        if (memcmp(factors, first->factors, sizeof(first->factors)) != 0)
            gl->BlendFuncSeparatei(i, factors[0], factors[1], factors[2], factors[3]);
        if (memcmp(blend->equations, first->equations, sizeof(first->equations)) != 0)
            gl->BlendEquationSeparatei(i, blend->equations[0], blend->equations[1]);
    }
}

/* Advanced equations cannot be put back with glBlendEquationSeparate. */
static bool is_basic_equation(GLenum equation)
{
    return equation == GL_FUNC_ADD || equation == GL_FUNC_SUBTRACT ||
           equation == GL_FUNC_REVERSE_SUBTRACT || equation == GL_MIN || equation == GL_MAX;
}

/* Turns a capability off, where the context has it, and returns whether it was on. */
static bool suspend(const struct gf_gl *gl, GLenum capability, bool exists)
{
    bool was_on = exists && gl->IsEnabled(capability);
    if (was_on)
        gl->Disable(capability);
    return was_on;
}

/* A compatibility profile reports the colour clamped, but a float target uses it as it was set. */
static void read_blend_colour(const struct gf_gl *gl, GLfloat colour[4])
{
    bool clamps = gl->has_fixed_function && gl->has[GF_GL_CLAMP_CONTROL];
    GLenum clamping = clamps ? gf_gl_integer(gl, GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE;
    if (clamping)
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    gl->GetFloatv(GL_BLEND_COLOR, colour);
    if (clamping)
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, clamping);
}

/*
 * Blends nothing of the source with all of the target. The zero is a constant colour because a
 * driver that saw GL_ZERO would not run the shader.
 */
static const char *blend_in_place(struct gf_invisible *saved)
{
    static const struct gf_blend_state keep_target = {
        .enabled = true,
        .factors = {GL_CONSTANT_COLOR, GL_ONE, GL_CONSTANT_COLOR, GL_ONE},
        .equations = {GL_FUNC_ADD, GL_FUNC_ADD},
    };
    const struct gf_gl *gl = saved->gl;
    for (int i = 0; i < saved->blend_count; i++) {
        saved->blends[i] = read_blend(gl, i);
        if (!is_basic_equation(saved->blends[i].equations[0]))
            return "it uses an advanced blend equation";
    }
    saved->in_place = true;
    read_blend_colour(gl, saved->blend_colour);
    saved->dither = suspend(gl, GL_DITHER, true);
    saved->logic_op = suspend(gl, GL_COLOR_LOGIC_OP, !gl->is_es);
    saved->srgb = suspend(gl, GL_FRAMEBUFFER_SRGB, gl->has[GF_GL_SRGB_CONTROL]);
    gl->BlendColor(0, 0, 0, 0);
    set_all_blends(gl, &keep_target);
    return NULL;
}

static void restore_blending(const struct gf_invisible *saved)
{
    const struct gf_gl *gl = saved->gl;
    const GLfloat *colour = saved->blend_colour;
    restore_blends(saved);
    gl->BlendColor(colour[0], colour[1], colour[2], colour[3]);
    if (saved->dither)
        gl->Enable(GL_DITHER);
    if (saved->logic_op)
        gl->Enable(GL_COLOR_LOGIC_OP);
    if (saved->srgb)
        gl->Enable(GL_FRAMEBUFFER_SRGB);
}

/* Zero times infinity is NaN, integers do not blend, and wide or sRGB values may be rounded. */
static bool survives_blending(const struct gf_gl *gl, const struct gf_colour_buffer *buffer)
{
    return buffer->attachment == GL_NONE ||
           (buffer->component_type == GL_UNSIGNED_NORMALIZED && buffer->bits[0] <= 10 &&
            (!buffer->srgb || gl->has[GF_GL_SRGB_CONTROL]));
}

const char *gf_invisible_begin(struct gf_invisible *invisible, const struct gf_device *device)
{
    const struct gf_gl *gl = device->gl;
    *invisible = (struct gf_invisible){.gl = gl, .blend_count = gf_target_draw_buffer_count(gl)};

    struct gf_colour_buffer buffers[GF_MAX_DRAW_BUFFERS];
    bool can_stay = !device->host->hidden_blending;
    for (int i = 0; i < invisible->blend_count; i++) {
        buffers[i] = gf_target_colour_buffer(gl, i);
        can_stay &= survives_blending(gl, &buffers[i]);
    }
    /* The failures so far are questions that the context did not know. */
    gf_gl_failed(gl);

    save_scissor(invisible);
    stop_depth_and_stencil_writes(invisible);
    const char *problem =
        can_stay ? blend_in_place(invisible)
                 : gf_scratch_init(&invisible->scratch, device, buffers, invisible->blend_count);
    return !problem && gf_gl_failed(gl) ? "the driver cannot hide a repeated draw" : problem;
}

void gf_invisible_end(struct gf_invisible *invisible)
{
    if (invisible->in_place)
        restore_blending(invisible);
    gf_scratch_finish(&invisible->scratch);
    restore_depth_and_stencil_writes(invisible);
    gf_invisible_widen(invisible);
}
