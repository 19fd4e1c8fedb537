/* Runs a program in turns without and with a variable, for what only a driver's switch changes. */
#pragma once

#include "tools/analysis/diff/diff.h"

/*
 * Makes `pairs` runs of each side, and compares them in `diff`. If one fails, exits as it did: the
 * frames of a broken run would pass for a gain.
 */
void gf_compare_runs(struct gf_diff *diff, char **command, const char *assignment, size_t pairs);
