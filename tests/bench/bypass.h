/* Takes a preloaded library out of some frames, hooks and all, to compare them with the rest. */
#pragma once

#include <stdbool.h>

/* For the calls of the tiny draws on GLX. Epoxy must have found them, so not in the first frame. */
void bypass_library(bool is_bypassed);
