#include "tools/analysis/report/report.h"

static struct gf_findings wanted_findings(const struct gf_profile *profile,
                                          const struct gf_report_options *options,
                                          struct gf_gains *gains)
{
    struct gf_findings findings = gf_findings_gather(profile, &options->metrics);
    gf_gains_meet_findings(gains, &findings);
    size_t kept = 0;
    for (size_t i = 0; i < findings.count; i++) {
        if (options->all_findings || !findings.of[i].is_minor)
            findings.of[kept++] = findings.of[i];
    }
    findings.count = kept;
    return findings;
}

void gf_report_init(struct gf_report *report, const struct gf_profile *profile,
                    const struct gf_report_options *options)
{
    struct gf_groups *groups = gf_new(profile->section_count, sizeof(*groups));
    for (size_t i = 0; i < profile->section_count; i++)
        gf_groups_init(&groups[i], profile->sections[i], options->by, options->sort);
    struct gf_gains gains = gf_gains_of_blocks(profile);
    struct gf_findings findings = wanted_findings(profile, options, &gains);
    *report = (struct gf_report){options,
                                 profile,
                                 groups,
                                 options->sites ? options->sites : gf_sites_create(),
                                 findings,
                                 gains,
                                 gf_profile_notes(profile, groups)};
    report->owns_sites = !options->sites;
    report->naming = gf_naming_create(profile, options->clues, report->sites);
}

void gf_report_finish(struct gf_report *report)
{
    gf_notes_finish(&report->notes);
    free(report->findings.of);
    free(report->gains.of);
    gf_naming_destroy(report->naming);
    if (report->owns_sites)
        gf_sites_destroy(report->sites);
    else
        gf_sites_forget_log(report->sites);
    for (size_t i = 0; i < report->profile->section_count; i++)
        gf_groups_finish(&report->groups[i]);
    free(report->groups);
}

static int by_rank(const void *left, const void *right)
{
    return gf_group_compare(*(const void *const *)left, *(const void *const *)right);
}

const struct gf_group **gf_report_ranking(const struct gf_report *report)
{
    const struct gf_group **ranking = NULL;
    size_t count = 0, top = report->options->top ? report->options->top : SIZE_MAX;
    for (size_t section = 0; section < report->profile->section_count; section++) {
        const struct gf_groups *groups = &report->groups[section];
        for (size_t i = 0; i < GF_MIN(groups->count, top); i++)
            *GF_APPEND(ranking, count) = &groups->of[i];
    }
    *GF_APPEND(ranking, count) = NULL;
    qsort(ranking, count - 1, sizeof(const struct gf_group *), by_rank);
    return ranking;
}
