#include "preload/backend_list.h"

#include <string.h>

#define NAME(name, traits) #name,
#define TRAITS(name, traits) traits,

const char *const gf_backend_names[] = {GF_BACKENDS(NAME) NULL};
static const unsigned traits[] = {GF_BACKENDS(TRAITS)};

bool gf_backend_is(const char *name, enum gf_backend_trait trait)
{
    for (size_t i = 0; name && i < GF_BACKEND_COUNT; i++) {
        if (traits[i] & trait && strcmp(gf_backend_names[i], name) == 0)
            return true;
    }
    return false;
}
