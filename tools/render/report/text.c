/* --format text: what to fix, on one screen. */
#include "tools/render/metrics/print.h"
#include "tools/render/report/format.h"
#include "tools/render/report/words.h"
#include "tools/render/what_if/print.h"

/* With more sections than this, all get a line and only this many of the slowest get detail. */
#define DETAILED_SECTIONS 3
#define LISTED_SECTIONS 60
#define TOP_ALONE 10
#define TOP_FINDINGS 3
#define FINDING_INDENT 2
#define TOP_AMONG_MANY 5
#define SLOW_FRAMES_ALONE 5
#define SLOW_FRAMES_AMONG_MANY 2
/* Groups with this share are explained, up to this many. */
#define EXPLAINED_SHARE 0.05
#define EXPLAINED_GROUPS 4
#define EXPLANATION_INDENT 9
#define CALLS_COLUMNS (GF_COLUMNS - EXPLANATION_INDENT)
#define STALL_COLUMNS 5
#define SUMMARY_DRAW_COLUMNS 21

static void print_line(FILE *out, int indent, const char *text)
{
    if (text[0])
        gf_text_end_line(out, fprintf(out, "%*s", indent, ""), text);
}

static struct gf_phrase driver_of(const struct gf_context *context)
{
    const char *parts[] = {context->line->renderer, context->line->gl_version,
                           context->line->winsys};
    struct gf_phrase phrase = {0};
    for (size_t i = 0; i < GF_COUNT(parts); i++) {
        if (parts[i])
            gf_phrase_add(&phrase, ", ", "%s", parts[i]);
    }
    return phrase;
}

static void print_heading(FILE *out, const struct gf_profile *profile)
{
    for (const struct gf_run *run = profile->runs; run && run->serial <= LISTED_SECTIONS;
         run = run->next) {
        struct gf_phrase line = {0};
        if (profile->runs->next)
            gf_phrase_add(&line, "", "Run %" PRIu32 ":", run->serial);
        gf_phrase_add(&line, " ", "%s", gf_words_command(run).text);
        print_line(out, 0, line.text);
    }
    struct gf_map seen = GF_MAP_OF(bool);
    for (size_t i = 0; i < profile->section_count && seen.count < DETAILED_SECTIONS; i++) {
        struct gf_phrase driver = driver_of(profile->sections[i]->context);
        bool *is_seen = gf_need(gf_map_insert(&seen, gf_hash_text(GF_HASH_SEED, driver.text)));
        if (!*is_seen)
            print_line(out, 0, driver.text);
        *is_seen = true;
    }
    gf_map_clear(&seen);
}

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

/* Returns the columns used. */
static int print_stall_and_bound(FILE *out, const struct gf_group *group)
{
    const struct gf_stall_mean *stall = &group->stall;
    struct gf_phrase cell = gf_phrase("-");
    if (stall->kind && !(group->stall_coverage < 0.5))
        cell = gf_phrase("%s%s", gf_stall_is_rough(stall) ? "~" : "",
                         gf_text_at_least(stall->ratio, stall->untested).text);
    fprintf(out, "%*s", gf_text_field(STALL_COLUMNS, cell.text), cell.text);
    return STALL_COLUMNS + fprintf(out, "  %-8s ", or_dash(group->bound));
}

/* There is room for one name. The context's says more than a draw's that has no label. */
static struct gf_phrase short_name(const struct gf_report *report, const struct gf_group *group)
{
    const struct gf_row *row = group->row_count ? group->rows[0] : NULL;
    struct gf_phrase scene = gf_name_of_section(report->naming, group->section);
    if (*scene.text && report->options->by == GF_BY_DRAW && !(row && row->label))
        return scene;
    if (row && row->kind == GF_ROW_UNMEASURED)
        return gf_phrase("draws timed in batches");
    if (row && row->kind != GF_ROW_POOLED && report->options->by == GF_BY_DRAW)
        return gf_words_call(row);
    return gf_words_name(report, group);
}

static void print_summary_line(FILE *out, const struct gf_report *report, size_t index)
{
    const struct gf_section *section = report->profile->sections[index];
    const struct gf_frames *frames = &section->frames;
    int used = fprintf(out, "%7s %6" PRId64 "%c %8s %8s %8s %8s  %-5s",
                       gf_words_section(report->profile, section, true).text, frames->count,
                       frames->is_disturbed ? '*' : ' ', gf_text_ns(frames->median_ns).text,
                       gf_text_ns(frames->p95_ns).text, gf_text_ns(frames->p99_ns).text,
                       gf_text_ns(section->gpu_ns).text, or_dash(frames->bound));
    if (report->groups[index].count) {
        const struct gf_group *top = report->groups[index].of;
        used += fprintf(out, " %5s ", gf_text_percent(top->share).text);
        used += print_stall_and_bound(out, top);
        gf_text_print(out, short_name(report, top).text, GF_COLUMNS - used);
    } else {
        struct gf_phrase scene = gf_name_of_section(report->naming, section);
        used += fprintf(out, "  %-*s", *scene.text ? SUMMARY_DRAW_COLUMNS : 0, "none measured");
        gf_text_print(out, scene.text, GF_COLUMNS - used);
    }
    fputc('\n', out);
}

static void print_summary(FILE *out, const struct gf_report *report, const size_t *slowest)
{
    size_t count = report->profile->section_count;
    fprintf(out, "\n%17s%-43s%s %s\n", "", "-- frames", "-- heaviest",
            gf_grouping_names[report->options->by]);
    fputs("context frames    median      p95      p99      GPU  bound share stall  bound\n", out);
    for (size_t i = 0; i < GF_MIN(count, LISTED_SECTIONS); i++)
        print_summary_line(out, report, count > LISTED_SECTIONS ? slowest[i] : i);
    if (count > LISTED_SECTIONS)
        fprintf(out, "and %zu faster ones, which --format json lists.\n", count - LISTED_SECTIONS);
    fprintf(out, "\nThe %d slowest follow; --context N shows any other.\n", DETAILED_SECTIONS);
}

/* The columns that every line of a ranking opens with. Returns their width. */
static int print_figures(FILE *out, const struct gf_report *report, const struct gf_group *group)
{
    const char *sort = report->options->sort;
    int used = fprintf(out, "  %5s %9s ", gf_text_percent(group->share).text,
                       gf_text_ns(group->frame_ns).text);
    used += print_stall_and_bound(out, group);
    if (gf_sort_names_counter(sort))
        used += fprintf(out, "%12s ", gf_text_count(group->sort_value).text);
    return used;
}

static void print_columns(FILE *out, const struct gf_report *report, const struct gf_group *top)
{
    int64_t frames = gf_group_is_whole_pass(top) ? top->section->frames.by_detail[GF_DETAIL_PASS]
                                                 : top->section->draw_frames;
    const struct gf_report_options *options = report->options;
    fprintf(out, "  share  GPU time stall  bound    ");
    if (gf_sort_names_counter(options->sort))
        fprintf(out, "%12.12s ", options->sort);
    fprintf(out, "%s  %s (measured in %" PRId64 " frame%s)\n",
            options->by == GF_BY_DRAW ? "id      " : "   draws", gf_grouping_names[options->by],
            frames, gf_text_plural((double)frames));
}

/* As many whole calls as fit on a line. */
static void print_calls(FILE *out, char *calls, int indent)
{
    char *last = NULL;
    for (char *at = calls; *calls && (at = strstr(at + 1, " < ")) && at - calls <= CALLS_COLUMNS;)
        last = at;
    if (last && strlen(calls) > CALLS_COLUMNS)
        *last = '\0';
    print_line(out, indent, calls);
}

static void print_group(FILE *out, const struct gf_report *report, const struct gf_group *group)
{
    int used = print_figures(out, report, group);
    struct gf_phrase name = gf_words_name(report, group);
    if (report->options->by == GF_BY_DRAW && group->rows[0]->kind <= GF_ROW_OP)
        used += fprintf(out, "%08" PRIx32 "  ", group->rows[0]->id);
    else
        used += fprintf(out, "%8s  ", gf_text_count(group->presence).text);
    /* The outer calls are what tells one user of a draw helper from another. */
    char *outer = report->options->by == GF_BY_SITE ? strstr(name.text, " < ") : NULL;
    if (outer)
        *outer = '\0';
    gf_text_end_line(out, used, name.text);
    if (outer)
        print_calls(out, outer + 1, EXPLANATION_INDENT);
}

static void print_site(FILE *out, const struct gf_report *report, const struct gf_section *section,
                       uint32_t site, int indent)
{
    bool is_among_many = report->profile->section_count > DETAILED_SECTIONS;
    struct gf_phrase calls =
        gf_words_site(report, section, site, is_among_many ? GF_SITE_IF_NAMED : GF_SITE_IN_BRIEF);
    if (!calls.text[0])
        return;
    calls = gf_phrase("at %s", calls.text);
    print_calls(out, calls.text, indent);
}

static void explain(FILE *out, const struct gf_report *report, const struct gf_group *group)
{
    if (!group->row_count || group->rows[0]->frame_ns < group->frame_ns / 2)
        return;
    struct gf_phrase evidence = gf_words_evidence(group->rows[0]), whose = {0};
    if (evidence.text[0] && group->row_count > 1)
        gf_phrase_add(&whose, "", "mostly %08" PRIx32 ":", group->rows[0]->id);
    gf_phrase_add(&whose, " ", "%s", evidence.text);
    if (group->section->context->splits_stalls)
        gf_text_print_wrapped(out, gf_phrase("%*s", EXPLANATION_INDENT, "").text, whose.text);
    else
        print_line(out, EXPLANATION_INDENT, whose.text);
    if (report->options->by == GF_BY_DRAW)
        print_site(out, report, group->section, group->rows[0]->site, EXPLANATION_INDENT);
}

static void print_findings(FILE *out, const struct gf_report *report)
{
    size_t count = 0, most = report->options->all_findings ? SIZE_MAX : TOP_FINDINGS;
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct gf_finding *finding = &report->findings.of[i];
        if (finding->rule->reads_counters || count++ >= most)
            continue;
        if (count == 1)
            fputc('\n', out);
        print_line(out, 0, gf_words_finding_title(report, finding).text);
        gf_text_print_wrapped(out, "  ", finding->evidence.text);
        gf_text_print_wrapped(out, "  Fix: ", finding->fix.text);
        print_site(out, report, finding->section, finding->site, FINDING_INDENT);
    }
    if (count > most)
        fprintf(out, "--all-findings shows %zu more.\n", count - most);
}

/* Groups that get one line between them. */
struct rest {
    size_t count;
    struct gf_group sum;
};

static void add_to_rest(struct rest *rest, const struct gf_group *group)
{
    if (!rest->count++)
        rest->sum.share = rest->sum.frame_ns = rest->sum.sort_value = NAN;
    gf_accumulate(&rest->sum.share, group->share);
    gf_accumulate(&rest->sum.frame_ns, group->frame_ns);
    gf_accumulate(&rest->sum.sort_value, group->sort_value);
}

static void print_rest(FILE *out, const struct gf_report *report, const struct rest *rest,
                       const char *words)
{
    if (!rest->count)
        return;
    print_figures(out, report, &rest->sum);
    fprintf(out, "%10s%zu %s\n", "", rest->count, words);
}

static void print_ranking(FILE *out, const struct gf_report *report, const struct gf_groups *groups,
                          size_t top)
{
    const struct gf_report_options *options = report->options;
    size_t sunk_count = 0, shown = 0;
    bool ranks_draws_by_time = options->by == GF_BY_DRAW && strcmp(options->sort, "time") == 0;
    for (size_t i = 0; ranks_draws_by_time && i < groups->count; i++)
        sunk_count += groups->of[i].rows[0]->in_floor;

    struct rest more = {0}, sunk = {0}, once = {0};
    print_columns(out, report, groups->of);
    for (size_t i = 0; i < groups->count; i++) {
        const struct gf_group *group = &groups->of[i];
        bool is_remainder = group->row_count && group->rows[0]->kind >= GF_ROW_UNMEASURED;
        if (sunk_count > 1 && group->rows[0]->in_floor) {
            add_to_rest(&sunk, group);
        } else if (group->row_count && group->presence == 0 && group->frame_ns == 0) {
            add_to_rest(&once, group);
        } else if (!is_remainder && (shown >= top || group->presence == 0)) {
            add_to_rest(&more, group);
        } else {
            print_group(out, report, group);
            if (shown++ < EXPLAINED_GROUPS && group->share >= EXPLAINED_SHARE)
                explain(out, report, group);
        }
    }
    print_rest(out, report, &more, "more");
    print_rest(out, report, &sunk, "draws too cheap to rank");
    print_rest(out, report, &once, "done only once, so no part of a usual frame");
}

void gf_report_print_table(FILE *out, const struct gf_report *report,
                           const struct gf_groups *groups, size_t rows)
{
    struct rest more = {0};
    print_columns(out, report, groups->of);
    for (size_t i = 0; i < groups->count; i++) {
        if (i + (groups->count > rows) < rows)
            print_group(out, report, &groups->of[i]);
        else
            add_to_rest(&more, &groups->of[i]);
    }
    print_rest(out, report, &more, "more");
}

static void print_slow_frames(FILE *out, const struct gf_report *report,
                              const struct gf_section *section, size_t limit)
{
    const struct gf_frames *frames = &section->frames;
    if (!frames->slowest_count)
        return;
    fprintf(out, "  %" PRId64 " slow frame%s%s:\n", frames->slow_count,
            gf_text_plural((double)frames->slow_count),
            frames->slowest_count > limit ? " (more in --format html or json)" : "");
    for (size_t i = 0; i < GF_MIN(frames->slowest_count, limit); i++) {
        const struct gf_slow_frame *slow = &frames->slowest[i];
        struct gf_phrase why = gf_words_slow_frame(report, section, slow);
        struct gf_phrase lead =
            gf_phrase("    frame %-6" PRId64 " %8s  ", slow->frame, gf_text_ns(slow->time_ns).text);
        struct gf_phrase when = gf_words_frame_start(section->context->run, slow->start_ns);
        if (!why.text[0])
            why = gf_phrase("cause not recorded");
        if (when.text[0])
            gf_phrase_add(&why, "; ", "%s", when.text);
        gf_text_print_wrapped(out, lead.text, why.text);
    }
}

static void print_section(FILE *out, const struct gf_report *report, size_t index)
{
    const struct gf_section *section = report->profile->sections[index];
    const struct gf_frames *frames = &section->frames;
    bool is_alone = report->profile->section_count == 1;
    fputc('\n', out);
    gf_text_print(out, gf_words_named_section(report, section).text, GF_COLUMNS);
    fprintf(out, ": %" PRId64 " frame%s%s", frames->count, gf_text_plural((double)frames->count),
            frames->is_disturbed ? "*" : "");
    if (frames->times.count)
        fprintf(out, ", median %s, p95 %s, p99 %s", gf_text_ns(frames->median_ns).text,
                gf_text_ns(frames->p95_ns).text, gf_text_ns(frames->p99_ns).text);
    fputc('\n', out);
    gf_text_print_wrapped(out, "  ", gf_words_frame_bound(section).text);

    size_t top = is_alone ? TOP_ALONE : TOP_AMONG_MANY;
    if (report->groups[index].count)
        print_ranking(out, report, &report->groups[index],
                      report->options->top ? report->options->top : top);
    else
        fprintf(out, "  No draw was measured%s.\n",
                section->passes.count ? "; --by pass ranks the passes" : " in these frames");
    print_slow_frames(out, report, section, is_alone ? SLOW_FRAMES_ALONE : SLOW_FRAMES_AMONG_MANY);
    gf_metrics_print_section(out, report, index, report->options->top ? report->options->top : top);
}

/* A context of a frame or two is set-up, however long it took. */
static double slowness(const struct gf_section *section)
{
    return section->frames.count > 2 ? fmax(section->frames.median_ns, 0) : -1;
}

static int slowest_first(const void *left, const void *right, void *data)
{
    struct gf_section *const *sections = data;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    double order = slowness(sections[b]) - slowness(sections[a]);
    return order != 0 ? (order > 0) - (order < 0) : (a > b) - (a < b);
}

/* What the rows' shorthand stands for. */
static void print_key(FILE *out, const struct gf_report *report)
{
    bool has_rows = false, has_rough = false;
    for (size_t i = 0; i < report->profile->section_count; i++) {
        const struct gf_groups *groups = &report->groups[i];
        has_rows |= groups->count > 0;
        for (size_t row = 0; row < GF_MIN(groups->count, TOP_ALONE); row++)
            has_rough |= gf_stall_is_rough(&groups->of[row].stall);
    }
    has_rows &= report->options->by == GF_BY_DRAW;
    if ((has_rows || has_rough) && !report->notes.count)
        fputc('\n', out);
    if (has_rows)
        gf_text_print_wrapped(out, "- ",
                              "#2 is a draw's place in its frame, and \"at\" its callers (named if "
                              "built with -g). A pass is the work on one render target. Ids and "
                              "shaders are hashes that hold in every run.");
    if (has_rough)
        gf_text_print_wrapped(out, "- ", "~ marks a rough stall figure. A longer run firms it up.");
}

static void print(FILE *out, const struct gf_report *report)
{
    const struct gf_profile *profile = report->profile;
    size_t *order = gf_new(profile->section_count, sizeof(*order));
    for (size_t i = 0; i < profile->section_count; i++)
        order[i] = i;

    print_heading(out, profile);
    print_findings(out, report);
    gf_gains_print_table(out, report, false);
    if (!profile->section_count)
        fputs("The log holds no whole frame.\n", out);
    if (profile->section_count > DETAILED_SECTIONS) {
        qsort_r(order, profile->section_count, sizeof(*order), slowest_first, profile->sections);
        print_summary(out, report, order);
    }
    for (size_t i = 0; i < GF_MIN(profile->section_count, DETAILED_SECTIONS); i++)
        print_section(out, report, order[i]);
    free(order);
    gf_notes_print_list(out, &report->notes);
    print_key(out, report);
}

const struct gf_report_format gf_text_format = {"text", print};
