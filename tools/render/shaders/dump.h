/* Writes programs as .shader_test files, for shader-db's run and piglit's shader_runner. */
#pragma once

#include "tools/analysis/shaders/catalog.h"

/* One file for each program that has sources. Returns how many. Exits if one cannot be written. */
size_t gf_shaders_dump(const struct gf_catalog *catalog, const char *directory);
