/* Takes a preloaded library out of some frames, hooks and all, to compare them with the rest. */
#pragma once

/*
 * Before each frame. It takes one of each pair, in an order that keeps step with no ring of
 * buffers, and knows the calls of the tiny draws on GLX.
 */
void bypass_begin_frame(long frame);
