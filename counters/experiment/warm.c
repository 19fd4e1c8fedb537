#include "counters/experiment/warm.h"

#include <math.h>

#include "counters/experiment/part.h"

/*
 * A GPU's cache holds what its memory can deliver in some tens of microseconds, so a piece takes
 * about that long. A longer one is for a dispatch, which has to start its cores, and for the few
 * cells that a small draw has all its work in. A shorter one is for a draw that mostly waits, and
 * so reads the most in its time.
 */
#define SHORT_PIECE_NS (12.0 * GF_NS_PER_US)
#define PIECE_NS (20.0 * GF_NS_PER_US)
#define LONG_PIECE_NS (48.0 * GF_NS_PER_US)
/* A dear call needs this many times its own time in work, as far as a cache allows. */
#define WORK_PER_CALL 3
#define CACHED_PIECE_NS (100.0 * GF_NS_PER_US)
/* A piece is never shorter than its call, and one this long is no longer in cache. */
#define LONGEST_PIECE_NS (400.0 * GF_NS_PER_US)
/* Pieces that take this many times their share of the real draw leave the GPU half empty. */
#define MOST_COLDNESS 2.5
/* An excess over their share is believed as far as its error is small beside this. */
#define USUAL_EXCESS 0.3
/* Work that is this small a part of its control is lost in the noise of that. */
#define LEAST_SIGNAL 0.2
/* With more of the time in geometry, what is left is too uncertain to divide by. */
#define MOST_SERIAL 0.5
/* On llvmpipe, what pieces that stay in cache take beyond a repeat, however many they are. */
#define START_FLOORS 0.25
#define LEAST_REPEATS 3
/* Repeats that save this part are so short that it takes more to stand out from the first. */
#define LARGE_STALL 0.6
#define LEAST_SHORT_REPEATS 6
#define MOST_REPEATS 64
/* Pieces that are most of a draw are all that it has, and more repeats would only use up time. */
#define MOST_OF_A_DRAW 0.5
#define MOST_WHOLE_REPEATS 8
/* With more in one timing a driver needs more memory, and each costs several times as much. */
#define MOST_CALLS 128
#define MOST_PIECES 32
/* How often the work of a piece is done in all, and its call made. */
#define DRAWINGS (LEAST_REPEATS + 3)
#define CALLS(repeats) (3 * (repeats) + 6)

/* The pieces drawn once and drawn several times in a row, with their data in the last cache. */
struct later_times {
    struct gf_time once, repeated;
    struct gf_time hidden; /* what the draw shades only the first time, as it then hides it */
};

static struct later_times time_again(const struct gf_part *part, int repeats)
{
    struct gf_scratch *scratch = &part->bench->scratch;
    struct later_times times = {0};
    if (part->stage == GF_GEOMETRY || !scratch->changes_tests) {
        times.once = gf_part_time(part, 1);
        times.repeated = gf_part_time(part, repeats);
        return times;
    }

    gf_scratch_reset(scratch);
    gf_part_prepare(part);
    struct gf_time on_fresh_depth = gf_part_time(part, 1);
    /* A fragment has to pass again at the depth that it wrote itself. */
    GLenum test = gf_gl_integer(scratch->gl, GL_DEPTH_FUNC);
    scratch->gl->DepthFunc(test == GL_LESS ? GL_LEQUAL : test == GL_GREATER ? GL_GEQUAL : test);
    gf_part_prepare(part);
    times.once = gf_part_time(part, 1);
    times.repeated = gf_part_time(part, repeats);
    times.hidden = gf_time_less(on_fresh_depth, times.once);
    scratch->gl->DepthFunc(test);
    return times;
}

/* What each further drawing in a row adds, apart from its calls, and what the first also shaded. */
static struct gf_time without_stalls(struct later_times times, struct gf_time calls, int repeats)
{
    struct gf_time added = gf_time_less(gf_time_less(times.repeated, times.once), calls);
    return (struct gf_time){added.wall_ns / (repeats - 1) + times.hidden.wall_ns,
                            added.cpu_ns / (repeats - 1) + times.hidden.cpu_ns};
}

/* What a timing pays once for having any work at all. A dispatch's empty timing has some too. */
static double start_ns(const struct gf_bench *bench)
{
    bool pays = bench->device->quirks.software && !bench->commands.is_dispatch;
    return pays ? START_FLOORS * bench->floor_ns : 0;
}

/*
 * A software driver's cores join short work late, and few have any in a small draw's cells. So its
 * pieces are timed by CPU time, as if shared among as many cores as the stage has in the real draw.
 */
static double cores_of(const struct gf_part *part, struct gf_time cold)
{
    const struct gf_bench *bench = part->bench;
    double cores = gf_series_mean(&bench->lessons->cores);
    if (isnan(cores) || part->stage == GF_GEOMETRY)
        return cold.cpu_ns / cold.wall_ns;
    /* Vertices are shaded on one. */
    double serial = GF_CLAMP(bench->stage_ns[GF_GEOMETRY] / bench->real_ns, 0, MOST_SERIAL);
    return fmax((cores - serial) / (1 - serial), cores);
}

/*
 * Scattered pieces miss more than the whole draw, which shares data among them and streams it in.
 * This says by how much, over all of its trials, since the pieces of one may by chance be its
 * dearest. It is NAN if the stage has too little time to divide by.
 */
static double learn_coldness(const struct gf_part *part, double cold_ns, double left_ns)
{
    struct gf_series *coldness = &part->bench->lessons->coldness[part->stage];
    if (left_ns < LEAST_SIGNAL * part->bench->real_ns)
        return NAN;
    gf_series_add(coldness, cold_ns / (left_ns * part->share));
    double mean = gf_series_mean(coldness);
    if (mean <= 1 || coldness->count == 1)
        return mean;
    /* How many of a small draw's cells have work is much a matter of chance. */
    return 1 + (mean - 1) / (1 + pow(gf_series_error(coldness) / USUAL_EXCESS, 2));
}

/*
 * A dispatch's one piece leaves cores idle, so the real time says nothing of it. But every trial
 * takes the first work groups, and noise only adds time, so the last trial's rate bounds this
 * one's.
 */
static double recall_cold_ns(const struct gf_part *part, double cold_ns)
{
    double last_ns = part->bench->lessons->dispatch_ns * part->share;
    part->bench->lessons->dispatch_ns = cold_ns / part->share;
    return last_ns > 0 ? last_ns : cold_ns;
}

/* Pieces that took no time show no stall only if their stage takes little in the whole draw. */
static const char *credit_nothing(const struct gf_part *part, enum gf_stall_id kind,
                                  struct gf_time cold)
{
    struct gf_bench *bench = part->bench;
    double stage_ns = part->stage == GF_GEOMETRY ? bench->stage_ns[GF_GEOMETRY]
                                                 : gf_bench_unexplained_ns(bench, GF_FRAGMENTS);
    if (stage_ns > LEAST_SIGNAL * bench->real_ns)
        return GF_LOST_IN_NOISE;
    /* Scaled up, their noise would lengthen the draw, and shrink its other stalls. */
    gf_bench_credit(bench, part->stage, kind, 0, fmin(cold.wall_ns / part->share, stage_ns));
    return NULL;
}

static double planned_piece_ns(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    double coverage = gf_lessons_coverage(bench->lessons);
    if (bench->commands.is_dispatch)
        return LONG_PIECE_NS;
    if (!gf_part_uses_cells(bench, stage))
        return PIECE_NS;
    double piece_ns = bench->lessons->has_large_stall[stage] ? SHORT_PIECE_NS : PIECE_NS;
    return coverage > 0 ? fmin(coverage * LONG_PIECE_NS, piece_ns) : piece_ns;
}

static bool cut(struct gf_part *part, struct gf_bench *bench, enum gf_draw_stage stage, int repeats)
{
    double overhead_ns = gf_part_overhead_ns(bench, stage);
    /* So much of a dispatch that mostly waits reaches more pages than a TLB holds. */
    bool keeps_short = bench->commands.is_dispatch && bench->lessons->has_large_stall[stage];
    double work_ns = keeps_short ? 0 : fmin(WORK_PER_CALL * overhead_ns, CACHED_PIECE_NS);
    double least_ns = fmax(overhead_ns, work_ns);
    double piece_ns = fmax(planned_piece_ns(bench, stage), least_ns);
    double count = bench->allowance_ns / (DRAWINGS * piece_ns + CALLS(repeats) * overhead_ns);
    int most = GF_MIN(MOST_CALLS / repeats, MOST_PIECES);
    return piece_ns <= LONGEST_PIECE_NS &&
           gf_part_cut(part, bench, stage, piece_ns, GF_CLAMP(count, 1, most));
}

/* The pieces' first time counts only as far as the real draw takes that long. */
static const char *credit(const struct gf_part *part, enum gf_stall_id kind, double cold_ns,
                          double warm_ns)
{
    struct gf_bench *bench = part->bench;
    double left_ns = gf_bench_unexplained_ns(bench, part->stage);
    bool is_dispatch = bench->commands.is_dispatch;
    double coldness = is_dispatch ? NAN : learn_coldness(part, cold_ns, left_ns);
    if (coldness > MOST_COLDNESS)
        return "its pieces take far longer than they do in the whole draw";
    double due_ns = isnan(coldness) ? left_ns * part->share : cold_ns / fmax(coldness, 1);
    if (is_dispatch)
        due_ns = recall_cold_ns(part, cold_ns);
    cold_ns = fmin(cold_ns, fmax(due_ns, warm_ns));
    if (warm_ns <= 0 || warm_ns >= 2 * cold_ns)
        return GF_LOST_IN_NOISE;

    double ratio = 1 - warm_ns / cold_ns, stage_ns = left_ns;
    /* A stage's time stands once a larger part has given it. */
    if (!bench->has_stage[part->stage])
        stage_ns = isnan(coldness) ? cold_ns / part->share : left_ns * fmin(coldness, 1);
    bench->lessons->has_large_stall[part->stage] = ratio > LARGE_STALL;
    gf_bench_credit(bench, part->stage, kind, ratio * stage_ns, stage_ns);
    return NULL;
}

static const char *compare_with_repeats(const struct gf_part *part, enum gf_stall_id kind,
                                        struct gf_time first, int repeats)
{
    struct later_times later = time_again(part, repeats);
    struct gf_time repeated_empty = gf_part_time_empty(part, repeats);
    struct gf_time empty = gf_part_time_empty(part, 1);
    struct gf_time calls = gf_time_less(repeated_empty, empty), cold = gf_time_less(first, empty);
    if (gf_part_uses_cells(part->bench, part->stage))
        gf_series_add(&part->bench->lessons->cell_ns,
                      calls.wall_ns / (repeats - 1) / (double)part->count);
    if (cold.wall_ns < LEAST_SIGNAL * empty.wall_ns)
        return credit_nothing(part, kind, cold);

    struct gf_time warm = without_stalls(later, calls, repeats);
    const char *doubt = gf_bench_doubt(gf_time_less(cold, warm), cold);
    double work_ns = cold.cpu_ns - start_ns(part->bench);
    if (doubt || work_ns <= 0)
        return doubt ? doubt : GF_LOST_IN_NOISE;
    /* CPU time leaves out a thread that has not yet gone to sleep, so the clock must agree. */
    double warm_ns = fmax(warm.cpu_ns, warm.wall_ns / cold.wall_ns * cold.cpu_ns);
    double cores = cores_of(part, cold);
    return credit(part, kind, work_ns / cores, warm_ns / cores);
}

const char *gf_warm_repeats(struct gf_bench *bench, enum gf_draw_stage stage, enum gf_stall_id kind)
{
    if (!bench->real_ns)
        return GF_NOT_TIMED_YET;
    struct gf_part part;
    int least = bench->lessons->has_large_stall[stage] ? LEAST_SHORT_REPEATS : LEAST_REPEATS;
    /* The real draw has just warmed the code, so no piece of a quick draw need be spent on that. */
    if (kind == GF_STALL_FRAMEBUFFER && bench->real_ns <= CACHED_PIECE_NS + bench->floor_ns) {
        gf_part_whole(&part, bench, stage);
    } else if (!cut(&part, bench, stage, least)) {
        /* If a hitch made cells seem too dear, no later trial could show otherwise. */
        bench->lessons->cell_ns = (struct gf_series){0};
        return "it cannot be cut into pieces that fit in a cache";
    }

    gf_part_prepare(&part);
    gf_part_warm_code(&part);
    /* Untimed: the calls and the geometry have misses of their own. */
    gf_part_time_empty(&part, 1);
    struct gf_time first = gf_part_time_first(&part);
    if (bench->is_given_up || (least + 1) * first.wall_ns > 2 * bench->allowance_ns)
        return "the part of it that was tried took too long";
    double most = fmin(part.share > MOST_OF_A_DRAW ? MOST_WHOLE_REPEATS : MOST_REPEATS,
                       (double)MOST_CALLS / (double)part.count);
    int repeats = (int)GF_CLAMP(bench->allowance_ns / first.wall_ns / 2, least, most);
    return compare_with_repeats(&part, kind, first, repeats);
}
