/* The `experiment` backend counts nothing. While it is on, counters/experiment/ runs trials. */
#include <stdlib.h>

#include "counters/backends/backend.h"

static struct gf_source *create(const struct gf_device *device, struct gf_setup *setup)
{
    if (!device->gl->has[GF_GL_SHADERS])
        return gf_setup_refuse(setup, NULL, "it needs GL 2.0 or GLES 2.0");
    struct gf_source *source = calloc(1, sizeof(*source));
    return source ? source : gf_setup_refuse(setup, NULL, "out of memory");
}

static void destroy(struct gf_source *source)
{
    free(source);
}

const struct gf_backend gf_experiment_backend = {
    .create = create,
    .destroy = destroy,
};
