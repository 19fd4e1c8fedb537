/* The text of DRM fdinfo, as the kernel's drm-usage-stats defines it. */
#pragma once

#include "util/util.h"

enum gf_fdinfo_kind {
    GF_FDINFO_CLIENT_ID,
    GF_FDINFO_BUSY_NS,
    GF_FDINFO_CYCLES,
    GF_FDINFO_MEMORY_BYTES,
    GF_FDINFO_CLOCK_HZ,
};

struct gf_fdinfo_entry {
    const char *key; /* in the text */
    enum gf_fdinfo_kind kind;
    int64_t value; /* in the unit that the kind names */
};

/* Steps `*text` past the next line that is of use, cutting it up in place. False at the end. */
bool gf_fdinfo_next(char **text, struct gf_fdinfo_entry *entry);
