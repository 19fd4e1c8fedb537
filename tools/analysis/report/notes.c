/* What a reader must know to trust a report: what was lost, left out or could not be measured. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "tools/analysis/report/report.h"
#include "tools/util/text.h"

#define MAX_NOTES 32
#define HEAVY_SHARE 0.1
#define EXCESSIVE_GPU_FACTOR 1.25
#define STEADY_CLOCK_FACTOR 1.05

static void GF_PRINTF(2) note(struct gf_report *report, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    gf_need(length < 0 ? NULL : text);

    bool is_wanted = report->note_count < MAX_NOTES;
    for (size_t i = 0; is_wanted && i < report->note_count; i++)
        is_wanted = strcmp(report->notes[i], text) != 0;
    if (is_wanted)
        *GF_APPEND(report->notes, report->note_count) = text;
    else
        free(text);
}

static void note_losses(struct gf_report *report)
{
    const struct gf_profile *profile = report->profile;
    if (profile->dropped)
        note(report,
             "Records dropped while recording: %" PRId64 ". Their draws count for too "
             "little. A faster disk or less detail avoids it.",
             profile->dropped);
    if (profile->damage.lines)
        note(report, "Damaged lines skipped: %" PRId64 ", the first at line %" PRId64 ".",
             profile->damage.lines, profile->damage.first_line);
    if (profile->lines_left_out)
        note(report,
             "Lines left out to bound memory: %" PRId64 ". Narrow the report with "
             "--context or --frames.",
             profile->lines_left_out);
    for (const struct gf_run *run = profile->runs; run; run = run->next) {
        const char *slow_ms = gf_run_setting(run, "GPUFRAME_SLOW_MS");
        if (!run->has_ended)
            note(report, "The log has no end line: the program was killed or is still running, or "
                         "the log was rotated.");
        if (slow_ms)
            note(report,
                 "Only frames over %.16s ms and their neighbours were written, so the "
                 "percentiles are not those of the whole run.",
                 slow_ms);
    }
}

/* A backend for another vendor's GPU has nothing to offer, and so has no fix. */
static void note_backends(struct gf_report *report, const struct gf_context *context)
{
    for (size_t i = 0; i < context->line->backend_count; i++) {
        const struct gf_backend_status *backend = &context->line->backends[i];
        if (!backend->name || !backend->reason)
            continue;
        if (backend->active || backend->fix || gf_backend_is(backend->name, GF_BACKEND_ESSENTIAL))
            note(report, "%s%s: %s.", backend->name, backend->active ? "" : " is off",
                 backend->reason);
        /* Apart from the reason, a command fits on one line and can be pasted. */
        if (backend->fix)
            note(report, "Fix for %s: %s", backend->name, backend->fix);
    }
}

static void note_stall_kind(struct gf_report *report, const struct gf_stall_mean *stall)
{
    static const struct {
        const char *kind;
        const char *meaning;
    } kinds[] = {
        {"texture", "texture stalls only, not vertex fetch or the framebuffer"},
        {"shader", "time that cores had threads but could not issue"},
        {"bus", "time that memory refused requests"},
    };
    for (size_t i = 0; stall->kind && i < GF_COUNT(kinds); i++) {
        if (strcmp(kinds[i].kind, stall->kind) == 0)
            note(report, "Stall (%s, from %s): %s.", stall->kind, stall->source, kinds[i].meaning);
    }
}

static void note_section(struct gf_report *report, const struct gf_section *section)
{
    if (section->frames.is_disturbed)
        note(report,
             "Where every frame was measured in detail (*), frame times include that cost.");
    if (section->frames.end == GF_END_TIMEOUT)
        note(report, "The program marks no frames, so they were cut by time.");
    if (section->is_isolated && section->row_count && !(section->whole_ns > 0))
        note(report, "Where no frame was timed whole, each draw's time includes the cost of "
                     "isolating it, and small draws count for too much. A longer run corrects it.");
    if ((double)section->frames.highest_hz >
        STEADY_CLOCK_FACTOR * (double)section->frames.lowest_hz)
        note(report,
             "The GPU's clock moved between %.0f and %.0f MHz, so times from different frames "
             "are not comparable. Pin it, as with the performance governor.",
             (double)section->frames.lowest_hz / 1e6, (double)section->frames.highest_hz / 1e6);
    if (section->gpu_ns >
        EXCESSIVE_GPU_FACTOR * (section->frames.median_ns +
                                fmax(gf_series_mean(&section->frames.parts[GF_PART_IDLE_NS]), 0)))
        note(report, "Where GPU time exceeds the frame time, the measured frames were slower than "
                     "most, as on a busy machine. Shares hold better than times there.");
    if (section->pooled)
        note(report, "There are too many different draws to tell apart, so the later ones are "
                     "pooled. Narrow the report with --context or --frames.");
    for (size_t detail = 0; detail < GF_COUNT(section->by_detail); detail++) {
        if (section->by_detail[detail].counters.overflow)
            note(report, "A counter reached its limit, so some values are too low.");
    }
}

static bool lacks_trial(const struct gf_row *row)
{
    return row->kind == GF_ROW_DRAW && row->share >= HEAVY_SHARE && !row->trials &&
           !row->tally.stalls.count && !row->tally.stalls.skipped;
}

static void note_coverage(struct gf_report *report, const struct gf_section *section)
{
    const struct gf_run *run = section->context->run;
    const char *detail = gf_run_setting(run, "GPUFRAME_DETAIL");
    if ((detail && strcmp(detail, "auto") != 0) || gf_run_setting(run, "GPUFRAME_BACKENDS"))
        return;
    bool draws = gf_series_mean(&section->frames.parts[GF_PART_DRAWS]) > 0;
    if (section->row_count ? lacks_trial(section->rows[0]) : draws)
        note(report, "Some heavy draws were not measured or tried. A longer run, or a larger "
                     "--budget (GPUFRAME_BUDGET), covers more.");
}

void gf_report_gather_notes(struct gf_report *report)
{
    note_losses(report);
    for (size_t i = 0; i < report->profile->section_count; i++) {
        note_section(report, report->profile->sections[i]);
        note_coverage(report, report->profile->sections[i]);
        note_backends(report, report->profile->sections[i]->context);
        for (size_t group = 0; group < GF_MIN(report->groups[i].count, 10); group++)
            note_stall_kind(report, &report->groups[i].of[group].stall);
    }
}
