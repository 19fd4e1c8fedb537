/* What a reader must know to trust a list or a comparison, in the same words for every format. */
#pragma once

#include "tools/analysis/shaders/comparison.h"
#include "tools/util/notes.h"

struct gf_notes gf_catalog_notes(const struct gf_catalog *catalog);
struct gf_notes gf_comparison_notes(const struct gf_comparison *comparison);
