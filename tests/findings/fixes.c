/* Scenes whose twin is what one change of `gpuframe what-if` stands for, and some traps for it. */
#include <unistd.h>

#include "tests/findings/twin.h"

#define PACE_NS (GF_NS_PER_S / 60)

static void upload(int side, const uint32_t *texels)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

SCENE(huge_texture)
{
    if (!frame)
        test_noise_texture(is_fixed ? 8 : 4096, is_fixed ? 8 : 4096, 1);
    begin_window();
    draw(picture, 1, 0);
}

SCENE(many_pixels)
{
    (void)frame;
    begin_window();
    glViewport(0, 0, SIDE >> is_fixed, SIDE >> is_fixed);
    draw(ripples, 1, 0);
    glViewport(0, 0, SIDE, SIDE);
}

SCENE(dear_shader)
{
    (void)frame;
    begin_window();
    draw(is_fixed ? flat : ripples, 0.8F, 0);
}

SCENE(blended_for_nothing)
{
    if (!frame) {
        test_noise_texture(64, 64, 1);
        (is_fixed ? glDisable : glEnable)(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }
    begin_window();
    for (int layer = 0; layer < 6; layer++)
        draw(picture, 1, 0);
}

SCENE(needless_draw)
{
    (void)frame;
    begin_window();
    draw(ripples, 0.6F, 0);
    if (!is_fixed)
        draw(ripples, 0.8F, 0);
}

SCENE(shown_upload)
{
    if (!frame)
        test_noise_texture(2048, 2048, 1);
    if (!is_fixed || !frame)
        upload(2048, noise);
    begin_window();
    draw(picture, 0.5F, 0);
}

SCENE(shown_mipmaps)
{
    if (!frame) {
        test_noise_texture(1024, 1024, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
    if (!is_fixed || !frame)
        glGenerateMipmap(GL_TEXTURE_2D);
    begin_window();
    draw(picture, 0.5F, 0);
}

/* The rest is the same in either twin. */

/* Its cost doubles in the course of the run. */
SCENE(drifting)
{
    if (!frame)
        test_noise_texture(64, 64, 1);
    begin_window();
    draw(ripples, 0.3F * sqrtf(1 + (float)frame / (float)frame_count), 0);
    draw(picture, 0.1F, 0);
}

/* The same, with a blended draw of no pixels. */
SCENE(drifting_with_speck)
{
    drifting(frame);
    glEnable(GL_BLEND);
    draw(flat, 0, 0);
    glDisable(GL_BLEND);
}

SCENE(limited_to_60_hz)
{
    static int64_t due_ns;
    due_ns = GF_MAX(due_ns + PACE_NS, gf_now_ns());
    usleep(GF_MAX(due_ns - gf_now_ns(), 0) / 1000);
    dear_shader(frame);
}

/* An upload that looks redundant: one texel changes now and then, or a draw spoils the texture. */
SCENE(rare_texel)
{
    if (!frame)
        test_noise_texture(64, 64, 1);
    noise[2080] = frame / 5 * 0x01030507U;
    upload(64, noise);
    begin_window();
    draw(picture, 1, 0);
}

SCENE(upload_after_draw)
{
    static GLuint texture, framebuffer;
    if (!frame)
        framebuffer = test_framebuffer(GL_RGBA8, SIDE, SIDE, 0, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    upload(SIDE, noise);
    begin(framebuffer, 0);
    draw(flat, (float)(9 - frame % 9) / 10, 0);
    begin_window();
    draw(picture, 1, 0);
}

/* What it draws off screen in one frame of five, it shows in all. */
SCENE(kept_target)
{
    static GLuint texture, framebuffer;
    if (!frame)
        framebuffer = test_framebuffer(GL_RGBA8, SIDE, SIDE, 0, &texture);
    if (frame % 5 == 0) {
        begin(framebuffer, GL_COLOR_BUFFER_BIT);
        draw(ripples, 0.3F, 0);
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    begin_window();
    draw(picture, 0.3F, 0);
}

const struct scene fixes[] = {
    ROW(huge_texture),        ROW(many_pixels),
    ROW(dear_shader),         ROW(blended_for_nothing),
    ROW(needless_draw),       ROW(shown_upload),
    ROW(shown_mipmaps),       ROW(drifting),
    ROW(drifting_with_speck), ROW(limited_to_60_hz),
    ROW(rare_texel),          ROW(upload_after_draw),
    ROW(kept_target),         {0},
};
