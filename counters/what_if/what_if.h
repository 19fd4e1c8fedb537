/*
 * Changes one context's frames, block by block, as GPUFRAME_WHAT_IF asks. Unchanged blocks do all
 * the same looking, so that its cost falls on both sides. The context must be current, except for
 * the first four functions.
 */
#pragma once

#include <stdatomic.h>

#include "counters/gl/programs.h"
#include "counters/gl/writes.h"

/* Whether any context has one, for hooks that are otherwise not needed. */
extern atomic_bool gf_has_what_if;

/* NULL if no change is asked for, or when out of memory. */
struct gf_what_if *gf_what_if_create(const struct gf_device *device, uint32_t context);
void gf_what_if_destroy(struct gf_what_if *what_if);

/* Fills in `what_if` and `block` from the frame that has ended, and goes on to the next. */
void gf_what_if_end_frame(struct gf_what_if *what_if, struct gf_frame_record *frame);
/* Nothing may be changed in this frame. */
void gf_what_if_interrupt(struct gf_what_if *what_if);

/* False for NULL. The rest is for a `what_if` that is not. */
bool gf_what_if_is_in_block(const struct gf_what_if *what_if);

/* Deletes the copies that no test needs now, or with `all` every one. */
void gf_what_if_tidy(struct gf_what_if *what_if, bool all);
/* The host is about to bind this name, which it may have picked without asking GL. */
void gf_what_if_yield_texture(struct gf_what_if *what_if, GLuint name);

/* The rest is only for blocks. */

/* Around a draw or op. Returns true if the call is to be left out. */
bool gf_what_if_before_call(struct gf_what_if *what_if, const struct gf_call *call,
                            const struct gf_programs *programs, uint32_t id);
void gf_what_if_after_call(struct gf_what_if *what_if);

/* Before an upload or a mipmap build: whether it is to be left out. */
bool gf_what_if_skips(struct gf_what_if *what_if, const struct gf_occurrence *occurrence);
/* After any call that may have written to a texture or a buffer. NULL if it is not known which. */
void gf_what_if_note_write(struct gf_what_if *what_if, const struct gf_occurrence *occurrence);

/* Before the host binds another target, or swaps. */
void gf_what_if_end_pass(struct gf_what_if *what_if);

/* Whether to call the next, before the call that ends the frame. */
bool gf_what_if_must_drain(const struct gf_what_if *what_if);
/* Waits for the GPU. The program has just slept for `asleep_ns`. */
void gf_what_if_drain(struct gf_what_if *what_if, int64_t asleep_ns);
