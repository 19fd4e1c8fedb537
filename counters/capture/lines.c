#include "counters/capture/lines.h"

#include <stdlib.h>

#include "output/log.h"
#include "output/stall.h"

/* A sum with a part missing would be a wrong number. */
static int64_t sum(int64_t a, int64_t b)
{
    return a == GF_ABSENT || b == GF_ABSENT ? GF_ABSENT : a + b;
}

/* Of memory in use, the latest reading holds. Any other level is a rate, true of its span alone. */
static int64_t combine(const struct gf_counter_info *counter, int64_t so_far, int64_t next)
{
    if (!counter->level)
        return sum(so_far, next);
    if (!gf_backend_is(counter->backend, GF_BACKEND_AMOUNTS))
        return GF_ABSENT;
    return next == GF_ABSENT ? so_far : next;
}

static void add_to_total(const struct gf_sources *sources, struct gf_total *total,
                         const struct gf_sample *part)
{
    struct gf_sample *whole = &total->sample;
    bool is_first = !total->has_spans;
    if (is_first)
        *whole = (struct gf_sample){.gpu_hz = GF_ABSENT, .counts = total->counts};
    total->has_spans = true;
    whole->gpu_ns = sum(whole->gpu_ns, part->gpu_ns);
    whole->gpu_hz = part->gpu_hz != GF_ABSENT ? part->gpu_hz : whole->gpu_hz;
    whole->overflow |= part->overflow;
    whole->unaligned |= part->unaligned;
    for (size_t i = 0; i < sources->counter_count; i++) {
        whole->counts[i] = is_first
                               ? part->counts[i]
                               : combine(&sources->counters[i], whole->counts[i], part->counts[i]);
    }
}

/* `counts` is where the measures' list is kept. */
static void fill_measures(const struct gf_sources *sources, const struct gf_sample *sample,
                          struct gf_measures *measures, struct gf_count *counts)
{
    measures->gpu_ns = sample->gpu_ns;
    measures->overflow = sample->overflow;
    measures->unaligned = sample->unaligned;
    for (size_t i = 0; i < sources->counter_count; i++) {
        if (sample->counts[i] != GF_ABSENT)
            counts[measures->counter_count++] =
                (struct gf_count){sources->counters[i].name, sample->counts[i]};
    }
    measures->counters = measures->counter_count ? counts : NULL;

    /* The experiment's answer gives way to a count of waiting shaders, but not to the bus's. */
    struct gf_stall *stall = &measures->memory_stall;
    struct gf_stall counted = gf_sources_stall(sources, sample);
    if (counted.kind && (!stall->kind || gf_stall_is_cores_time(counted.kind)))
        *stall = counted;
    else if (stall->kind)
        stall->ns = sample->gpu_ns == GF_ABSENT ? GF_ABSENT
                                                : (int64_t)(stall->ratio * (double)sample->gpu_ns);
}

static void take_total(const struct gf_sources *sources, struct gf_total *total,
                       struct gf_measures *measures, struct gf_count *counts)
{
    measures->gpu_ns = GF_ABSENT;
    if (total->has_spans)
        fill_measures(sources, &total->sample, measures, counts);
    total->has_spans = false;
}

static void log_work(struct gf_work *work)
{
    work->record.label = *work->label ? work->label : NULL;
    gf_log_work(&work->record);
}

static void log_members(struct gf_logged_span *span)
{
    int64_t gpu_ns = span->span.sample.gpu_ns, count = (int64_t)span->member_count;
    for (int64_t i = 0; i < count; i++) {
        struct gf_work_record *record = &span->members[i].record;
        record->shared = count;
        record->measures.memory_stall = (struct gf_stall){0};
        record->measures.gpu_ns =
            gpu_ns == GF_ABSENT ? GF_ABSENT : gpu_ns * (i + 1) / count - gpu_ns * i / count;
        log_work(&span->members[i]);
    }
}

void gf_lines_log_span(struct gf_lines *lines, struct gf_logged_span *span)
{
    const struct gf_sample *sample = &span->span.sample;
    struct gf_work_record *record = &span->work.record;
    struct gf_count counts[GF_MAX_COUNTERS];
    add_to_total(lines->sources, &lines->pass, sample);
    add_to_total(lines->sources, &lines->frame, sample);
    gf_sampler_add_time(lines->sampler, span->ticket, sample->gpu_ns);

    if (span->members) {
        log_members(span);
    } else if (span->has_line) {
        fill_measures(lines->sources, sample, &record->measures, counts);
        log_work(&span->work);
    }
    free(span->trial);
    free(span->members);
}

void gf_lines_log_pass(struct gf_lines *lines, struct gf_pass_record pass)
{
    struct gf_count counts[GF_MAX_COUNTERS];
    take_total(lines->sources, &lines->pass, &pass.measures, counts);
    gf_log_pass(&pass);
}

void gf_lines_log_frame(struct gf_lines *lines, struct gf_frame_record frame)
{
    struct gf_count counts[GF_MAX_COUNTERS];
    frame.gpu_hz = lines->frame.has_spans ? lines->frame.sample.gpu_hz : GF_ABSENT;
    take_total(lines->sources, &lines->frame, &frame.measures, counts);
    lines->pass.has_spans = false;
    gf_log_frame(&frame);
    free((void *)frame.events);
}
