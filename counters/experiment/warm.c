#include "counters/experiment/warm.h"

#include "counters/experiment/part.h"

/*
 * A GPU's cache holds what its memory can deliver in some tens of microseconds. A piece takes about
 * that long, or more if it would be lost in the cost of its call.
 */
#define PIECE_NS (16.0 * GF_NS_PER_US)
#define LONGEST_PIECE_NS (400.0 * GF_NS_PER_US)
#define PIECE_CALLS 6
#define LEAST_REPEATS 3
#define MOST_REPEATS 16
/* How often the work of a piece is done in all, and its call made. */
#define DRAWINGS (LEAST_REPEATS + 3)
#define CALLS (3 * LEAST_REPEATS + 5)

/* Lets a fragment pass again at the depth that it has written itself. Returns the host's test. */
static GLenum admit_repeats(const struct gf_gl *gl)
{
    GLenum test = gf_gl_integer(gl, GL_DEPTH_FUNC);
    gl->DepthFunc(test == GL_LESS ? GL_LEQUAL : test == GL_GREATER ? GL_GEQUAL : test);
    return test;
}

/* What each further drawing in a row adds, apart from its calls. */
static struct gf_time time_repeat(const struct gf_part *part, struct gf_time once,
                                  struct gf_time empty, int repeats)
{
    struct gf_time added = gf_time_less(gf_part_time(part, repeats), once);
    added = gf_time_less(added, gf_time_less(gf_part_time_empty(part, repeats), empty));
    return (struct gf_time){added.wall_ns / (repeats - 1), added.cpu_ns / (repeats - 1)};
}

/*
 * A draw that writes depth shades less the second time, as it hides itself. Drawing it on fresh
 * depth and then on its own tells how much, and that is no stall.
 */
static struct gf_time time_warm(const struct gf_part *part, struct gf_time empty, int repeats)
{
    const struct gf_scratch *scratch = &part->bench->scratch;
    if (part->stage == GF_GEOMETRY || !scratch->changes_tests)
        return time_repeat(part, gf_part_time(part, 1), empty, repeats);

    gf_scratch_reset(scratch);
    struct gf_time fresh = gf_part_time(part, 1);
    GLenum test = admit_repeats(scratch->gl);
    gf_part_prepare(part);
    struct gf_time once = gf_part_time(part, 1);
    struct gf_time repeat = time_repeat(part, once, empty, repeats);
    scratch->gl->DepthFunc(test);
    return gf_time_less(repeat, gf_time_less(once, fresh));
}

const char *gf_warm_repeats(struct gf_bench *bench, enum gf_draw_stage stage, enum gf_stall_id kind)
{
    if (!bench->real_ns)
        return GF_NOT_TIMED_YET;
    struct gf_part part;
    double overhead_ns = gf_part_overhead_ns(bench, stage);
    double piece_ns = GF_CLAMP(PIECE_CALLS * overhead_ns, PIECE_NS, LONGEST_PIECE_NS);
    double most = bench->allowance_ns / (DRAWINGS * piece_ns + CALLS * overhead_ns);
    if (overhead_ns > piece_ns || !gf_part_cut(&part, bench, stage, piece_ns, GF_MAX(most, 1)))
        return "it cannot be cut into pieces that fit in a cache";

    gf_part_prepare(&part);
    struct gf_time empty = gf_part_time_empty(&part, 1), first = gf_part_time(&part, 1);
    if ((LEAST_REPEATS + 1) * first.wall_ns > 2 * bench->allowance_ns)
        return "the part of it that was tried took too long";
    int repeats =
        (int)GF_CLAMP(bench->allowance_ns / first.wall_ns / 2, LEAST_REPEATS, MOST_REPEATS);
    struct gf_time cold = gf_time_less(first, empty), warm = time_warm(&part, empty, repeats);

    /* One short piece is slow for having a GPU to itself, which the real draw does not wait for. */
    double most_ns = part.share * bench->real_ns;
    if (part.is_only_start && cold.wall_ns > most_ns)
        cold = (struct gf_time){most_ns, cold.cpu_ns * most_ns / cold.wall_ns};
    return gf_bench_credit(bench, stage, kind, gf_time_less(cold, warm), cold, part.share);
}
