/* How to read a report's table of traffic, and what it leaves open. */
#pragma once

#include "tools/analysis/findings/finding.h"
#include "tools/util/notes.h"

/* Says that the frame's traffic is not its limit. Empty if the figures cannot show that. */
struct gf_phrase gf_remark_spare_bandwidth(const struct gf_summary *frame);

/* What the inquiry's findings already say is left out. */
struct gf_notes gf_remarks_gather(const struct gf_inquiry *inquiry);
