/* What a reader must know to trust a report: what was lost, left out or could not be measured. */
#pragma once

#include "tools/analysis/report/groups.h"
#include "tools/util/notes.h"

/* `groups` has those of each section. With NULL, kinds of stall are not explained. */
struct gf_notes gf_profile_notes(const struct gf_profile *profile, const struct gf_groups *groups);
