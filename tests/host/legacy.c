/* Hosts that use the fixed-function pipeline, immediate mode and display lists. */
#include <stdio.h>
#include <string.h>

#include "tests/host/scene.h"
#include "tests/host/snapshot.h"

enum {
    VERTICES_LIST = 1,
    DRAW_LIST,
    BEGIN_LIST,
    END_LIST
};

static void fixed_function(void)
{
    scene_begin_fixed();
    scene_run(scene_draw);
}

static void compile_vertices(void)
{
    glNewList(VERTICES_LIST, GL_COMPILE);
    for (int i = 0; i < 3; i++) {
        glTexCoord2i(i % 2, i / 2);
        glVertex2i(i % 2, i / 2);
    }
    glEndList();
}

static void draw_immediately(void)
{
    glBegin(GL_TRIANGLES);
    glCallList(VERTICES_LIST);
    glEnd();
}

static void immediate_mode(void)
{
    scene_begin_fixed();
    compile_vertices();
    scene_run(draw_immediately);
}

static void draw_with_calls_inside(void)
{
    glBegin(GL_TRIANGLES);
    glCallList(VERTICES_LIST);
    glFinish();
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(0);
    glBegin(GL_POINTS);
    glEnd();
    glEnd();
    scene_show_errors();
    glBegin(GL_TEXTURE0);
    scene_draw();
}

static void misused_immediate_mode(void)
{
    scene_begin_fixed();
    compile_vertices();
    /* Epoxy finds a function at its first call, which it cannot do after glBegin. */
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(0);
    scene_run(draw_with_calls_inside);
}

static void draw_begun_in_list(void)
{
    glCallList(BEGIN_LIST);
    glCallList(VERTICES_LIST);
    glCallList(END_LIST);
}

static void begin_and_end_in_lists(void)
{
    scene_begin_fixed();
    compile_vertices();
    glNewList(BEGIN_LIST, GL_COMPILE);
    glBegin(GL_TRIANGLES);
    glEndList();
    glNewList(END_LIST, GL_COMPILE);
    glEnd();
    glEndList();
    scene_run(draw_begun_in_list);
}

static void call_list(void)
{
    glCallList(DRAW_LIST);
}

/* The list moves the matrix, so calling it once too often shows. */
static void display_list(void)
{
    scene_begin_fixed();
    glNewList(DRAW_LIST, (GLenum)test_number(0, GL_COMPILE));
    glRotatef(10, 0, 0, 1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glEndList();
    scene_run(call_list);
}

static void swap_while_compiling(void)
{
    scene_begin_fixed();
    scene_draw();
    glNewList(DRAW_LIST, GL_COMPILE);
    glNewList(DRAW_LIST, GL_COMPILE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    test_swap(scene.context);
    glFinish();
    test_release(scene.context);
    test_make_current(scene.context);
    glEndList();
    scene_run(call_list);
}

static void failed_new_list(void)
{
    scene_begin_fixed();
    glNewList(0, GL_COMPILE);
    glNewList(DRAW_LIST, GL_TEXTURE0);
    scene_run(scene_draw);
}

static void draw_after_listed_state(void)
{
    glCallList(DRAW_LIST);
    scene_draw();
    glPopAttrib();
    scene_draw();
}

/* State changes behind the back of anything that watches calls. */
static void state_in_list(void)
{
    scene_begin();
    GLuint texture = test_noise_texture(128, 512, 2);
    GLuint program = test_program(NULL, "uniform sampler2D image;"
                                        "void main() { color = texture(image, uv.yx); }");

    glUseProgram(scene.program);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glNewList(DRAW_LIST, GL_COMPILE);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE2);
    glBlendFunc(GL_ONE, GL_ONE);
    glEndList();
    scene_run(draw_after_listed_state);
}

static void draw_in_render_modes(void)
{
    static GLfloat feedback[256];
    static GLuint hits[16];

    glFeedbackBuffer(256, GL_2D, feedback);
    glRenderMode(GL_FEEDBACK);
    scene_draw();
    printf("feedback %d\n", glRenderMode(GL_RENDER));
    glSelectBuffer(16, hits);
    glRenderMode(GL_SELECT);
    scene_draw();
    printf("hits %d\n", glRenderMode(GL_RENDER));
}

static void feedback_and_selection(void)
{
    scene_begin_fixed();
    scene_run(draw_in_render_modes);
}

static void draw_rasters(void)
{
    static const GLubyte bits[64] = {0x55, 0xaa, 0xff, 0x0f, 0xf0, 0x33, 0xcc, 0x81};

    WATCH(glBitmap(8, 2, 0, 0, 4, 1, bits));
    WATCH(glDrawPixels(4, 4, GL_RGBA, GL_UNSIGNED_BYTE, bits));
    WATCH(glCopyPixels(0, 0, 8, 8, GL_COLOR));
    WATCH(glRectf(-1, -1, 0, 0));
}

static void raster_operations(void)
{
    scene_begin_fixed();
    scene_run(draw_rasters);
}

static void assembly_program(void)
{
    static const char source[] =
        "!!ARBfp1.0\nTEX result.color, fragment.texcoord[0], texture[0], 2D;\nEND";

    scene_begin_fixed();
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, 1);
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB,
                       (GLsizei)strlen(source), source);
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    scene_run(scene_draw);
}

static void two_sided_stencil(void)
{
    scene_begin_fixed();
    glFrontFace(GL_CW);
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    glActiveStencilFaceEXT(GL_BACK);
    glStencilOp(GL_DECR_WRAP, GL_DECR_WRAP, GL_DECR_WRAP);
    glActiveStencilFaceEXT((GLenum)test_number(0, GL_FRONT));
    scene_run(scene_draw);
}

static void draw_and_show_front_stencil(void)
{
    GLint operation = 0;

    glActiveStencilFaceEXT(GL_BACK);
    scene_draw();
    glActiveStencilFaceEXT(GL_FRONT);
    glGetIntegerv(GL_STENCIL_FAIL, &operation);
    printf("front %x\n", operation);
}

/* With the test one-sided, questions are still answered for the active face. */
static void back_stencil_face_is_active(void)
{
    scene_begin_fixed();
    scene_run(draw_and_show_front_stencil);
}

static void pixel_transfer(void)
{
    scene_begin_fixed();
    glPixelTransferf(GL_RED_SCALE, 0.5F);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5F);
    scene_run(scene_draw);
}

TEST_MAIN(TEST_SCENARIO(fixed_function), TEST_SCENARIO(immediate_mode),
          TEST_SCENARIO(misused_immediate_mode), TEST_SCENARIO(begin_and_end_in_lists),
          TEST_SCENARIO(display_list), TEST_SCENARIO(swap_while_compiling),
          TEST_SCENARIO(failed_new_list), TEST_SCENARIO(state_in_list),
          TEST_SCENARIO(feedback_and_selection), TEST_SCENARIO(raster_operations),
          TEST_SCENARIO(assembly_program), TEST_SCENARIO(two_sided_stencil),
          TEST_SCENARIO(back_stencil_face_is_active), TEST_SCENARIO(pixel_transfer))
