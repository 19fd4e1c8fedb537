/* The verbs of the command. Each is defined in the file of its name, and listed in main.c. */
#pragma once

#include "tools/util/cli.h"

extern const struct gf_verb gf_counters_verb;
extern const struct gf_verb gf_diff_verb;
extern const struct gf_verb gf_doctor_verb;
extern const struct gf_verb gf_export_verb;
extern const struct gf_verb gf_report_verb;
extern const struct gf_verb gf_run_verb;
extern const struct gf_verb gf_shaders_verb;
