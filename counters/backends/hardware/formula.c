#include "counters/backends/hardware/formula.h"

double gf_formula_evaluate(const struct gf_formula *formula, const struct gf_gpu_info *gpu,
                           gf_counter_lookup lookup, const void *data)
{
    double inputs[GF_MAX_FORMULA_INPUTS];
    for (size_t i = 0; i < formula->input_count; i++) {
        inputs[i] = lookup(data, formula->inputs[i]);
        if (isnan(inputs[i]))
            return NAN;
    }
    double value = formula->compute(inputs, gpu);
    return isfinite(value) ? value : NAN;
}
