#include "counters/gl/quirks.h"

#include <fnmatch.h>

#include "util/util.h"

static const struct gf_quirks immediate = {0};
static const struct gf_quirks tiler = {.tiler = true};
static const struct gf_quirks software_immediate = {.software = true, .synchronous = true};
static const struct gf_quirks software_tiler = {.tiler = true, .software = true};

/* The first match wins. Zink names the Vulkan device, so it gets that device's row. */
static const struct {
    const char *renderer_glob;
    const struct gf_quirks *quirks;
} drivers[] = {
    {"*llvmpipe*", &software_tiler},
    {"*SwiftShader*", &software_tiler},
    {"softpipe*", &software_immediate},
    {"*NVIDIA*", &immediate},
    {"*GeForce*", &immediate},
    {"*Quadro*", &immediate},
    {"NV[0-9A-F]*", &immediate},
    {"*Intel*", &immediate},
    {"*AMD *", &immediate},
    {"*Radeon*", &immediate},
};

struct gf_quirks gf_quirks_for(const char *renderer)
{
    for (size_t i = 0; i < GF_COUNT(drivers); i++) {
        if (fnmatch(drivers[i].renderer_glob, renderer, 0) == 0)
            return *drivers[i].quirks;
    }
    /* Isolation gives the right answer on any GPU, so it is the guess for an unknown one. */
    return tiler;
}
