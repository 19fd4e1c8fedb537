/* A finding is one cause at one place. A rule finds one kind, and is listed in rules.c. */
#pragma once

#include "tools/analysis/metrics/summary.h"
#include "tools/util/notes.h"

#define GF_FINDING_MAX_IDS 32

/* An amount that is 0 and a text that is empty or NULL do not apply. */
struct gf_finding {
    const struct gf_finding_rule *rule; /* gf_findings_add() sets this and the next. */
    const struct gf_section *section;
    uint32_t ids[GF_FINDING_MAX_IDS]; /* The draws that it concerns, heaviest first */
    size_t id_count;
    uint32_t site;    /* The call to change */
    double cost_ns;   /* In a usual frame, like `bytes` of memory traffic */
    bool is_estimate; /* Else that cost was measured. */
    double bytes;
    double per_frame; /* How often it happens */
    struct gf_phrase evidence;
    struct gf_phrase fix;
    const char *what_if; /* The change that would test it */
    bool is_tried;       /* That change was, and saved the next part of the frame. */
    double gain;
    bool is_minor; /* Shown only on request. Its cost can make it so, or its rule. */
};

struct gf_findings {
    struct gf_finding *of;
    size_t count;
};

/* What a rule looks at. */
struct gf_inquiry {
    const struct gf_section *section;
    const struct gf_summary *frame; /* NULL unless hardware counted its memory traffic */
    const struct gf_groups *passes; /* Only with `frame` */
    const struct gf_metric_options *options;
    const struct gf_finding_rule *rule;
    struct gf_findings *findings;
};

struct gf_finding_rule {
    const char *kind;
    void (*find)(const struct gf_inquiry *inquiry);
    /* It is asked only with a `frame`, and text has it under the table that it draws on. */
    bool reads_counters;
    enum gf_stall_id stall; /* For rules that differ only in that */
};

/* Ended by NULL. */
extern const struct gf_finding_rule *const gf_finding_rules[];

/* Whether the section has a finding of this kind. A rule sees those of earlier rules. */
bool gf_findings_have(const struct gf_findings *findings, const struct gf_section *section,
                      const char *kind);

/* How a rule answers, any number of times. */
void gf_findings_add(const struct gf_inquiry *inquiry, struct gf_finding finding);

void gf_findings_rank(struct gf_findings *findings);

/* Asks every rule. Dearest first. The caller frees `of`. */
struct gf_findings gf_findings_gather(const struct gf_profile *profile,
                                      const struct gf_metric_options *options);

/* remarks.c */

/* Says that the frame's traffic is not its limit. Empty if the figures cannot show that. */
struct gf_phrase gf_remark_spare_bandwidth(const struct gf_summary *frame);

/* What the inquiry's findings already say is left out. */
struct gf_notes gf_remarks_gather(const struct gf_inquiry *inquiry);
