/* Frame times, what bounds them, and why the slowest frames were slow. */
#include "tools/analysis/profile/steps.h"

/* The part of a frame, or of a slow frame's excess, that explains it. */
#define DOMINANT 0.7
#define MAJOR 0.4
#define REFRESH_TOLERANCE 0.03
/* Held to a refresh, three frames in four take at least this part of the median. */
#define STEADY 0.85
/* The library adds less than this to many frames, by design. */
#define LEAST_HITCH_NS (10.0 * GF_NS_PER_MS)

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

#define PART(member) #member, offsetof(struct gf_frame_record, member)

const struct gf_part_key gf_parts[GF_PART_COUNT] = {
    [GF_PART_COMPILE_NS] = {PART(compile_ns)},
    [GF_PART_UPLOAD_NS] = {PART(upload_ns)},
    [GF_PART_SYNC_NS] = {PART(sync_ns)},
    [GF_PART_SWAP_NS] = {PART(swap_ns)},
    [GF_PART_CPU_NS] = {PART(cpu_ns)},
    [GF_PART_IDLE_NS] = {PART(idle_ns)},
    [GF_PART_UPLOAD_BYTES] = {PART(upload_bytes)},
    [GF_PART_DRAWS] = {PART(draws)},
    [GF_PART_GPU_HZ] = {PART(gpu_hz)},
};

struct gf_slow_frame gf_frame_figures(const struct gf_frame_record *record)
{
    struct gf_slow_frame frame = {
        .frame = record->frame,
        .start_ns = gf_or_nan(record->measures.start_ns),
        .time_ns = (double)gf_frame_time_ns(record),
        .gpu_ns = gf_or_nan(record->measures.gpu_ns),
        .gap = record->gap,
    };
    for (size_t i = 0; i < GF_PART_COUNT; i++)
        frame.parts[i] = gf_or_nan(*(const int64_t *)((const char *)record + gf_parts[i].offset));
    /* It is absent where the gap was too short to sleep in. */
    frame.parts[GF_PART_IDLE_NS] = or_zero(frame.parts[GF_PART_IDLE_NS]);
    return frame;
}

static double time_of(const void *frame)
{
    return ((const struct gf_slow_frame *)frame)->time_ns;
}

void gf_frames_trim_slowest(struct gf_frames *frames, size_t limit)
{
    struct gf_slow_frame *all = frames->slowest;
    if (all)
        gf_rank(all, frames->slowest_count, sizeof(*all), time_of);
    if (!all || frames->slowest_count <= limit)
        return;
    frames->forgotten_ns = fmax(frames->forgotten_ns, all[limit].time_ns);
    frames->slowest = NULL;
    for (frames->slowest_count = 0; frames->slowest_count < limit;) {
        struct gf_slow_frame frame = all[frames->slowest_count];
        *GF_APPEND(frames->slowest, frames->slowest_count) = frame;
    }
    free(all);
}

/* Only freezes, compiles and uploads are surely the program's own doing in a measured frame. */
static void offer_slow_frame(struct gf_frames *frames, const struct gf_timed_frame *timed)
{
    struct gf_slow_frame frame = timed->figures;
    double own_ns = frame.time_ns;
    frame.is_disturbed = timed->detail != GF_DETAIL_NONE;
    if (frame.is_disturbed) {
        frame.time_ns -= timed->overhead_ns;
        frame.gpu_ns = frame.parts[GF_PART_SYNC_NS] = frame.parts[GF_PART_SWAP_NS] = NAN;
        frame.parts[GF_PART_CPU_NS] = NAN;
        own_ns = frame.freeze_ns + or_zero(frame.parts[GF_PART_COMPILE_NS]) +
                 or_zero(frame.parts[GF_PART_UPLOAD_NS]);
    }
    if (frame.is_disturbed && frame.frame && timed->overhead_ns >= LEAST_HITCH_NS &&
        own_ns < LEAST_HITCH_NS) {
        frame.time_ns += timed->overhead_ns;
        own_ns = frame.own_ns = timed->overhead_ns;
    }
    if (own_ns >= GF_SLOW_MARGIN_NS && frame.time_ns > frames->forgotten_ns && !timed->is_spared)
        *GF_APPEND(frames->slowest, frames->slowest_count) = frame;
}

static enum gf_standing standing_of(const struct gf_timed_frame *frame)
{
    if (frame->figures.frame == 0)
        return GF_STANDING_START_UP;
    if (frame->is_spared)
        return GF_STANDING_SPARED;
    return frame->detail != GF_DETAIL_NONE ? GF_STANDING_DISTURBED : GF_STANDING_UNDISTURBED;
}

void gf_frames_add_time(struct gf_frames *frames, const struct gf_timed_frame *frame,
                        struct gf_store *store)
{
    offer_slow_frame(frames, frame);
    enum gf_standing standing = standing_of(frame);
    if (!frames->times.count || standing > frames->standing) {
        gf_histogram_finish(&frames->times);
        memset(frames->parts, 0, sizeof(frames->parts));
        frames->standing = standing;
        frames->is_disturbed = frame->detail != GF_DETAIL_NONE || frame->is_spared;
    }
    if (standing != frames->standing)
        return;
    gf_histogram_add(&frames->times, store, frame->figures.time_ns);
    for (size_t part = 0; part < GF_PART_COUNT; part++)
        gf_series_add(&frames->parts[part], frame->figures.parts[part]);
}

void gf_frames_add(struct gf_frames *frames, const struct gf_frame_record *frame)
{
    if (!frames->count++)
        frames->first = frame->frame;
    frames->by_detail[frame->detail]++;
    if (frame->gpu_hz > 0 && (!frames->lowest_hz || frame->gpu_hz < frames->lowest_hz))
        frames->lowest_hz = frame->gpu_hz;
    frames->highest_hz = GF_MAX(frames->highest_hz, frame->gpu_hz);
    if (!gf_frame_is_timed(frame))
        return;
    frames->end = frame->end;
    frames->has_swapped |= frame->end == GF_END_SWAP;
    frames->wall_ns += (double)frame->wall_ns;
    frames->overhead_ns += (double)GF_MAX(frame->overhead_ns, 0);
}

static double usual(const struct gf_frames *frames, enum gf_part part)
{
    return or_zero(gf_series_mean(&frames->parts[part]));
}

bool gf_is_refresh_period(double ns)
{
    static const double rates_hz[] = {24, 30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240};
    for (size_t i = 0; i < GF_COUNT(rates_hz); i++) {
        if (fabs(ns * rates_hz[i] / GF_NS_PER_S - 1) <= REFRESH_TOLERANCE)
            return true;
    }
    return false;
}

static const char *bound_of(const struct gf_frames *frames, double gpu_ns)
{
    double frame_ns = frames->median_ns, idle_ns = usual(frames, GF_PART_IDLE_NS);
    double gpu = gpu_ns / frame_ns, cpu = usual(frames, GF_PART_CPU_NS) / frame_ns;
    double swap = usual(frames, GF_PART_SWAP_NS) / frame_ns;
    double sync = usual(frames, GF_PART_SYNC_NS) / frame_ns;
    if (idle_ns > frame_ns && !(gpu_ns >= DOMINANT * (frame_ns + idle_ns)))
        return "idle";
    if (gpu >= DOMINANT)
        return "gpu";
    /* A swap waits for the GPU too, so only the rest of it counts. */
    bool is_steady = gf_histogram_percentile(&frames->times, 0.25) >= STEADY * frame_ns;
    if (swap - or_zero(gpu) >= 1 - DOMINANT && cpu < DOMINANT && is_steady &&
        gf_is_refresh_period(frame_ns + idle_ns))
        return "vsync";
    if (swap - or_zero(gpu) >= MAJOR)
        return "swap";
    if (cpu >= DOMINANT)
        return "cpu";
    if (gpu >= MAJOR && gpu >= cpu)
        return "gpu";
    return sync >= MAJOR ? "sync" : NULL;
}

/* The causes overlap (a compile is CPU time, the GPU holds up a swap), so the narrowest wins. */
static void find_cause(const struct gf_frames *frames, struct gf_slow_frame *slow, double gpu_ns)
{
    const struct {
        const char *name;
        double excess_ns;
    } causes[] = {
        {"measuring", slow->own_ns > 0 ? slow->own_ns : NAN},
        {"blocked", slow->freeze_ns > 0 ? slow->freeze_ns : NAN},
        {"compile", slow->parts[GF_PART_COMPILE_NS] - usual(frames, GF_PART_COMPILE_NS)},
        {"upload", slow->parts[GF_PART_UPLOAD_NS] - usual(frames, GF_PART_UPLOAD_NS)},
        {"gpu", slow->gpu_ns - gpu_ns},
        {"sync", slow->parts[GF_PART_SYNC_NS] - usual(frames, GF_PART_SYNC_NS)},
        {"swap", slow->parts[GF_PART_SWAP_NS] - usual(frames, GF_PART_SWAP_NS)},
        {"cpu", slow->parts[GF_PART_CPU_NS] - usual(frames, GF_PART_CPU_NS)},
    };
    double excess_ns = slow->time_ns - frames->median_ns;
    double enough_ns = slow->is_disturbed ? GF_SLOW_MARGIN_NS : MAJOR * excess_ns;
    for (size_t i = 0; i < GF_COUNT(causes); i++) {
        if (causes[i].excess_ns >= enough_ns) {
            slow->cause = causes[i].name;
            slow->cause_ns = causes[i].excess_ns;
            return;
        }
    }
    /* Without the thread's CPU time, nothing shows that it was not running. */
    if (!isnan(slow->parts[GF_PART_CPU_NS])) {
        slow->cause = "blocked";
        slow->cause_ns = excess_ns - fmax(causes[GF_COUNT(causes) - 1].excess_ns, 0);
    }
}

static bool gap_explains(const struct gf_slow_frame *slow)
{
    bool is_programs_own =
        slow->cause && (strcmp(slow->cause, "cpu") == 0 || strcmp(slow->cause, "blocked") == 0);
    return is_programs_own && (double)slow->gap.ns >= slow->cause_ns / 2;
}

/* Where every frame is measured, the user has asked for that. */
static bool is_own_hitch(const struct gf_frames *frames, const struct gf_slow_frame *slow)
{
    return frames->standing == GF_STANDING_UNDISTURBED &&
           slow->own_ns > (GF_SLOW_FACTOR - 1) * frames->median_ns;
}

/* Needs the median. */
static void keep_slow_frames(struct gf_frames *frames, double gpu_ns)
{
    double slow_ns =
        fmax(GF_SLOW_FACTOR * frames->median_ns, frames->median_ns + GF_SLOW_MARGIN_NS);
    size_t kept = 0;
    for (size_t i = 0; i < frames->slowest_count; i++) {
        struct gf_slow_frame slow = frames->slowest[i];
        if (slow.own_ns > 0 && !is_own_hitch(frames, &slow)) {
            slow.time_ns -= slow.own_ns;
            slow.own_ns = 0;
        }
        frames->own_count += slow.own_ns > 0;
        find_cause(frames, &slow, gpu_ns);
        if (!gap_explains(&slow))
            slow.gap = (struct gf_gap){0};
        if (slow.freeze_ns > 0 || slow.own_ns > 0 ||
            (slow.time_ns > slow_ns && (slow.cause || !slow.is_disturbed)))
            frames->slowest[kept++] = slow;
    }
    frames->slowest_count = kept;
    frames->slow_count = (int64_t)kept;
    if (frames->forgotten_ns <= slow_ns || frames->standing != GF_STANDING_UNDISTURBED)
        return;
    /* The histogram has those that were forgotten, but not every kind of frame. */
    int64_t count = gf_histogram_count_above(&frames->times, slow_ns);
    for (const struct gf_slow_frame *slow = frames->slowest; slow < frames->slowest + kept; slow++)
        count += !slow->frame || (slow->is_disturbed && !(slow->freeze_ns > 0));
    frames->slow_count = GF_MAX(frames->slow_count, count);
}

void gf_frames_conclude(struct gf_frames *frames, double gpu_ns, struct gf_store *store)
{
    bool is_usual = frames->standing == GF_STANDING_UNDISTURBED;
    /* Measuring causes no freeze, so one counts whatever frame it fell in. */
    for (size_t i = 0; is_usual && i < frames->slowest_count; i++) {
        if (frames->slowest[i].is_disturbed && frames->slowest[i].freeze_ns > 0)
            gf_histogram_add(&frames->times, store,
                             frames->slowest[i].time_ns - frames->slowest[i].own_ns);
    }
    frames->median_ns = gf_histogram_percentile(&frames->times, 0.5);
    frames->p95_ns = gf_histogram_percentile(&frames->times, 0.95);
    frames->p99_ns = gf_histogram_percentile(&frames->times, 0.99);
    /* Measuring makes the CPU wait for the GPU, which would always look bound by it. */
    frames->bound = is_usual ? bound_of(frames, gpu_ns) : NULL;
    keep_slow_frames(frames, gpu_ns);
}
