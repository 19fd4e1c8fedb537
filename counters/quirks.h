#pragma once

#include "counters/backend.h"

/* How the driver behind this GL_RENDERER string behaves. */
struct gf_quirks gf_quirks_for(const char *renderer);
