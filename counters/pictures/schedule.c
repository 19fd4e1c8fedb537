#include "counters/pictures/schedule.h"

#define SCENE_BYTES 5000000
#define MAX_PROGRAMS 4096
/* In a frame with more draws than can have footprints, lighter ones than this get none. */
#define LEAST_SHARE 0.005
/* Once a frame's pictures have taken this long beside its draws, only major ones get any more. */
#define LONGEST_NS GF_NS_PER_S
#define MAJOR_SHARE 0.05
/* Two rankings differ if this much of the time of one is in draws that the other lacks. */
#define DIFFERENT_SHARE 0.25
#define LONGEST_UNSETTLED 8
/* A scene is taken again each time that it has become so much older, or if its draws change. */
#define AGE_FACTOR 8
/* Taking it again spends this part of the budget's refill. */
#define REFILL_SHARE (1.0 / 3)
#define LEAST_FRACTION 1e-9

void gf_picture_schedule_finish(struct gf_picture_schedule *schedule)
{
    gf_map_clear(&schedule->programs);
}

void gf_picture_schedule_rank(struct gf_picture_schedule *schedule, struct gf_ranked_draw draw)
{
    struct gf_ranking *ranking = &schedule->in_hand;
    ranking->all_draws++;
    ranking->all_ns += draw.usual_ns;
    size_t place = ranking->count;
    ranking->count += ranking->count < GF_MAX_FOOTPRINTS;
    for (; place > 0 && ranking->draws[place - 1].usual_ns < draw.usual_ns; place--) {
        if (place < GF_MAX_FOOTPRINTS)
            ranking->draws[place] = ranking->draws[place - 1];
    }
    if (place < GF_MAX_FOOTPRINTS)
        ranking->draws[place] = draw;
}

static const struct gf_ranked_draw *find(const struct gf_ranking *ranking, uint64_t key)
{
    for (size_t i = 0; i < ranking->count; i++) {
        if (ranking->draws[i].key == key)
            return &ranking->draws[i];
    }
    return NULL;
}

static bool is_crowded(const struct gf_ranking *ranking)
{
    return ranking->all_draws > GF_MAX_FOOTPRINTS;
}

/* Keeps the draws that are worth a footprint. */
static void trim(struct gf_ranking *ranking)
{
    double least_ns = is_crowded(ranking) ? fmax(LEAST_SHARE * (double)ranking->all_ns, 1) : 0;
    while (ranking->count && (double)ranking->draws[ranking->count - 1].usual_ns < least_ns)
        ranking->count--;
}

static bool differs(const struct gf_ranking *ranking, const struct gf_ranking *earlier)
{
    double all_ns = 0, new_ns = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        double time_ns = (double)ranking->draws[i].usual_ns + 1;
        all_ns += time_ns;
        new_ns += find(earlier, ranking->draws[i].key) ? 0 : time_ns;
    }
    return new_ns > DIFFERENT_SHARE * all_ns || !find(earlier, ranking->draws[0].key);
}

/* Draws come and go within a scene, but their programs stay. */
static bool is_new_scene(const struct gf_picture_schedule *schedule)
{
    double balance_ns = 0;
    for (size_t i = 0; i < schedule->last.count; i++) {
        struct gf_ranked_draw draw = schedule->last.draws[i];
        balance_ns +=
            ((double)draw.usual_ns + 1) * (gf_map_find(&schedule->programs, draw.program) ? -1 : 1);
    }
    return balance_ns > 0 && schedule->programs.count < MAX_PROGRAMS;
}

/* The heavy draws of a crowded frame take a few draw frames to find. */
static void review(struct gf_picture_schedule *schedule)
{
    struct gf_ranking *latest = &schedule->in_hand;
    trim(latest);
    bool is_settled = latest->count && !(is_crowded(latest) && differs(latest, &schedule->last));
    schedule->unsettled_frames = is_settled ? 0 : schedule->unsettled_frames + 1;
    schedule->last = *latest;
    *latest = (struct gf_ranking){0};
}

static bool is_due_again(const struct gf_picture_schedule *schedule, int64_t now_ns)
{
    int64_t age = schedule->frames - schedule->scene_began_in + 1;
    int64_t taken_at_age = schedule->taken_in - schedule->scene_began_in + 1;
    return (double)now_ns >= schedule->paid_at_ns &&
           (age > AGE_FACTOR * taken_at_age ||
            (age >= 2 * taken_at_age && differs(&schedule->last, &schedule->planned)));
}

bool gf_picture_schedule_begin(struct gf_picture_schedule *schedule, int64_t now_ns,
                               bool is_captured)
{
    review(schedule);
    schedule->frames++;
    schedule->programs.value_size = sizeof(bool);
    bool is_ready = schedule->last.count &&
                    (!schedule->unsettled_frames || schedule->unsettled_frames > LONGEST_UNSETTLED);
    if (is_ready && is_new_scene(schedule)) {
        schedule->scene_began_in = schedule->frames;
        schedule->scene_bytes = 0;
    } else if (schedule->scene_bytes + GF_MAX_PICTURE_FRAME_BYTES > SCENE_BYTES ||
               !(is_captured || (is_ready && is_due_again(schedule, now_ns)))) {
        return false;
    }
    schedule->taken_in = schedule->frames;
    schedule->planned = schedule->last;
    for (size_t i = 0; i < schedule->planned.count; i++)
        gf_map_insert(&schedule->programs, schedule->planned.draws[i].program);
    return true;
}

/* With no ranking yet, the first draws will do. */
bool gf_picture_schedule_wants(const struct gf_picture_schedule *schedule, uint64_t key,
                               int64_t spent_ns)
{
    const struct gf_ranking *planned = &schedule->planned;
    const struct gf_ranked_draw *draw = find(planned, key);
    if (spent_ns < LONGEST_NS + planned->all_ns)
        return draw || !planned->count;
    return draw && (double)draw->usual_ns > MAJOR_SHARE * (double)planned->all_ns;
}

void gf_picture_schedule_pay(struct gf_picture_schedule *schedule, int64_t now_ns, int64_t cost_ns,
                             int64_t bytes)
{
    schedule->scene_bytes += bytes;
    schedule->paid_at_ns =
        (double)now_ns +
        (double)cost_ns / (REFILL_SHARE * fmax(schedule->budget_fraction, LEAST_FRACTION));
}
