/* The dlsym hook. Its entry point is in dlsym_entry.S. */
#pragma once

#include "hooks/real_dlsym.h"

/* Says where the entry point is to jump, with the host's return address still in place. */
gf_dlsym_function *gf_dlsym_route(void *handle, const char *name, const void *caller);
