#include "util/scene_cues.h"

/* A frame is unlike its scene if it is off the mean by a factor and a margin. */
#define DRAWS_FACTOR 2.0
#define DRAWS_MARGIN 4.0
#define TIME_FACTOR 1.5
#define TIME_MARGIN_NS (1.0 * GF_NS_PER_MS)
/* Less than this is a spike. Times are noisy, and take longer. */
#define LASTING_DRAWS_FRAMES 3
#define LASTING_TIME_FRAMES 6
#define LASTING_TIME_NS (500.0 * GF_NS_PER_MS)
/* So many frames after a detail frame may find the GPU idle. */
#define REFILL_FRAMES 2

static int direction_from(double usual, double value, double factor, double margin)
{
    return (value > factor * usual + margin) - (usual > factor * value + margin);
}

/* Departures that did not last were part of the scene. */
static void settle(struct gf_level *level)
{
    *level =
        (struct gf_level){level->sum + level->departed_sum, level->count + level->departed_count};
}

static void add(struct gf_level *level, double value, int direction)
{
    if (direction == -level->direction || (!direction && level->lead <= 2))
        settle(level);
    if (!level->direction)
        level->direction = direction;
    level->lead += direction ? 1 : -2;
    level->departed_sum += value;
    level->departed_count++;
    if (!level->direction)
        settle(level);
}

static void pass_time(struct gf_level *level, double wall_ns)
{
    level->frames += level->direction != 0;
    level->wall_ns += level->direction ? wall_ns : 0;
}

static double mean_or(const struct gf_level *level, int64_t least_count, double value)
{
    return level->count >= least_count ? level->sum / (double)level->count : value;
}

static struct gf_level departed(const struct gf_level *level)
{
    return (struct gf_level){level->departed_sum, level->departed_count};
}

struct gf_scene_change gf_scene_cues_add(struct gf_scene_cues *cues, struct gf_cued_frame frame)
{
    struct gf_level *draws = &cues->draws, *time = &cues->log_time;
    double count = (double)frame.draws, log_time = log(fmax(frame.time_ns, 1));
    add(draws, count, direction_from(mean_or(draws, 1, count), count, DRAWS_FACTOR, DRAWS_MARGIN));
    cues->frames_since_detail = frame.is_detailed ? 0 : cues->frames_since_detail + 1;
    if (cues->frames_since_detail > REFILL_FRAMES)
        add(time, log_time,
            direction_from(exp(mean_or(time, LASTING_TIME_FRAMES, log_time)), frame.time_ns,
                           TIME_FACTOR, TIME_MARGIN_NS));
    pass_time(draws, frame.wall_ns);
    pass_time(time, frame.wall_ns);

    struct gf_scene_change change = {0};
    if (draws->lead >= LASTING_DRAWS_FRAMES) {
        change = (struct gf_scene_change){draws->frames, true};
        *draws = departed(draws);
        *time = (struct gf_level){0};
    } else if (time->lead >= LASTING_TIME_FRAMES && time->wall_ns >= LASTING_TIME_NS) {
        change.frames = time->frames;
        *time = departed(time);
    }
    return change;
}
