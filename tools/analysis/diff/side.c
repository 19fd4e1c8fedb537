#include "tools/analysis/diff/side.h"

#include "tools/analysis/diff/batches.h"

/* Past this many tracks draws get none, and past twice as many nothing does. */
#define MAX_DRAW_TRACKS 16384
/* The standard deviations between runs that are assumed of a side with one. */
#define TIME_DRIFT 0.03
#define SOFTWARE_TIME_DRIFT 0.08
#define COUNT_DRIFT 0.01
/* The floor of isolation is solved for, and may be off by this part of itself. */
#define FLOOR_ERROR 0.25
#define ERRORS_IN_INTERVAL 1.96

/* One figure over a run. Times enter as the robust means of blocks, as they do in the profile. */
struct track {
    struct gf_series block;
    struct gf_batches batches;
    int64_t least_ns; /* 0 if no time came */
};

static uint64_t context_key(uint32_t run, uint32_t context)
{
    return gf_hash_number(GF_HASH_SEED, (uint64_t)run << 32 | context);
}

static uint64_t frames_key(uint32_t run, uint32_t context, uint32_t surface, enum gf_detail detail)
{
    return gf_hash_number(context_key(run, context), (uint64_t)(detail + 1) << 32 | surface);
}

static struct track *track_for(struct gf_side *side, uint64_t key, size_t limit)
{
    return side->tracks.count < limit ? gf_need(gf_map_insert(&side->tracks, key))
                                      : gf_map_find(&side->tracks, key);
}

static void add_time(struct track *track, int64_t ns)
{
    if (!track || ns < 0)
        return;
    if (ns > 0 && (!track->least_ns || ns < track->least_ns))
        track->least_ns = ns;
    gf_series_add(&track->block, (double)ns);
    if (track->block.count == GF_SERIES_BLOCK) {
        gf_batches_add(&track->batches, gf_series_mean(&track->block));
        track->block = (struct gf_series){0};
    }
}

static void add_amount(struct track *track, int64_t amount)
{
    if (track && amount >= 0)
        gf_batches_add(&track->batches, (double)amount);
}

static struct track *frames_track(struct gf_side *side, uint64_t key, const char *name)
{
    return track_for(side, gf_hash_text(key, name), 2 * MAX_DRAW_TRACKS);
}

static void observe_frame(struct gf_side *side, uint32_t run, const struct gf_frame_record *frame)
{
    uint64_t key = frames_key(run, frame->context, frame->surface, frame->detail);
    const struct gf_measures *measures = &frame->measures;
    struct gf_progress *progress = gf_need(gf_map_insert(&side->progress, run));
    progress->frames++;
    progress->last_ns = GF_MAX(progress->last_ns, measures->start_ns);
    add_time(frames_track(side, key, "gpu_ns"), frame->frame ? measures->gpu_ns : GF_ABSENT);
    add_time(frames_track(side, key, "cpu_ns"), frame->cpu_ns);
    if (frame->wall_ns != GF_ABSENT)
        add_amount(frames_track(side, key, "wall_ns"), gf_frame_time_ns(frame));
    for (size_t i = 0; i < measures->counter_count; i++)
        add_amount(frames_track(side, key, measures->counters[i].name),
                   measures->counters[i].value);
}

static void observe(const struct gf_line *line, void *data)
{
    const struct gf_work_record *work = &line->work;
    if (line->type == GF_LINE_FRAME && line->frame.record.end != GF_END_EXIT)
        observe_frame(data, line->run_serial, &line->frame.record);
    if ((line->type == GF_LINE_DRAW || line->type == GF_LINE_OP) && work->count == 1 &&
        work->shared == 1) {
        uint64_t key = gf_hash_number(context_key(line->run_serial, work->context), work->id);
        add_time(track_for(data, key, MAX_DRAW_TRACKS), work->measures.gpu_ns);
    }
}

static noreturn void refuse_empty(const struct gf_side *side)
{
    struct gf_phrase cause = {0};
    if (side->context)
        cause = gf_phrase(" in context %" PRIu32 "; 'gpuframe report' lists the contexts",
                          side->context);
    else if (side->profile->runs && !side->profile->runs->has_ended)
        cause = gf_phrase(", and no end line: the program may have crashed");
    gf_fail("%s: there is no whole frame to compare%s", side->logs.operand, cause.text);
}

void gf_side_load(struct gf_side *side, struct gf_profile_options filter,
                  const struct gf_metric_options *options)
{
    side->progress.value_size = sizeof(struct gf_progress);
    filter.context = side->context;
    side->tracks.value_size = sizeof(struct track);
    filter.observe = observe;
    filter.observer = side;
    side->profile = gf_profile_load(side->logs.of, side->logs.count, &filter);
    if (!side->profile)
        exit(GF_EXIT_BAD_INPUT);
    if (!side->profile->section_count)
        refuse_empty(side);
    side->findings = gf_findings_gather(side->profile, options);
}

struct gf_progress gf_side_progress(const struct gf_side *side, const struct gf_run *run)
{
    const struct gf_progress *progress = gf_map_find(&side->progress, run->serial);
    return progress ? *progress : (struct gf_progress){0};
}

size_t gf_side_run_count(const struct gf_side *side)
{
    size_t count = 0;
    for (const struct gf_run *run = side->profile->runs; run; run = run->next)
        count++;
    return count;
}

static const struct track *track_at(const struct gf_side *side, uint64_t key)
{
    static const struct track none;
    const struct track *track = gf_map_find(&side->tracks, key);
    return track ? track : &none;
}

static const struct track *track_of(const struct gf_side *side, const struct gf_section *section,
                                    enum gf_detail detail, const char *name)
{
    const struct gf_context *context = section->context;
    uint64_t key = frames_key(context->run->serial, context->serial, section->surface, detail);
    return track_at(side, gf_hash_text(key, name));
}

static double time_drift(const struct gf_section *section)
{
    return section->context->line->software ? SOFTWARE_TIME_DRIFT : TIME_DRIFT;
}

static struct gf_observation time_of(const struct gf_section *section,
                                     const struct gf_series *series,
                                     const struct gf_batches *batches)
{
    struct gf_observation time = {gf_series_mean(series), gf_series_error(series),
                                  (double)series->count - 1, time_drift(section)};
    /* Two batches have one degree of freedom, which would make any interval useless. */
    if (batches->count > 2 && gf_batches_error(batches) > time.error) {
        time.error = gf_batches_error(batches);
        time.freedom = batches->count - 1;
    }
    return time;
}

/* The frames that the section's GPU time comes from. */
static enum gf_detail timed_detail(const struct gf_section *section)
{
    if (section->by_detail[GF_DETAIL_PASS].gpu_ns.count)
        return GF_DETAIL_PASS;
    return isnan(section->whole_ns) && section->by_detail[GF_DETAIL_NONE].gpu_ns.count
               ? GF_DETAIL_NONE
               : GF_DETAIL_DRAW;
}

/* Those that its frame times come from. */
static enum gf_detail paced_detail(const struct gf_section *section)
{
    const int64_t *frames = section->frames.by_detail;
    if (!section->frames.is_disturbed)
        return GF_DETAIL_NONE;
    return frames[GF_DETAIL_PASS] > frames[GF_DETAIL_DRAW] ? GF_DETAIL_PASS : GF_DETAIL_DRAW;
}

struct gf_observation gf_side_gpu_ns(const struct gf_side *side, const struct gf_section *section)
{
    enum gf_detail detail = timed_detail(section);
    struct gf_observation time = time_of(section, &section->by_detail[detail].gpu_ns,
                                         &track_of(side, section, detail, "gpu_ns")->batches);
    time.value = section->gpu_ns;
    return time;
}

/* Frames of every detail count, since isolating draws only adds time too. */
struct gf_observation gf_side_fastest_gpu_ns(const struct gf_side *side,
                                             const struct gf_section *section)
{
    struct gf_observation time = {NAN, NAN};
    if (section->opening_frames) /* It would be one of the loading screen's. */
        return time;
    for (enum gf_detail detail = 0; detail <= GF_DETAIL_DRAW; detail++) {
        int64_t ns = track_of(side, section, detail, "gpu_ns")->least_ns;
        time.value = fmin(time.value, ns ? (double)ns : NAN);
    }
    return time;
}

struct gf_observation gf_side_cpu_ns(const struct gf_side *side, const struct gf_section *section)
{
    return time_of(section, &section->frames.parts[GF_PART_CPU_NS],
                   &track_of(side, section, paced_detail(section), "cpu_ns")->batches);
}

/* How many frames fall below a percentile is binomial, which says between which two it lies. */
struct gf_observation gf_side_percentile_ns(const struct gf_side *side,
                                            const struct gf_section *section, double fraction)
{
    const struct gf_histogram *times = &section->frames.times;
    const struct gf_batches *batches =
        &track_of(side, section, paced_detail(section), "wall_ns")->batches;
    double samples = gf_batches_independent_samples(batches);
    double reach = ERRORS_IN_INTERVAL * sqrt(fraction * (1 - fraction) / samples);
    /* One rank at least, or the slowest frame of a short run would pass for an exact p99. */
    reach = fmax(reach, 1 / samples);
    double value = gf_histogram_percentile(times, fraction);
    double low = gf_histogram_percentile(times, fmax(fraction - reach, 1e-6));
    double high = gf_histogram_percentile(times, fmin(fraction + reach, 1));
    double error = samples > 1 ? fmax(high - value, value - low) / ERRORS_IN_INTERVAL : NAN;
    return (struct gf_observation){value, error, batches->count - 1, time_drift(section)};
}

static struct gf_observation count_of(double value, const struct gf_batches *batches)
{
    double error = gf_batches_error(batches);
    /* A count that is the same in every frame will be the same in another run. */
    return (struct gf_observation){value, error, batches->count - 1, error == 0 ? 0 : COUNT_DRIFT};
}

struct gf_observation gf_side_counter(const struct gf_side *side, const struct gf_section *section,
                                      const char *name, double value)
{
    enum gf_detail detail = gf_section_frame_tally(section) - section->by_detail;
    const struct gf_batches *batches = &track_of(side, section, detail, name)->batches;
    if (!batches->samples)
        batches = &track_of(side, section, GF_DETAIL_NONE, name)->batches;
    return count_of(value, batches);
}

struct gf_observation gf_side_amount(const struct gf_side *side, const struct gf_section *section,
                                     double value)
{
    struct gf_observation amount = gf_side_gpu_ns(side, section);
    amount.error *= value / amount.value;
    amount.value = value;
    return amount;
}

/* NAN if the draws that were never counted take too much of the time. */
static double sum_of_draws(const struct gf_section *section, size_t index, bool *is_lower_bound)
{
    double sum = NAN, share = 0, uncounted_share = 0;
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        if (row->presence == 0)
            continue;
        double count = row->presence * gf_counters_mean_at(&row->tally.counters, index);
        gf_accumulate(&sum, count);
        if (row->kind == GF_ROW_OP)
            continue;
        *is_lower_bound |= isnan(count);
        share += fmax(row->share, 0);
        uncounted_share += isnan(count) ? fmax(row->share, 0) : 0;
    }
    return uncounted_share <= GF_MOST_UNCOUNTED * share ? sum : NAN;
}

/* A frame has the counter if all its draws do. Few such frames may all be from the run's start. */
struct gf_observation gf_side_draw_counter(const struct gf_side *side,
                                           const struct gf_section *section, size_t index,
                                           bool *is_lower_bound)
{
    const struct gf_counters *frames = &section->by_detail[GF_DETAIL_DRAW].counters;
    int64_t counted = index < frames->count ? frames->means[index].count : 0;
    double sum = sum_of_draws(section, index, is_lower_bound);
    if (2 * counted <= section->draw_frames && !isnan(sum)) {
        struct gf_observation count = gf_side_amount(side, section, sum);
        count.drift = COUNT_DRIFT;
        return count;
    }
    *is_lower_bound = false;
    const char *name = section->context->counters[index].name;
    return count_of(gf_counters_mean_at(frames, index),
                    &track_of(side, section, GF_DETAIL_DRAW, name)->batches);
}

struct gf_observation gf_side_row_ns(const struct gf_side *side, const struct gf_row *row)
{
    const struct gf_section *section = row->section;
    uint64_t key = context_key(section->context->run->serial, section->context->serial);
    struct gf_observation time = time_of(section, &row->tally.gpu_ns,
                                         &track_at(side, gf_hash_number(key, row->id))->batches);
    time.value = row->frame_ns;
    time.error = row->presence * hypot(time.error, FLOOR_ERROR * section->floor_ns);
    /* Draws that were isolated are scaled to the whole frame, and so share its error. */
    struct gf_observation whole = gf_side_gpu_ns(side, section);
    if (section->is_isolated && section->whole_ns > 0 && whole.error > 0)
        time.error = hypot(time.error, time.value * whole.error / whole.value);
    return time;
}
