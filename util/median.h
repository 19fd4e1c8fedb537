#pragma once

#include <stddef.h>

/* Sorts the values in place. The median of none is 0. */
double gf_median(double *values, size_t count);

/* For qsort. */
int gf_compare_doubles(const void *left, const void *right);
