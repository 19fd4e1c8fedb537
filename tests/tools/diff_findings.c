/*
 * usage: diff_findings FORMAT BEFORE AFTER. Compares two sides in which each labelled draw is a
 * finding, with the label for its kind and the draw's time for its cost.
 */
#include "tools/render/diff/words.h"

static const struct gf_finding_rule rules[] = {{"heavy"}, {"wasteful"}};
static struct gf_diff diff = {.options = {"gpu", NAN}};

static void add_findings(struct gf_side *side, const struct gf_section *section)
{
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        for (size_t rule = 0; row->label && rule < GF_COUNT(rules); rule++) {
            if (strcmp(row->label, rules[rule].kind) != 0)
                continue;
            gf_findings_add(
                &(struct gf_inquiry){section, .rule = &rules[rule], .findings = &side->findings},
                (struct gf_finding){
                    .ids = {row->id},
                    .id_count = 1,
                    .cost_ns = row->frame_ns,
                    .is_estimate = rule > 0,
                    .evidence = gf_phrase("It has %" PRId64 " vertices.", row->vertices),
                    .fix = gf_phrase("Draw less."),
                });
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        gf_fail("usage: diff_findings FORMAT BEFORE AFTER");
    for (size_t when = 0; when < GF_SIDES; when++) {
        struct gf_side *side = &diff.sides[when];
        gf_log_paths_init(&side->logs, argv[2 + when], NULL);
        gf_side_load(side, (struct gf_profile_options){0}, &(struct gf_metric_options){0});
        side->findings.count = 0;
        for (size_t i = 0; i < side->profile->section_count; i++)
            add_findings(side, side->profile->sections[i]);
    }
    gf_diff_compare(&diff);
    (strcmp(argv[1], "json") == 0 ? gf_diff_print_json : gf_diff_print_text)(stdout, &diff);
    return EXIT_SUCCESS;
}
