/* How the process stood when the library was loaded, before the host could change it. */
#pragma once

#include <stdint.h>

#include "preload/descriptor.h"

struct gf_process {
    int64_t origin_ns;     /* on CLOCK_BOOTTIME */
    int64_t started_s;     /* on CLOCK_REALTIME */
    const char *directory; /* "." if it has no name */
    struct gf_descriptor standard_error;
};

const struct gf_process *gf_process(void);
