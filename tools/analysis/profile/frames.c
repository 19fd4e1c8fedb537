/* Frame times, what bounds them, and why the slowest frames were slow. */
#include "tools/analysis/profile/steps.h"

/* A frame is slow if it passes the median by both of these. */
#define SLOW_FACTOR 2.0
#define SLOW_MARGIN_NS (4.0 * GF_NS_PER_MS)
/* The part of a frame, or of a slow frame's excess, that explains it. */
#define DOMINANT 0.7
#define MAJOR 0.4
#define REFRESH_TOLERANCE 0.03
/* Held to a refresh, three frames in four take at least this part of the median. */
#define STEADY 0.85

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

static struct gf_slow_frame parts_of(const struct gf_frame_record *record)
{
    struct gf_slow_frame frame = {
        .frame = record->frame,
        .time_ns = (double)gf_frame_time_ns(record),
        .gpu_ns = gf_or_nan(record->measures.gpu_ns),
    };
    for (size_t i = 0; i < GF_PART_COUNT; i++)
        frame.parts[i] = gf_or_nan(*(const int64_t *)((const char *)record + gf_parts[i].offset));
    /* It is absent where the gap was too short to sleep in. */
    frame.parts[GF_PART_IDLE_NS] = or_zero(frame.parts[GF_PART_IDLE_NS]);
    return frame;
}

static void offer_slow_frame(struct gf_frames *frames, const struct gf_slow_frame *frame)
{
    size_t place = frames->slowest_count;
    if (place < GF_SLOWEST_FRAMES)
        frames->slowest_count++;
    else if (frame->time_ns <= frames->slowest[--place].time_ns)
        return;
    for (; place && frames->slowest[place - 1].time_ns < frame->time_ns; place--)
        frames->slowest[place] = frames->slowest[place - 1];
    frames->slowest[place] = *frame;
}

/* Only compiles and uploads are surely the program's own doing in a frame that was measured. */
static void offer_disturbed_frame(struct gf_frames *frames, struct gf_slow_frame frame,
                                  int64_t overhead_ns)
{
    frame.time_ns -= (double)GF_MAX(overhead_ns, 0);
    frame.gpu_ns = frame.parts[GF_PART_SYNC_NS] = frame.parts[GF_PART_SWAP_NS] = NAN;
    frame.parts[GF_PART_CPU_NS] = NAN;
    double own_ns =
        or_zero(frame.parts[GF_PART_COMPILE_NS]) + or_zero(frame.parts[GF_PART_UPLOAD_NS]);
    frame.is_disturbed = true;
    if (own_ns >= SLOW_MARGIN_NS)
        offer_slow_frame(frames, &frame);
}

static enum gf_standing standing_of(const struct gf_slow_frame *frame, bool is_disturbed)
{
    if (frame->frame == 0)
        return GF_STANDING_START_UP;
    return is_disturbed ? GF_STANDING_DISTURBED : GF_STANDING_UNDISTURBED;
}

static void add_time(struct gf_frames *frames, const struct gf_frame_record *record,
                     struct gf_store *store)
{
    struct gf_slow_frame frame = parts_of(record);
    bool is_disturbed = record->detail != GF_DETAIL_NONE;
    if (is_disturbed)
        offer_disturbed_frame(frames, frame, record->overhead_ns);
    else
        offer_slow_frame(frames, &frame);

    enum gf_standing standing = standing_of(&frame, is_disturbed);
    if (!frames->times.count || standing > frames->standing) {
        gf_histogram_finish(&frames->times);
        memset(frames->parts, 0, sizeof(frames->parts));
        frames->standing = standing;
        frames->is_disturbed = is_disturbed;
    }
    if (standing != frames->standing)
        return;
    gf_histogram_add(&frames->times, store, frame.time_ns);
    for (size_t part = 0; part < GF_PART_COUNT; part++)
        gf_series_add(&frames->parts[part], frame.parts[part]);
}

void gf_frames_add(struct gf_frames *frames, const struct gf_frame_record *frame,
                   struct gf_store *store)
{
    if (!frames->count++)
        frames->first = frame->frame;
    frames->by_detail[frame->detail]++;
    if (frame->gpu_hz > 0 && (!frames->lowest_hz || frame->gpu_hz < frames->lowest_hz))
        frames->lowest_hz = frame->gpu_hz;
    frames->highest_hz = GF_MAX(frames->highest_hz, frame->gpu_hz);
    if (frame->end == GF_END_EXIT || frame->wall_ns == GF_ABSENT)
        return;
    frames->end = frame->end;
    frames->wall_ns += (double)frame->wall_ns;
    frames->overhead_ns += (double)GF_MAX(frame->overhead_ns, 0);
    add_time(frames, frame, store);
}

static double usual(const struct gf_frames *frames, enum gf_part part)
{
    return or_zero(gf_series_mean(&frames->parts[part]));
}

static bool is_refresh_period(double ns)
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
        is_refresh_period(frame_ns + idle_ns))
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
        {"compile", slow->parts[GF_PART_COMPILE_NS] - usual(frames, GF_PART_COMPILE_NS)},
        {"upload", slow->parts[GF_PART_UPLOAD_NS] - usual(frames, GF_PART_UPLOAD_NS)},
        {"gpu", slow->gpu_ns - gpu_ns},
        {"sync", slow->parts[GF_PART_SYNC_NS] - usual(frames, GF_PART_SYNC_NS)},
        {"swap", slow->parts[GF_PART_SWAP_NS] - usual(frames, GF_PART_SWAP_NS)},
        {"cpu", slow->parts[GF_PART_CPU_NS] - usual(frames, GF_PART_CPU_NS)},
    };
    double excess_ns = slow->time_ns - frames->median_ns;
    double enough_ns = slow->is_disturbed ? SLOW_MARGIN_NS : MAJOR * excess_ns;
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

void gf_frames_conclude(struct gf_frames *frames, double gpu_ns)
{
    frames->median_ns = gf_histogram_percentile(&frames->times, 0.5);
    frames->p95_ns = gf_histogram_percentile(&frames->times, 0.95);
    frames->p99_ns = gf_histogram_percentile(&frames->times, 0.99);
    /* Measuring makes the CPU wait for the GPU, which would always look bound by it. */
    bool is_usual = frames->standing == GF_STANDING_UNDISTURBED;
    frames->bound = is_usual ? bound_of(frames, gpu_ns) : NULL;

    double slow_ns = fmax(SLOW_FACTOR * frames->median_ns, frames->median_ns + SLOW_MARGIN_NS);
    frames->slow_count = !is_usual ? 0 : gf_histogram_count_above(&frames->times, slow_ns);
    size_t kept = 0;
    for (size_t i = 0; i < frames->slowest_count; i++) {
        struct gf_slow_frame slow = frames->slowest[i];
        find_cause(frames, &slow, gpu_ns);
        if (slow.time_ns > slow_ns && (slow.cause || !slow.is_disturbed)) {
            frames->slowest[kept++] = slow;
            frames->slow_count += standing_of(&slow, slow.is_disturbed) != GF_STANDING_UNDISTURBED;
        }
    }
    frames->slowest_count = kept;
}
