/*
 * A frame's events: its waits, uploads, maps, mipmap builds, compiles and warnings, by call site.
 * Compiles are rare and dear, so every frame has them. The rest are for watched frames only.
 */
#pragma once

#include "counters/capture/contents.h"

#define GF_MAX_EVENTS 48

struct gf_call_time {
    int64_t ns;
    int64_t blocked_ns; /* GF_ABSENT outside watched frames */
};

struct gf_watch {
    const struct gf_device *device;
    bool is_on;
    struct gf_contents contents;
    unsigned foreign_writes; /* by other contexts that share objects, when it last looked */
    unsigned own_writes;
    long switches; /* these two at the start of the call in hand */
    int64_t cpu_ns;

    /* The frame in hand. */
    int64_t calls;
    uintptr_t fences[4]; /* the latest that follow a draw of its own */
    size_t fence_count;
    struct gf_event events[GF_MAX_EVENTS];
    size_t count;
};

void gf_watch_init(struct gf_watch *watch, const struct gf_device *device);
void gf_watch_finish(struct gf_watch *watch);

/* Starts a frame with no events. */
void gf_watch_begin_frame(struct gf_watch *watch, bool is_on);

/* Just before and just after a call that took `call_ns`. */
void gf_watch_begin_call(struct gf_watch *watch);
struct gf_call_time gf_watch_end_call(const struct gf_watch *watch, int64_t call_ns);

/* Whether gf_watch_add() has anything to do for it. Call it for every occurrence. */
bool gf_watch_wants(struct gf_watch *watch, enum gf_event_kind kind);

/* `index` is that of the frame's next draw. */
void gf_watch_add(struct gf_watch *watch, struct gf_occurrence occurrence, struct gf_call_time time,
                  int64_t index);

void gf_watch_add_fence(struct gf_watch *watch, uintptr_t fence);
bool gf_watch_has_fence(const struct gf_watch *watch, uintptr_t fence);

/* A copy of the frame's events for the caller to free, or NULL. */
struct gf_event *gf_watch_copy_events(const struct gf_watch *watch);
