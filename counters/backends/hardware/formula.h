/*
 * Arithmetic on counters, written in a table and compiled at build time. A formula is a C
 * expression of doubles in which {NAME} is a counter and gpu.MEMBER is from struct gf_gpu_info.
 */
#pragma once

#include "output/record.h"

#define GF_MAX_FORMULA_INPUTS 8

struct gf_formula {
    double (*compute)(const double *inputs, const struct gf_gpu_info *gpu);
    size_t input_count;
    const char *inputs[GF_MAX_FORMULA_INPUTS];
};

/* Returns a counter's value, or NAN if it was not measured. */
typedef double (*gf_counter_lookup)(const void *data, const char *name);

/* NAN if an input or a property of the GPU is unknown, or a divisor is zero. */
double gf_formula_evaluate(const struct gf_formula *formula, const struct gf_gpu_info *gpu,
                           gf_counter_lookup lookup, const void *data);

static inline double gf_formula_known(int gpu_property)
{
    return gpu_property > 0 ? gpu_property : (double)NAN;
}
