/* A section's ranking in every grouping, so that the page can switch between them. */
#pragma once

#include "tools/analysis/report/report.h"

/* Writes one object, of about `max_bytes` at most. Returns the bytes that its rows took. */
size_t gf_tables_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                       size_t max_bytes);
