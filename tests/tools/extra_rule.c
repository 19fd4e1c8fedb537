/* usage: extra_rule FORMAT LOG. Prints a report with a finding that has every field. */
#include "tools/render/report/format.h"

static void find(const struct gf_inquiry *inquiry)
{
    const struct gf_row *row = inquiry->section->rows[0];
    gf_findings_add(inquiry, (struct gf_finding){
                                 .ids = {row->id, inquiry->section->rows[1]->id},
                                 .id_count = 2,
                                 .site = row->site,
                                 .cost_ns = row->frame_ns,
                                 .is_estimate = true,
                                 .bytes = 4096,
                                 .per_frame = 2,
                                 .evidence = gf_phrase("It draws %s.", row->label),
                                 .fix = gf_phrase("Draw less."),
                                 .what_if = "skip-draw",
                             });
}

int main(int argc, char **argv)
{
    static const struct gf_finding_rule rule = {"heavy", find};
    static const struct gf_report_format *const formats[] = {&gf_text_format, &gf_json_format,
                                                             &gf_html_format};
    if (argc != 3)
        gf_fail("usage: extra_rule FORMAT LOG");
    struct gf_profile *profile = gf_need(gf_profile_load(
        (const char *const *)&argv[2], 1, &(struct gf_profile_options){.keeps_history = true}));
    struct gf_report_options options = {.sort = "time"};
    struct gf_report report;
    gf_report_init(&report, profile, &options);
    find(&(struct gf_inquiry){profile->sections[0], .rule = &rule, .findings = &report.findings});

    report.observer = gf_html_format.create_observer();
    for (size_t i = 0; i < GF_COUNT(formats); i++) {
        if (strcmp(formats[i]->name, argv[1]) == 0)
            formats[i]->print(stdout, &report);
    }
    gf_html_format.destroy_observer(report.observer);
    gf_report_finish(&report);
    gf_profile_destroy(profile);
    return EXIT_SUCCESS;
}
