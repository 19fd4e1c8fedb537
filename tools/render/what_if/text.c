#include "tools/render/diff/words.h"
#include "tools/render/report/words.h"
#include "tools/render/what_if/print.h"

#define CHANGE_COLUMNS 26
#define MOST_COUNTERS 8

static struct gf_phrase draws_of(const struct gf_gain *gain)
{
    const struct gf_test *test = gain->contest ? &gain->contest->test : NULL;
    if (!test || !test->id_count)
        return gf_phrase("all");
    struct gf_phrase words = gf_phrase("%08" PRIx32, test->ids[0]);
    if (test->id_count > 1)
        gf_phrase_add(&words, " ", "+%zu", test->id_count - 1);
    return words;
}

/* Derived totals and ratios say more than the counters that they are made of. */
static void print_counters(FILE *out, const struct gf_context_change *runs)
{
    static const enum gf_figure_kind kinds[] = {GF_FIGURE_TOTAL, GF_FIGURE_RATIO,
                                                GF_FIGURE_COUNTER};
    size_t shown = 0;
    if (!gf_has_hardware_counters(gf_context_change_section(runs)->context))
        return;
    for (size_t kind = 0; kind < GF_COUNT(kinds); kind++) {
        for (size_t i = 0; i < runs->figure_count && shown < MOST_COUNTERS; i++) {
            const struct gf_figure_change *figure = &runs->figures[i];
            if (figure->kind != kinds[kind])
                continue;
            shown++;
            fputs("  ", out);
            gf_text_print_padded(out, figure->figure.name, CHANGE_COLUMNS + 19);
            fprintf(out, "%9s %9s  %s\n", gf_diff_value_text(figure, GF_BEFORE).text,
                    gf_diff_value_text(figure, GF_AFTER).text, gf_diff_verdict_text(figure));
        }
    }
}

static void print_gain(FILE *out, const struct gf_report *report, const struct gf_gain *gain,
                       bool with_fix)
{
    gf_text_print_padded(out, gain->change, CHANGE_COLUMNS);
    fprintf(out, " %7s %-12s%9s %9s  %-20s%s\n",
            gf_words_section(report->profile, gain->section, true).text, draws_of(gain).text,
            gf_text_ns(gain->time.values[GF_BEFORE]).text,
            gf_text_ns(gain->time.values[GF_AFTER]).text, gf_gain_words(gain).text,
            gf_verdict_names[gain->verdict]);
    if (gain->runs)
        print_counters(out, gain->runs);
    if (*gain->caveats.text)
        gf_text_print_wrapped(out, "  ", gain->caveats.text);
    if (!with_fix || gain->verdict != GF_HELPED)
        return;
    if (*gain->fix.text)
        gf_text_print_wrapped(out, "  Fix: ", gain->fix.text);
    struct gf_phrase site = gf_words_site(report, gain->section, gain->site, GF_SITE_IN_BRIEF);
    if (*site.text)
        gf_text_end_line(out, fprintf(out, "  at "), site.text);
}

void gf_gains_print_table(FILE *out, const struct gf_report *report, bool with_fixes)
{
    if (!report->gains.count)
        return;
    fprintf(out, "\n%-*s context %-12s%9s %9s  %-20s%s\n", CHANGE_COLUMNS, "what if", "draws",
            "frame", "changed", "gain (95% sure)", "verdict");
    for (size_t i = 0; i < report->gains.count; i++)
        print_gain(out, report, &report->gains.of[i], with_fixes);
}

void gf_gains_print_text(FILE *out, const struct gf_report *report)
{
    gf_text_end_line(out, 0, gf_words_command(report->profile->runs).text);
    gf_gains_print_table(out, report, true);
    gf_notes_print_list(out, &report->notes);
}
