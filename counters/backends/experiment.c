/* The `experiment` backend counts nothing. While it is on, counters/experiment/ runs trials. */
#include "counters/backends/backend.h"

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    (void)source;
    return device->gl->has[GF_GL_SHADERS] ||
           gf_setup_refuse(setup, NULL, "it needs GL 2.0 or GLES 2.0");
}

const struct gf_backend gf_experiment_backend = {
    .size = sizeof(struct gf_source),
    .init = init,
};
