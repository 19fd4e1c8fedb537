/* Gathers what the `run` line says. */
#pragma once

#include "output/entry.h"

/*
 * Returns an entry for the caller to free, or NULL when out of memory. It reads the environment,
 * so it belongs on a host's thread: on any other it could meet a setenv.
 */
struct gf_entry *gf_run_describe(void);
