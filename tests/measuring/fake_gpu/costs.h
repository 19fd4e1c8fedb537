/* What work costs on the fake GPU. faking.py has the same figures, for the tests to expect. */
#pragma once

#include <stdint.h>

/* From the end of the GPU's work until a thread that waits for it runs again. */
#define COST_WAKE_NS 20000
/* These are the CPU's time. */
#define COST_SWAP_NS 100000
#define COST_COMPILE_NS 1000000 /* of one shader, or one link */
#define COST_IDLE_CALL_NS 30000 /* of a draw, on a driver that executes nothing */

/* Or a dispatch. */
struct fake_draw {
    int64_t first, corner; /* where it starts among the vertices, and in the target */
    int64_t vertices;
    int64_t groups;
    int64_t pixels;    /* the viewport's area, cut by the scissor */
    int64_t fragments; /* before the depth test */
    int64_t texels;    /* of the largest texture that is bound */
    int64_t stride;
    int64_t storage_bytes;
    int64_t colour_bytes; /* of one pixel */
    int64_t hides_itself; /* it tests and writes depth, and is taken to go from front to back */
};

/* The GPU's time. A small draw leaves its data in the cache, until a different one comes. */
int64_t cost_of_draw_ns(const struct fake_draw *draw);
int64_t cost_of_clear_ns(int64_t pixels);
int64_t cost_of_readback_ns(int64_t pixels);

/* The CPU's time. */
int64_t cost_of_upload_ns(int64_t bytes);
int64_t cost_of_allocation_ns(int64_t bytes);
