/* What work costs on the fake GPU. faking.py has the same figures, for the tests to expect. */
#pragma once

#include <stdint.h>

/* From the end of the GPU's work until a thread that waits for it runs again. */
#define COST_WAKE_NS 20000
/* These two are the CPU's time. */
#define COST_SWAP_NS 100000
#define COST_COMPILE_NS 1000000 /* of one shader, or one link */

struct fake_draw {
    int64_t vertices;
    int64_t fragments; /* the viewport's area, cut by the scissor */
    int64_t texels;    /* of the largest texture that is bound */
};

/* The GPU's time. */
int64_t cost_of_draw_ns(const struct fake_draw *draw);
int64_t cost_of_clear_ns(int64_t pixels);
int64_t cost_of_readback_ns(int64_t pixels);

/* The CPU's time. */
int64_t cost_of_upload_ns(int64_t bytes);
