/* Asks every rule about a profile. */
#pragma once

#include "tools/analysis/findings/finding.h"

/* Dearest first. The caller frees `of`. */
struct gf_findings gf_findings_gather(const struct gf_profile *profile,
                                      const struct gf_metric_options *options);
