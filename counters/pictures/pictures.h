/*
 * One context's pictures: in a few draw frames, of the frame, of where its heavy draws land, and of
 * the other targets that they go to. Every function accepts NULL, and then wants nothing.
 *
 * Those that take a picture do so outside any span, and leave no trace in the host's state.
 */
#pragma once

#include <stdatomic.h>

#include "counters/gl/programs.h"
#include "util/util.h"

/* How many contexts are in a frame with pictures. The hooks watch targets only while any is. */
extern atomic_int gf_picture_frames;

/* NULL unless they are asked for and can be had. */
struct gf_pictures *gf_pictures_create(const struct gf_device *device, uint32_t context);
void gf_pictures_destroy(struct gf_pictures *pictures);

/* Around each draw frame. The second logs what was taken, without any GL call. */
void gf_pictures_begin_frame(struct gf_pictures *pictures, int64_t frame, bool is_captured);
void gf_pictures_end_frame(struct gf_pictures *pictures);

/* For each call of a draw frame. `usual_ns` is 0 until it has been measured. */
void gf_pictures_note_call(struct gf_pictures *pictures, const struct gf_call *call, uint64_t key,
                           uint64_t program, int64_t usual_ns);
void gf_pictures_note_pass(struct gf_pictures *pictures, int64_t pass, GLuint framebuffer);

bool gf_pictures_want_footprint(const struct gf_pictures *pictures, const struct gf_call *call,
                                uint64_t key);
void gf_pictures_take_footprint(struct gf_pictures *pictures, const struct gf_call *call,
                                const struct gf_programs *programs, uint32_t id);

enum gf_picture_moment {
    GF_LEAVING_TARGET, /* the bound framebuffer is about to be unbound, altered or invalidated */
    GF_ENDING_FRAME,
    GF_SWAPPING,
};

bool gf_pictures_want_target(const struct gf_pictures *pictures, enum gf_picture_moment moment);
void gf_pictures_take_target(struct gf_pictures *pictures, enum gf_picture_moment moment);
