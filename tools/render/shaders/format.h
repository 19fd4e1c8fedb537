/* The ways to print a catalog or a comparison. `top` is the most that any one list shows. */
#pragma once

#include "tools/analysis/shaders/comparison.h"

void gf_catalog_print_text(FILE *out, const struct gf_catalog *catalog, size_t top);
void gf_catalog_print_json(FILE *out, const struct gf_catalog *catalog, size_t top);
void gf_comparison_print_text(FILE *out, const struct gf_comparison *comparison, size_t top);
void gf_comparison_print_json(FILE *out, const struct gf_comparison *comparison, size_t top);

/* One file for each program that has sources. Returns how many. Exits if one cannot be written. */
size_t gf_shaders_dump(const struct gf_catalog *catalog, const char *directory);
