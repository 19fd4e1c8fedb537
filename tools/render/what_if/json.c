#include "tools/render/diff/words.h"
#include "tools/render/report/format.h"
#include "tools/render/what_if/print.h"

static void add_blocks(struct json_object *object, const struct gf_contest *contest)
{
    struct json_object *ids = gf_json_add(object, "ids", gf_json_array());
    for (size_t i = 0; i < contest->test.id_count; i++)
        json_object_array_add(ids, gf_json_id(contest->test.ids[i]));
    gf_json_add_text(object, "refusal", contest->refusal);
    gf_json_add_flag(object, "reads_back", contest->effective_count && contest->reads_back);
    gf_json_add_flag(object, "may_keep", contest->effective_count && contest->may_keep);
}

static void add_runs(struct json_object *object, const struct gf_context_change *runs)
{
    gf_json_add(object, "ids", gf_json_array());
    gf_json_add(object, "figures", gf_diff_figures_json(runs));
}

struct json_object *gf_gain_json(const struct gf_report *report, const struct gf_gain *gain)
{
    struct json_object *object = gf_report_placed_json(gain->section);
    struct gf_interval part = gf_gain_interval(gain);
    gf_json_add_text(object, "change", gain->change);
    gf_json_add_ns(object, "frame_ns", gain->time.values[GF_BEFORE]);
    gf_json_add_ns(object, "changed_ns", gain->time.values[GF_AFTER]);
    gf_json_add_number(object, "gain", part.estimate);
    gf_json_add_number(object, "error", (part.high - part.low) / 2);
    gf_json_add_number(object, "low", part.low);
    gf_json_add_number(object, "high", part.high);
    gf_json_add_text(object, "verdict", gf_verdict_names[gain->verdict]);
    gf_json_add_integer(object, "pairs", (int64_t)gain->pairs);
    gf_json_add_flag(object, "capped", gain->is_capped);
    gf_json_add_words(object, "caveats", gain->caveats.text);
    gf_json_add_words(object, "fix", gain->fix.text);
    gf_report_add_site(object, report, gain->section, gain->site);
    if (gain->contest)
        add_blocks(object, gain->contest);
    else
        add_runs(object, gain->runs);
    return object;
}

void gf_gains_print_json(FILE *out, const struct gf_report *report)
{
    fputc('{', out);
    gf_notes_print_json(out, &report->notes);
    fputs(",\n\"rows\":[", out);
    for (size_t i = 0; i < report->gains.count; i++)
        gf_json_print_item(out, i, gf_gain_json(report, &report->gains.of[i]));
    fputs("]}\n", out);
}
