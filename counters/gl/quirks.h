/* How each driver behaves, as far as that decides how it is measured. */
#pragma once

#include <stdbool.h>

struct gf_quirks {
    bool tiler;       /* the draws of a pass run together, so only isolation tells them apart */
    bool software;    /* it runs on the CPU, partly inside the draw call */
    bool synchronous; /* wholly inside it, so there is never anything to wait for */
};

struct gf_quirks gf_quirks_for(const char *renderer);
