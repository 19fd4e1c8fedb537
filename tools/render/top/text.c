#include "tools/render/top/text.h"

#include "tools/render/report/format.h"
#include "tools/render/report/words.h"

#define CHART_COLUMNS 60
#define OTHER_SECTIONS 3
#define FINDINGS 3
#define LEAST_DRAWS 3
#define STILL_DRAWING_NS (500 * GF_NS_PER_MS)

/* Each column is the slowest of its frames, less what measuring added. */
static void print_chart(FILE *out, const struct gf_track *track)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double times_ns[CHART_COLUMNS] = {0}, slowest_ns = 1;
    size_t tallest = GF_COUNT(bars) - 1, columns = GF_MIN(track->count, CHART_COLUMNS);
    for (size_t i = 0; i < track->count; i++) {
        const float *values = track->frames[i].values;
        double *time_ns = &times_ns[i * columns / track->count];
        *time_ns =
            fmax(*time_ns, values[GF_FRAME_TIME_NS] - fmaxf(values[GF_FRAME_OVERHEAD_NS], 0));
        slowest_ns = fmax(slowest_ns, *time_ns);
    }
    fputs("  ", out);
    for (size_t i = 0; i < columns; i++)
        fputs(bars[lround(times_ns[i] / slowest_ns * (double)tallest)], out);
    fprintf(out, " slowest %s\n", gf_text_ns(slowest_ns).text);
}

static void print_times(FILE *out, const struct gf_report *report,
                        const struct gf_snapshot *snapshot, const struct gf_section *section)
{
    const struct gf_frames *frames = &gf_snapshot_times(snapshot, section)->frames;
    struct gf_phrase line = gf_words_named_section(report, section);
    gf_phrase_add(&line, ": ", "median %s, p95 %s, p99 %s, GPU %s",
                  gf_text_ns(frames->median_ns).text, gf_text_ns(frames->p95_ns).text,
                  gf_text_ns(frames->p99_ns).text, gf_text_ns(section->gpu_ns).text);
    if (frames->bound)
        gf_phrase_add(&line, ", ", "bound: %s", frames->bound);
    gf_text_end_line(out, 0, line.text);
}

/* Returns the lines used, like the next. */
static int print_findings(FILE *out, const struct gf_report *report,
                          const struct gf_section *section)
{
    int count = 0;
    for (size_t i = 0; i < report->findings.count && count < FINDINGS; i++) {
        const struct gf_finding *finding = &report->findings.of[i];
        if (finding->section != section)
            continue;
        fputs(count++ ? "" : "\n", out);
        gf_text_end_line(out, 0, gf_words_finding_title(report, finding).text);
        gf_text_end_line(out, fprintf(out, "  "), finding->evidence.text);
        gf_text_end_line(out, fprintf(out, "  Fix: "), finding->fix.text);
    }
    return count ? 1 + 3 * count : 0;
}

static int print_other_sections(FILE *out, const struct gf_report *report,
                                const struct gf_snapshot *snapshot, size_t shown)
{
    int count = 0;
    for (size_t i = report->profile->section_count; i-- > 0 && count < OTHER_SECTIONS;) {
        if (i != shown) {
            print_times(out, report, snapshot, report->profile->sections[i]);
            count++;
        }
    }
    return count;
}

static void print_draws(FILE *out, const struct gf_report *report, size_t index,
                        const struct gf_snapshot *snapshot, int rows)
{
    const struct gf_groups *groups = &report->groups[index];
    int64_t age_ns = gf_snapshot_ages(snapshot, report->profile->sections[index]).draws_ns;
    bool is_stale = age_ns >= GF_RECENT_NS;
    fputs(groups->count ? "\n" : "\n  No draw has been measured.\n", out);
    if (!groups->count)
        return;
    gf_report_print_table(out, report, groups, GF_MAX(rows - 2 - is_stale, LEAST_DRAWS));
    if (is_stale)
        fprintf(out, "  Draws were last timed %s ago. A larger --budget times them more often.\n",
                gf_text_ns((double)age_ns).text);
}

/* Of those that still draw, the one with the most GPU work. */
static size_t section_to_show(const struct gf_profile *profile, const struct gf_snapshot *snapshot)
{
    size_t shown = 0;
    double most_ns = -1;
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_section *section = profile->sections[i];
        double work_ns = fmax(section->gpu_ns, 0) * (double)section->frames.count;
        if (gf_snapshot_ages(snapshot, section).frame_ns < STILL_DRAWING_NS && work_ns >= most_ns) {
            shown = i;
            most_ns = work_ns;
        }
    }
    return shown;
}

void gf_top_print(FILE *out, const struct gf_snapshot *snapshot, int rows)
{
    const struct gf_profile *profile = snapshot->profile;
    if (!profile || !profile->section_count) {
        fputs(snapshot->has_ended ? "The log holds no whole frame.\n"
                                  : "No frame has been logged yet.\n",
              out);
        return;
    }
    struct gf_report report;
    struct gf_report_options options = {.sort = "time", .clues = &snapshot->clues};
    gf_report_init(&report, profile, &options);
    size_t index = section_to_show(profile, snapshot);
    const struct gf_section *section = profile->sections[index];
    int used =
        fprintf(out, "The last %d s, to %s%s: ", (int)(GF_RECENT_NS / GF_NS_PER_S),
                gf_text_ns((double)snapshot->now_ns).text, snapshot->has_ended ? " (ended)" : "");
    gf_text_end_line(out, used, gf_words_command(profile->runs).text);
    rows -= 3 + print_other_sections(out, &report, snapshot, index);
    print_times(out, &report, snapshot, section);
    const struct gf_track *track = gf_snapshot_times(snapshot, section)->track;
    if (track && track->count)
        print_chart(out, track);
    rows -= print_findings(out, &report, section);
    print_draws(out, &report, index, snapshot, rows);
    gf_report_finish(&report);
}
