/* The live view: frame times, findings and the heaviest draws of a snapshot. */
#pragma once

#include "tools/analysis/live/recent.h"

/* It aims at no more than `rows` lines. */
void gf_top_print(FILE *out, const struct gf_snapshot *snapshot, int rows);
