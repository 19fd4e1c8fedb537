/* What a reader must know to trust a report: what was lost, left out or could not be measured. */
#include "tools/analysis/report/report.h"

#define MAX_NOTES 32
#define HEAVY_SHARE 0.1
#define EXCESSIVE_GPU_FACTOR 1.25
#define STEADY_CLOCK_FACTOR 1.05
#define EXPLAINED_GROUPS 10
/* Frame times rest on too few frames if those are under this many, and under a quarter of all. */
#define FEW_FRAMES 20

/* A log may have any number of contexts, each with reasons of its own. */
#define note(notes, ...) ((notes)->count < MAX_NOTES ? gf_notes_add(notes, __VA_ARGS__) : (void)0)

static void note_losses(struct gf_notes *notes, const struct gf_profile *profile)
{
    if (profile->dropped)
        note(notes,
             "Records dropped while recording: %" PRId64 ". Their draws count for too "
             "little. A faster disk or a smaller --budget avoids it.",
             profile->dropped);
    if (profile->damage.lines)
        note(notes, "Damaged lines skipped: %" PRId64 ", the first at line %" PRId64 ".",
             profile->damage.lines, profile->damage.first_line);
    if (profile->lines_left_out)
        note(notes,
             "Lines left out to bound memory: %" PRId64 ". Narrow the report with "
             "--context or --frames.",
             profile->lines_left_out);
    for (const struct gf_run *run = profile->runs; run; run = run->next) {
        const char *slow_ms = gf_run_setting(run, "GPUFRAME_SLOW_MS");
        if (!run->has_ended)
            note(notes, "The log has no end line: the program was killed or is still running, or "
                        "the log was rotated.");
        if (slow_ms)
            note(notes,
                 "Only frames over %.16s ms and their neighbours were written, so the "
                 "percentiles are not those of the whole run.",
                 slow_ms);
    }
}

/* Any other reads a GPU's own counters. */
static const struct {
    const char *name;
    const char *words;
} backend_jobs[] = {
    {"timer", "GPU timing"},
    {"pipeline", "Counting of vertices and fragments"},
    {"experiment", "Stall testing"},
    {"fdinfo", "The kernel's count of GPU use"},
};

static void note_backend(struct gf_notes *notes, const struct gf_backend_status *backend)
{
    const char *job = "Hardware counting";
    for (size_t i = 0; i < GF_COUNT(backend_jobs); i++)
        job = strcmp(backend_jobs[i].name, backend->name) == 0 ? backend_jobs[i].words : job;
    if (backend->active && strstr(backend->reason, "GPU time comes from the CPU clock"))
        note(notes, "This driver's own timers cannot be relied on, so in a sample of frames "
                    "gpuframe waited for the GPU and timed it with the CPU's clock.");
    else
        note(notes, "%s (%s)%s: %s.", job, backend->name, backend->active ? "" : " is off",
             backend->reason);
}

/* A backend for another vendor's GPU has nothing to offer, and so has no fix. */
static void note_backends(struct gf_notes *notes, const struct gf_section *section)
{
    const struct gf_context *context = section->context;
    for (size_t i = 0; i < context->line->backend_count; i++) {
        const struct gf_backend_status *backend = &context->line->backends[i];
        if (!backend->name || !backend->reason)
            continue;
        if (backend->active || backend->fix || gf_backend_is(backend->name, GF_BACKEND_ESSENTIAL))
            note_backend(notes, backend);
        /* Apart from the reason, a command fits on one line and can be pasted. */
        if (backend->fix)
            note(notes, "Fix for %s: %s", backend->name, backend->fix);
    }
}

static void note_clock(struct gf_notes *notes, const struct gf_section *section)
{
    double lowest_hz = (double)section->frames.lowest_hz;
    double highest_hz = (double)section->frames.highest_hz;
    if (highest_hz > STEADY_CLOCK_FACTOR * lowest_hz)
        note(notes,
             "The GPU's clock moved between %.0f and %.0f MHz, so times from different frames "
             "are not comparable. Pin it, as with the performance governor.",
             lowest_hz / 1e6, highest_hz / 1e6);
}

static bool is_disturbed(const struct gf_section *section)
{
    return section->frames.is_disturbed;
}

static bool rests_on_few_frames(const struct gf_section *section)
{
    const struct gf_frames *frames = &section->frames;
    return frames->standing == GF_STANDING_UNDISTURBED &&
           frames->times.count < GF_MIN(FEW_FRAMES, frames->count / 4);
}

static bool is_cut_by_time(const struct gf_section *section)
{
    return section->frames.end == GF_END_TIMEOUT;
}

static bool keeps_its_floor(const struct gf_section *section)
{
    return section->is_isolated && section->row_count && !(section->whole_ns > 0);
}

static bool has_excessive_gpu_time(const struct gf_section *section)
{
    double idle_ns = fmax(gf_series_mean(&section->frames.parts[GF_PART_IDLE_NS]), 0);
    return section->gpu_ns > EXCESSIVE_GPU_FACTOR * (section->frames.median_ns + idle_ns);
}

static bool is_pooled(const struct gf_section *section)
{
    return section->pooled;
}

static bool has_overflow(const struct gf_section *section)
{
    bool overflow = false;
    for (size_t detail = 0; detail < GF_COUNT(section->by_detail); detail++)
        overflow |= section->by_detail[detail].counters.overflow;
    return overflow;
}

static bool lacks_coverage(const struct gf_section *section)
{
    const struct gf_run *run = section->context->run;
    const char *detail = gf_run_setting(run, "GPUFRAME_DETAIL");
    if ((detail && strcmp(detail, "auto") != 0) || gf_run_setting(run, "GPUFRAME_BACKENDS"))
        return false;
    if (!section->row_count)
        return gf_series_mean(&section->frames.parts[GF_PART_DRAWS]) > 0;
    const struct gf_row *top = section->rows[0];
    return top->kind == GF_ROW_DRAW && top->share >= HEAVY_SHARE && !top->trials &&
           !top->tally.stalls.count && !top->tally.stalls.skipped;
}

/* Each is asked about every section. One whose words vary adds them itself. */
static const struct rule {
    bool (*applies)(const struct gf_section *section);
    const char *text;
    void (*add)(struct gf_notes *notes, const struct gf_section *section);
} rules[] = {
    {is_disturbed, "Where marked *, timing the draws disturbed every frame, so frame times include "
                   "that cost. A longer run with default settings avoids it."},
    {rests_on_few_frames, "Timing the draws disturbed most frames, so the median, p95 and p99 rest "
                          "on a few. A longer run has more."},
    {is_cut_by_time,
     "The program never swaps or finishes a frame, so its work was cut into frames by time."},
    {keeps_its_floor, "Each draw's time includes the cost of waiting for it alone, so small draws "
                      "count for too much. A longer run with default settings corrects for that."},
    {.add = note_clock},
    {has_excessive_gpu_time,
     "Where GPU time exceeds the frame time, the measured frames were slower than "
     "most, as on a busy machine. Shares hold better than times there."},
    {is_pooled, "There are too many different draws to tell apart, so the later ones are "
                "pooled in one row. Narrow the report with --context or --frames."},
    {has_overflow, "A counter reached its limit, so some values are too low."},
    {lacks_coverage,
     "Some heavy draws were not timed, or not tested for stalls. A longer run, or a larger "
     "--budget (GPUFRAME_BUDGET), covers more."},
    {.add = note_backends},
};

static void note_stall_kinds(struct gf_notes *notes, const struct gf_groups *groups)
{
    for (size_t i = 0; i < GF_MIN(groups->count, EXPLAINED_GROUPS); i++) {
        const struct gf_stall_mean *stall = &groups->of[i].stall;
        const struct gf_stall_kind *kind = gf_stall_kind_named(stall->kind);
        if (stall->untested)
            note(notes, "≥ marks a lower bound: some kind of stall, or some draw, was not tested.");
        if (stall->is_split)
            note(notes, "Stall: the part of a draw's time that goes away when it is repeated with "
                        "its data in cache.");
        else if (kind && gf_backend_is(stall->source, GF_BACKEND_REPEATS))
            note(notes, "Stall, found by repeating draws: %s.", kind->meaning);
        else if (kind)
            note(notes, "Stall, from the GPU's counters (%s): %s.", stall->source, kind->meaning);
    }
}

struct gf_notes gf_profile_notes(const struct gf_profile *profile, const struct gf_groups *groups)
{
    struct gf_notes notes = {0};
    note_losses(&notes, profile);
    if (profile->contests.latest)
        note(&notes, "Frames that a what-if changed count only in its gains.");
    for (size_t i = 0; i < profile->section_count; i++) {
        for (const struct rule *rule = rules; rule < rules + GF_COUNT(rules); rule++) {
            if (rule->add)
                rule->add(&notes, profile->sections[i]);
            else if (rule->applies(profile->sections[i]))
                note(&notes, "%s", rule->text);
        }
        if (groups)
            note_stall_kinds(&notes, &groups[i]);
    }
    return notes;
}
