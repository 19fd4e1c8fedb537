/* Reasons not to repeat a draw at all, because the host could tell. NULL means there is none. */
#pragma once

#include "counters/gl/programs.h"

const char *gf_hazard_of_call(const struct gf_call *call);

/* Needs a guard. */
const char *gf_hazard_of_state(const struct gf_device *device, const struct gf_programs *programs);
