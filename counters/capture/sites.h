/* Call sites: where in the host a draw came from. */
#pragma once

#include <stdint.h>

/* The serial of the calling stack, which is logged when new. 0 if it cannot be had. Thread-safe. */
uint32_t gf_site_capture(void);

/* The same for a stack of one return address. */
uint32_t gf_site_of_caller(const void *address);

/* In the child of a fork, whose log starts empty. */
void gf_sites_forget(void);
