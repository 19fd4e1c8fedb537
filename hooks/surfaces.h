/* Serial numbers for the host's windows and surfaces. */
#pragma once

#include <stdint.h>

/* A number from 1 for a handle, and 0 for none. Thread-safe. */
uint32_t gf_surface_serial(uintptr_t handle);
