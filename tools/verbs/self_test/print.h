/* The self-test's result, for a bug report. It names no user, host, path or program. */
#pragma once

#include "tools/verbs/self_test/checks.h"

struct gf_test_bed {
    struct gf_phrase renderer, gl_version, gpu, backends, machine;
};

void gf_checks_print_text(FILE *out, const struct gf_test_bed *bed, const struct gf_checks *checks);
void gf_checks_print_json(FILE *out, const struct gf_test_bed *bed, const struct gf_checks *checks);
