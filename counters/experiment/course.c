#include "counters/experiment/course.h"

#include <math.h>

#include "counters/experiment/copies.h"
#include "counters/experiment/hazards.h"
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

/* Of 64 MiB, the rest is for stand-ins and for what a driver adds. */
#define MOST_BYTES (48 << 20)
#define COUNTED_BYTES (8 << 20)
/* The part of its allowance that a trial may spend on making scratch memory. */
#define SCRATCH_SHARE 0.4
/* A dispatch's copies cannot be cut down to a band, and a band would miss a quick draw. */
#define WHOLE_SCRATCH_SHARE 0.65
/* A quick draw fits in its trial this many times. */
#define QUICK_DRAWINGS 16
#define PRICE_DECAY 0.95
#define LEAST_WEIGHT 0.2
#define PROBE_CALLS 8
#define SAMPLED_PIECES 8
#define BUSY_TURNS 3
#define BUSY_PIECE_NS (1.0 * GF_NS_PER_MS)

#define ADDRESS(name) &gf_##name##_variant,
static const struct gf_variant *const variants[] = {GF_VARIANTS(ADDRESS)};

static bool applies(const struct gf_course *course, const struct gf_variant *variant,
                    enum gf_stall_id *kind)
{
    return variant->applies(&course->bench, kind) &&
           (*kind == GF_STALL_NONE || !course->geometry_only);
}

/* By the last trial, so it is the same throughout this one. Only stalls need to be precise. */
static double weight_of(const struct gf_bench *bench, const struct gf_variant *variant,
                        enum gf_stall_id kind)
{
    double geometry_ns = bench->lessons->geometry_ns;
    double geometry = geometry_ns < 0 || !bench->real_ns ? 0.5 : geometry_ns / bench->real_ns;
    double weight = variant->stage == GF_GEOMETRY ? geometry : 1 - geometry;
    return GF_CLAMP(weight, LEAST_WEIGHT, kind == GF_STALL_NONE ? 2 * LEAST_WEIGHT : 1);
}

static void count_variants(struct gf_course *course)
{
    enum gf_stall_id kind;
    for (size_t i = 0; i < GF_COUNT(variants); i++) {
        if (applies(course, variants[i], &kind)) {
            course->weight_left += weight_of(&course->bench, variants[i], kind);
            course->has_second_half |= variants[i]->is_after_real_draw;
        }
    }
}

/* Without a budget, a second trial gets the memory and the time to count all pixels at once. */
static bool must_count_pixels(const struct gf_course *course)
{
    const struct gf_bench *bench = &course->bench;
    return course->has_no_budget && bench->turn == 1;
}

static void run_variant(struct gf_course *course, const struct gf_variant *variant,
                        enum gf_stall_id kind)
{
    struct gf_bench *bench = &course->bench;
    double weight = weight_of(bench, variant, kind),
           share = weight / fmax(course->weight_left, weight);
    course->weight_left -= weight;
    bench->allowance_ns = (course->allowance_ns - bench->spent_ns) * share;
    if (variant == &gf_pixels_variant && must_count_pixels(course))
        bench->allowance_ns = fmax(bench->allowance_ns, bench->real_ns);
    bool has_time = bench->allowance_ns > 0 && !bench->is_given_up;
    const char *setback = has_time ? variant->run(bench, kind) : "its trial ran out of time";
    if (kind != GF_STALL_NONE) {
        course->wanted |= 1U << kind;
        course->failed |= setback ? 1U << kind : 0;
    }
    if (!course->setback)
        course->setback = setback;
}

static void run_variants(struct gf_course *course, bool is_after_real_draw)
{
    enum gf_stall_id kind;
    for (size_t i = 0; i < GF_COUNT(variants); i++) {
        if (variants[i]->is_after_real_draw != is_after_real_draw)
            continue;
        /* One that was counted may since have had its figure found by another. */
        if (applies(course, variants[i], &kind))
            run_variant(course, variants[i], kind);
    }
}

static void probe_overheads(struct gf_bench *bench)
{
    struct gf_part part;
    gf_part_whole(&part, bench, GF_GEOMETRY);
    gf_part_prepare(&part);
    if (!bench->commands.count)
        return;
    double many_ns = gf_part_time_empty(&part, 1 + PROBE_CALLS).wall_ns;
    bench->floor_ns = gf_part_time_empty(&part, 1).wall_ns;
    bench->call_ns = fmax(many_ns - bench->floor_ns, 0) / PROBE_CALLS;
    bench->was_busy = false;
}

static bool passes_a_sample(struct gf_bench *bench)
{
    struct gf_part part;
    if (!bench->device->gl->has[GF_GL_QUERIES] || bench->call->kind != GF_CALL_DRAW)
        return false;
    gf_scratch_reset(&bench->scratch);
    if (bench->real_ns > BUSY_PIECE_NS &&
        gf_part_cut(&part, bench, GF_FRAGMENTS, BUSY_PIECE_NS / SAMPLED_PIECES, SAMPLED_PIECES) &&
        gf_part_count_samples(&part) > 0)
        return true;
    gf_part_whole(&part, bench, GF_FRAGMENTS);
    return gf_part_count_samples(&part) > 0;
}

static bool is_busy_each_time(struct gf_bench *bench, enum gf_draw_stage stage, double piece_ns)
{
    struct gf_part part;
    if (bench->real_ns <= piece_ns || !gf_part_cut(&part, bench, stage, piece_ns, 1))
        gf_part_whole(&part, bench, stage);
    for (int turn = 0; turn < BUSY_TURNS; turn++) {
        bench->was_busy = false;
        gf_part_time_afresh(&part);
        if (!bench->was_busy)
            return false;
    }
    return true;
}

/* One long wait may have been a compile in the driver's flush, or another program's turn. */
static bool is_busy_again(struct gf_bench *bench)
{
    double piece_ns = fmax(BUSY_PIECE_NS, 3 * GF_TINY_FLOORS * bench->floor_ns);
    bool is_busy = is_busy_each_time(bench, GF_GEOMETRY, piece_ns);
    /* A piece may be all hidden, and then only the whole tells. */
    if (!is_busy && bench->call->kind == GF_CALL_DRAW)
        is_busy = is_busy_each_time(bench, GF_FRAGMENTS, piece_ns) ||
                  is_busy_each_time(bench, GF_FRAGMENTS, INFINITY);
    return is_busy;
}

/* Pieces that fit in a cache are too short to tell, and a dispatch has no samples. */
static bool keeps_gpu_busy(struct gf_bench *bench)
{
    struct gf_part part;
    if (!gf_bench_is_long(bench, bench->real_ns))
        return false;
    if (!bench->was_busy && gf_part_cut(&part, bench, GF_GEOMETRY, BUSY_PIECE_NS, 1))
        gf_part_time(&part, 1);
    return bench->was_busy && (bench->device->quirks.software || is_busy_again(bench));
}

/*
 * On a driver that executes nothing, every time is that of the call, and would pass for geometry.
 * Finding out may take a compile, so the answer holds for later contexts on the same renderer.
 */
static bool is_executed(struct gf_course *course)
{
    static _Atomic uint64_t proven_renderer;
    struct gf_bench *bench = &course->bench;
    uint64_t renderer = gf_hash_text(GF_HASH_SEED, bench->device->gl->renderer);
    bool was_sampled = bench->is_sampled;
    if (!course->habits->executes)
        course->habits->executes =
            proven_renderer == renderer || keeps_gpu_busy(bench) || passes_a_sample(bench);
    bench->is_sampled = was_sampled;
    if (course->habits->executes)
        proven_renderer = renderer;
    return course->habits->executes;
}

static int64_t affordable_bytes(const struct gf_course *course)
{
    const struct gf_bench *bench = &course->bench;
    bool needs_whole = bench->commands.is_dispatch ||
                       (bench->real_ns && bench->real_ns * QUICK_DRAWINGS < course->allowance_ns);
    double share = needs_whole ? WHOLE_SCRATCH_SHARE : SCRATCH_SHARE;
    double bytes = share * course->allowance_ns / course->habits->ns_per_byte;
    return (int64_t)fmin(must_count_pixels(course) ? fmax(bytes, COUNTED_BYTES) : bytes,
                         MOST_BYTES);
}

/* Memory that was just freed comes cheap, and the next may not. A first time may hold a compile. */
static void pay_for_memory(struct gf_course *course, int64_t start_ns, int64_t bytes)
{
    struct gf_driver_habits *habits = course->habits;
    double most_ns = (course->bench.turn ? 4 : 1.5) * habits->ns_per_byte * (double)bytes;
    course->bench.device->gl->Finish();
    double taken_ns = fmin((double)(gf_now_ns() - start_ns), most_ns);
    course->bench.spent_ns += taken_ns;
    if (bytes <= MOST_BYTES / 64 || taken_ns <= 0)
        return;
    double price_ns = taken_ns / (double)bytes;
    habits->ns_per_byte = fmax(price_ns, habits->ns_per_byte * PRICE_DECAY);
    habits->sure_ns_per_byte = fmin(price_ns, habits->last_ns_per_byte);
    habits->last_ns_per_byte = price_ns;
}

/* A trial that cannot afford its memory learns no new price, so one hitch would end them all. */
static void doubt_price(struct gf_driver_habits *habits)
{
    habits->ns_per_byte =
        fmin(habits->ns_per_byte, fmax(habits->sure_ns_per_byte, GF_FIRST_NS_PER_BYTE));
}

static const char *create_scratch(struct gf_course *course, int64_t most_bytes)
{
    struct gf_bench *bench = &course->bench;
    const struct gf_program *program = &bench->programs->whole;
    if (bench->call->kind != GF_CALL_DRAW)
        return NULL;
    bool knows_position =
        program->traits.unknown || gf_shader_uses(&program->memory, GF_USES_POSITION);
    double place = fmod(0.5 + GF_GOLDEN_SECTION * bench->turn, 1);
    const char *problem = gf_scratch_plan(&bench->scratch, most_bytes, place, knows_position);
    if (problem)
        return problem;
    gf_pixels_claim_band(bench, knows_position);
    return gf_scratch_create(&bench->scratch);
}

/* A copy is in cache, so what is read from it looks cheaper than it is. */
static void note_copies(struct gf_course *course, const struct gf_copies *copies)
{
    const struct gf_buffers *buffers = &course->bench.buffers;
    int64_t own_bytes = 0;
    for (size_t i = 0; i < buffers->count; i++) {
        if (buffers->items[i].use > GF_BUFFER_INDEX && !buffers->items[i].is_written)
            own_bytes += buffers->items[i].bytes;
    }
    if (copies->bytes > GF_MAX(own_bytes, GF_CACHED_BYTES))
        course->only_partly |= 1U << GF_STALL_BUFFER;
}

static const char *set_up_memory(struct gf_course *course, struct gf_copies *copies, bool is_first)
{
    struct gf_bench *bench = &course->bench;
    int64_t start_ns = gf_now_ns(), most_bytes = is_first ? affordable_bytes(course) : MOST_BYTES;
    const char *problem = gf_copies_init(copies, bench->device, &bench->buffers, most_bytes);
    if (problem)
        return problem;
    note_copies(course, copies);
    if (is_first)
        problem = create_scratch(course, most_bytes - copies->bytes);
    else
        gf_scratch_bind(&bench->scratch);
    if (!problem)
        pay_for_memory(course, start_ns, copies->bytes + (is_first ? bench->scratch.bytes : 0));
    return problem;
}

static const char *run_half(struct gf_course *course, bool is_first)
{
    struct gf_bench *bench = &course->bench;
    struct gf_copies copies;
    const char *problem = set_up_memory(course, &copies, is_first);
    if (problem) {
        doubt_price(course->habits);
    } else {
        if (!course->geometry_only && bench->call->kind == GF_CALL_DRAW)
            gf_stand_ins_init(&bench->stand_ins, bench->device, &bench->textures,
                              &bench->programs->whole);
        if (is_first) {
            count_variants(course);
            probe_overheads(bench);
        }
        run_variants(course, !is_first);
        bool is_rejected = gf_gl_failed(bench->device->gl);
        gf_stand_ins_finish(&bench->stand_ins);
        if (is_rejected)
            problem = "the driver rejected the repeated draw";
        else if ((!is_first || !course->has_second_half) && !is_executed(course))
            problem = "it does no work that can be measured";
        if (bench->is_given_up)
            problem = "its trial took far longer than was planned";
        if (is_first && course->has_second_half && bench->scratch.changes_tests)
            gf_scratch_reset(&bench->scratch);
    }
    gf_scratch_unbind(&bench->scratch);
    gf_copies_finish(&copies);
    course->has_second_half &= is_first && !problem;
    if (!course->has_second_half)
        gf_scratch_destroy(&bench->scratch);
    bench->device->gl->Finish();
    return problem;
}

/* What the draw uses is asked of GL before the hazards, which could change while it is asked. */
static const char *survey(struct gf_bench *bench)
{
    gf_textures_survey(bench->device, bench->programs, &bench->textures);
    const char *problem =
        gf_buffers_survey(bench->device, bench->call, bench->programs, &bench->buffers);
    const char *hazard = gf_hazard_of_state(bench->device, bench->programs);
    if (hazard || problem || bench->textures.problem)
        return hazard ? hazard : problem ? problem : bench->textures.problem;
    gf_commands_init(&bench->commands, bench->device, bench->call, bench->programs,
                     &bench->buffers);
    if (bench->call->kind == GF_CALL_DRAW)
        return gf_scratch_survey(&bench->scratch, bench->device);
    bench->stage_ns[GF_GEOMETRY] = bench->real_ns;
    return bench->commands.count ? NULL : "its work groups cannot be run apart";
}

static const char *guarded(struct gf_course *course, bool is_first)
{
    struct gf_gl *gl = course->bench.device->gl;
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    GLenum active_unit = gf_gl_integer(gl, GL_ACTIVE_TEXTURE);
    const char *problem = is_first ? survey(&course->bench) : NULL;
    if (!problem)
        problem = run_half(course, is_first);
    gl->ActiveTexture(active_unit);
    gf_gl_guard_end(gl, guard);
    return problem;
}

const char *gf_course_begin(struct gf_course *course)
{
    const char *hazard = gf_hazard_of_call(course->bench.call);
    return hazard ? hazard : guarded(course, true);
}

const char *gf_course_end(struct gf_course *course)
{
    return course->has_second_half ? guarded(course, false) : NULL;
}
