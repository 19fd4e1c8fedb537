/* Takes a preloaded library out of some frames, hooks and all, to compare them with the rest. */
#pragma once

/* After frames that it did not see, the library is cold and looks for idle time, at twice the cost.
 */
#define BYPASS_BLOCK_FRAMES 8

/*
 * Before each frame. It takes one of each pair of blocks, in an order that keeps step with no ring
 * of buffers, and knows the calls of the tiny draws on GLX.
 */
void bypass_begin_frame(long frame);
