/* Asks every rule about a profile. */
#include "tools/analysis/findings/finding.h"

/* A file here defines each gf_NAME_rule. Findings of equal cost come in this order. */
// clang-format off
#define RULES(X) \
    X(sync) X(redundant_upload) X(redundant_mipmaps) X(compile) X(overdraw) X(target_reload) \
    X(small_draws) X(tiny_triangles) X(anisotropy) X(no_mipmaps) X(texture_stall) X(vertex_stall) \
    X(buffer_stall) X(framebuffer_stall) X(bandwidth) X(latency) X(idle_cores) X(driver_warning)
// clang-format on

/* A finding that costs less than this part of the frame is minor. */
#define NOTABLE_SHARE 0.02

#define DECLARE(name) extern const struct gf_finding_rule gf_##name##_rule;
#define ADDRESS(name) &gf_##name##_rule,
RULES(DECLARE)
const struct gf_finding_rule *const gf_finding_rules[] = {RULES(ADDRESS) NULL};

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
    for (size_t i = 0; (inquiry.rule = gf_finding_rules[i]); i++) {
        if (inquiry.frame || !inquiry.rule->reads_counters)
            inquiry.rule->find(&inquiry);
    }
    gf_groups_finish(&passes);
}

static double cost_of(const void *finding)
{
    return ((const struct gf_finding *)finding)->cost_ns;
}

void gf_findings_rank(struct gf_findings *findings)
{
    gf_rank(findings->of, findings->count, sizeof(*findings->of), cost_of);
}

struct gf_findings gf_findings_gather(const struct gf_profile *profile,
                                      const struct gf_metric_options *options)
{
    struct gf_findings findings = {0};
    for (size_t i = 0; i < profile->section_count; i++)
        inquire(
            (struct gf_inquiry){profile->sections[i], .options = options, .findings = &findings});
    for (size_t i = 0; i < findings.count; i++) {
        struct gf_finding *each = &findings.of[i];
        each->is_minor |=
            each->cost_ns > 0 && each->cost_ns < NOTABLE_SHARE * each->section->frames.median_ns;
    }
    gf_findings_rank(&findings);
    return findings;
}
