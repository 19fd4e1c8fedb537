/* Serial numbers for the host's windows and surfaces. Thread-safe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A number from 1 for a handle, and 0 for none. */
uint32_t gf_surface_serial(const void *display, uintptr_t handle);

/* EGL will use the handle again, for another surface. 0 stands for all of the display's. */
void gf_surface_retire(const void *display, uintptr_t handle);

/* A destroyed surface can be drawn to for as long as it is current, though its swaps fail. */
bool gf_surface_is_retired(uintptr_t handle);
