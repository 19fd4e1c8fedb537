/* Asks every rule about a profile. */
#include "tools/analysis/findings/finding.h"

/* NAME.c defines gf_NAME_rule. Findings of equal cost come in this order. */
#define RULES(X)                                                                                   \
    X(bandwidth)                                                                                   \
    X(latency)                                                                                     \
    X(idle_cores)

#define DECLARE(name) extern const struct gf_finding_rule gf_##name##_rule;
#define ADDRESS(name) &gf_##name##_rule,
RULES(DECLARE)
static const struct gf_finding_rule *const rules[] = {RULES(ADDRESS)};

void gf_findings_add(const struct gf_inquiry *inquiry, struct gf_finding finding)
{
    finding.rule = inquiry->rule;
    finding.section = inquiry->section;
    *GF_APPEND(inquiry->findings->of, inquiry->findings->count) = finding;
}

bool gf_findings_have(const struct gf_findings *findings, const struct gf_section *section,
                      const char *kind)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->of[i].section == section && strcmp(findings->of[i].rule->kind, kind) == 0)
            return true;
    }
    return false;
}

static void inquire(struct gf_inquiry inquiry)
{
    struct gf_summary frame;
    struct gf_groups passes = {0};
    if (gf_has_hardware_counters(inquiry.section->context)) {
        gf_summarize_frame(&frame, inquiry.section, inquiry.options);
        gf_groups_init(&passes, inquiry.section, GF_BY_PASS, "time");
        bool has_traffic = !isnan(gf_metrics_find(&frame.metrics, "external_read_bytes")->value);
        inquiry.frame = has_traffic ? &frame : NULL;
        inquiry.passes = &passes;
    }
    for (size_t i = 0; i < GF_COUNT(rules); i++) {
        inquiry.rule = rules[i];
        if (inquiry.frame || !rules[i]->reads_counters)
            rules[i]->find(&inquiry);
    }
    gf_groups_finish(&passes);
}

static double cost_of(const void *finding)
{
    return ((const struct gf_finding *)finding)->cost_ns;
}

struct gf_findings gf_findings_gather(const struct gf_profile *profile,
                                      const struct gf_metric_options *options)
{
    struct gf_findings findings = {0};
    for (size_t i = 0; i < profile->section_count; i++)
        inquire(
            (struct gf_inquiry){profile->sections[i], .options = options, .findings = &findings});
    gf_rank(findings.of, findings.count, sizeof(*findings.of), cost_of);
    return findings;
}
