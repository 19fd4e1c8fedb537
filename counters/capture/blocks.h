/* A frame that is in a what-if block: its calls get their ids, and its end may wait for the GPU. */
#pragma once

#include "counters/capture/frame.h"

/* Returns true if the call is to be left out. */
bool gf_blocks_before_call(struct gf_frames *frames, const struct gf_call *call);

void gf_blocks_note(struct gf_frames *frames, const struct gf_occurrence *occurrence);

/* For any frame, before the call that ends it. The host's last call was `away_ns` ago. Returns how
 * long it waited for the GPU. */
int64_t gf_blocks_before_end(struct gf_frames *frames, int64_t away_ns);
