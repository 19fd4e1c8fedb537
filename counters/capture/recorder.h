/*
 * Records one context's frames. The hooks tell it what the host does, with the context current
 * and no other thread in here. Each "before" is followed by its "after".
 */
#pragma once

#include "counters/backends/backend.h"
#include "counters/capture/watch.h"
#include "counters/pictures/pictures.h"

struct gf_recorder;

/* Costs little and logs nothing until the first draw or clear. NULL when out of memory. */
struct gf_recorder *gf_recorder_create(const struct gf_device *device, const char *winsys);

/* Logs what is left, without any GL call. */
void gf_recorder_destroy(struct gf_recorder *recorder);

/* Before that, if another thread has let through draws that cannot be counted. */
void gf_recorder_abandon_frame(struct gf_recorder *recorder);

uint32_t gf_recorder_context(const struct gf_recorder *recorder);
int64_t gf_recorder_frame(const struct gf_recorder *recorder);
/* NULL if there is none. */
struct gf_what_if *gf_recorder_what_if(const struct gf_recorder *recorder);

/* How many draws the hooks may now pass straight on, and report afterwards. */
int32_t gf_recorder_draws_to_skip(const struct gf_recorder *recorder);
/* `signature` is what the hooks have added to it since the last report. */
void gf_recorder_count_draws(struct gf_recorder *recorder, int64_t draws, uint32_t signature);

/* Returns true if a what-if leaves the call out. */
bool gf_recorder_before_call(struct gf_recorder *recorder, const struct gf_call *call);
void gf_recorder_after_call(struct gf_recorder *recorder, const struct gf_call *call);

/* The same, ahead of all else, for an upload or a mipmap build. If so, nothing follows. */
bool gf_recorder_skips(struct gf_recorder *recorder, const struct gf_occurrence *occurrence);

/* Around a finish, fence or flush; or, with GF_END_AUTO, a wait that marks no frame. */
void gf_recorder_before_sync(struct gf_recorder *recorder, enum gf_frame_end kind);
void gf_recorder_after_sync(struct gf_recorder *recorder, enum gf_frame_end kind);

/* After a fence is made, and in place of the last after a wait for it or, with 0, for all work. */
void gf_recorder_note_fence(struct gf_recorder *recorder, uintptr_t fence);
void gf_recorder_after_wait(struct gf_recorder *recorder, uintptr_t fence);

/*
 * A tiler never stores the depth and stencil of a window that EGL swaps, but would if the window's
 * pass were finished just before. So they are dropped first, as the swap is about to drop them.
 */
bool gf_recorder_would_store_depth(const struct gf_recorder *recorder);
void gf_recorder_drop_depth(struct gf_recorder *recorder);

void gf_recorder_before_swap(struct gf_recorder *recorder);
void gf_recorder_after_swap(struct gf_recorder *recorder, bool succeeded, uint32_t surface);

/* Around an upload, a map, a compile or the reading of a query. Returns how long it took. */
void gf_recorder_before_activity(struct gf_recorder *recorder);
int64_t gf_recorder_after_activity(struct gf_recorder *recorder,
                                   const struct gf_occurrence *occurrence);

/* After a call that has been timed by another pair of these, or for a warning. */
void gf_recorder_add_event(struct gf_recorder *recorder, const struct gf_occurrence *occurrence);

/* Before the bound framebuffer is unbound, altered or invalidated. */
void gf_recorder_leave_target(struct gf_recorder *recorder);

/* Closes the open span, as the library is about to lose the use of GL for a while. */
void gf_recorder_pause(struct gf_recorder *recorder);

/* After the context is made current, and before it is released, perhaps for the last time. */
void gf_recorder_bind(struct gf_recorder *recorder, uint32_t surface);
void gf_recorder_release(struct gf_recorder *recorder, bool for_good);

void gf_recorder_yield(struct gf_recorder *recorder, struct gf_claim claim);
