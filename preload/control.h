/* The GPUFRAME_CONTROL FIFO. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gf_control_state {
    bool stopped;
    uint32_t captures; /* how many have been asked for so far */
};

/* Cheap enough for every frame end: it never blocks, and reads the FIFO a few times a second. */
struct gf_control_state gf_control_poll(int64_t now_ns);
