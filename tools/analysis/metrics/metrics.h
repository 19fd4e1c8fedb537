/* What hardware counters mean: the metrics of metrics.tsv, and figures per GPU, core or unit. */
#pragma once

#include "output/record.h"
#include "tools/util/text.h"

#define GF_MAX_METRICS 80

enum gf_per {
    GF_PER_GPU,
    GF_PER_CORE,
    GF_PER_UNIT,
};

/* Start from {0}. */
struct gf_metric_options {
    enum gf_per per;
    double bandwidth_gib_s; /* 0 if unknown */
};

/* The counters of one draw, pass, frame or interval, as the hardware gave them. */
struct gf_counted {
    const struct gf_gpu_info *gpu;
    const struct gf_counter_info *counters;
    const double *values; /* NAN where not measured */
    size_t count;
    double ns; /* The time that they cover, or NAN */
};

/* What a figure is of, in the order in which they are shown. */
enum gf_basis {
    GF_BASIS_GPU_TOTAL,
    GF_BASIS_PER_CORE,
    GF_BASIS_PER_UNIT,
    GF_BASIS_ONE_UNIT_A_CORE, /* The log does not say how many units there are. */
    GF_BASIS_READING,
    GF_BASIS_AVERAGE,
    GF_BASIS_COUNT,
};

extern const char *const gf_basis_names[GF_BASIS_COUNT];

struct gf_figure {
    const char *name;
    const char *unit;
    const char *meaning; /* NULL for a counter */
    enum gf_basis basis;
    bool is_converted; /* It is not the sum that the hardware gave. */
    bool is_estimate;  /* One unit of each core was counted, and stands for the others. */
    double value;      /* NAN where it cannot be worked out */
};

/* Every metric, in the same order whatever was counted. */
struct gf_metrics {
    struct gf_figure of[GF_MAX_METRICS];
    size_t count;
};

void gf_metrics_derive(struct gf_metrics *metrics, const struct gf_counted *counted,
                       const struct gf_metric_options *options);

/* NULL if there is no metric of this name. */
const struct gf_figure *gf_metrics_find(const struct gf_metrics *metrics, const char *name);

/* One counter, converted by its scope. */
struct gf_figure gf_counted_figure(const struct gf_counted *counted, size_t index, enum gf_per per);

/* "Mali-G57: 3 cores, 6 units, 2 L2 slices, 16-byte bus". Empty if the model is unknown. */
struct gf_phrase gf_gpu_text(const struct gf_gpu_info *gpu);
