#include "counters/experiment/experiment.h"

#include <math.h>
#include <stdlib.h>

#include "counters/experiment/course.h"
#include "preload/exit_gate.h"
#include "util/map.h"

#define MAX_HISTORIES 1000
#define MAX_PROGRAMS 10000
/* For the scratch target, and for stand-ins or plain filtering. */
#define NEEDED_VARIANTS 2
/* A repeat this far from the real draw is not the same work. A sample may be as far off again. */
#define UNLIKE_FACTOR 2
/* A stall is settled when this many trials leave its ratio this standard error. */
#define LEAST_TRIALS 12
#define SETTLED_ERROR 0.015
/* Trials end when fewer than one in this many succeeds. */
#define TRIES_PER_SUCCESS 6
/* What the error of one trial tends to be. */
#define FIRST_ERROR 0.1
#define MOST_OVERRUN 2.5

struct history {
    struct gf_stall_estimate estimate;
    unsigned trials;
    double overrun; /* how many times what they plan for its trials may take */
    struct gf_lessons lessons;
};

struct gf_experiment {
    const struct gf_device *device;
    bool geometry_only;
    struct gf_driver_habits habits;
    struct gf_map histories; /* by the draw's key */
    struct gf_map variants;  /* how many its trials have compiled, by the program's hash */
};

struct gf_trial {
    struct gf_course *course; /* these four until it ends */
    int64_t *variants;        /* of its program; NULL if there is no room */
    struct history *history;
    struct gf_programs programs;
    const char *skipped;
    struct gf_time real_start;
    struct gf_lessons lessons; /* which its history takes over, unless it is given up */

    /* What its line points to. */
    struct gf_count times[GF_STALL_KIND_COUNT + 4];
    struct gf_stall_figures figures;
    struct gf_texture_info textures[GF_MAX_TRIAL_TEXTURES];
    struct gf_buffer_info buffers[GF_MAX_TRIAL_BUFFERS];
};

struct gf_experiment *gf_experiment_create(const struct gf_device *device, bool geometry_only)
{
    struct gf_experiment *experiment = malloc(sizeof(*experiment));
    if (experiment)
        *experiment = (struct gf_experiment){device,
                                             geometry_only,
                                             {GF_FIRST_NS_PER_BYTE},
                                             GF_MAP_OF(struct history),
                                             GF_MAP_OF(int64_t)};
    return experiment;
}

void gf_experiment_destroy(struct gf_experiment *experiment)
{
    if (!experiment)
        return;
    gf_map_clear(&experiment->histories);
    gf_map_clear(&experiment->variants);
    free(experiment);
}

bool gf_experiment_has_tried(const struct gf_experiment *experiment,
                             const struct gf_program *program)
{
    return gf_map_find(&experiment->variants, program->hash);
}

static struct history *history_of(struct gf_experiment *experiment, uint64_t key, bool is_afresh)
{
    if (experiment->histories.count >= MAX_HISTORIES)
        gf_map_clear(&experiment->histories);
    struct history *history = gf_map_insert(&experiment->histories, key);
    if (history && (!history->trials || is_afresh))
        *history = (struct history){.overrun = 1, .lessons.geometry_ns = -1};
    return history;
}

/*
 * A driver that has compiled nothing for the program so far may not compile for trials at all. A
 * software one always does, to count pixels.
 */
static bool may_compile(const struct gf_device *device, const struct gf_trial_request *request,
                        int64_t variants)
{
    if (request->keeps_pace && variants >= NEEDED_VARIANTS)
        return false;
    return (!variants && !device->quirks.software) ||
           request->spare_ns > request->programs->whole.built_ns;
}

struct gf_trial *gf_trial_begin(struct gf_experiment *experiment, struct gf_trial_request request)
{
    struct history *history = history_of(experiment, request.key, request.is_afresh);
    struct gf_trial *trial = calloc(1, sizeof(*trial));
    struct gf_course *course = calloc(1, sizeof(*course));
    if (!history || !trial || !course || !gf_exit_gate_enter()) {
        free(trial);
        free(course);
        return NULL;
    }
    trial->course = course;
    trial->history = history;
    trial->programs = *request.programs;
    course->habits = &experiment->habits;
    course->geometry_only = experiment->geometry_only;
    course->has_no_budget = request.spare_ns == GF_UNLIMITED_NS;
    course->allowance_ns = (double)request.allowance_ns / history->overrun;

    struct gf_bench *bench = &course->bench;
    bench->device = experiment->device;
    bench->call = request.call;
    bench->programs = &trial->programs;
    trial->lessons = history->lessons;
    bench->lessons = &trial->lessons;
    bench->turn = history->trials++;
    bench->next_cut = gf_hash_number(GF_HASH_SEED, bench->turn) % UINT16_MAX;
    bench->real_ns = (double)request.real_ns;
    bench->longest_ns = MOST_OVERRUN * ((double)request.allowance_ns + bench->real_ns);
    bench->stage_ns[GF_GEOMETRY] = history->lessons.geometry_ns;
    trial->variants =
        gf_map_insert_within(&experiment->variants, request.programs->whole.hash, MAX_PROGRAMS);
    bench->may_compile =
        may_compile(bench->device, &request, trial->variants ? *trial->variants : 0);
    trial->skipped = gf_course_begin(course);
    if (!course->has_second_half)
        gf_exit_gate_leave();
    trial->real_start = gf_bench_now(bench);
    return trial;
}

static double stage_ns(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    return bench->has_stage[stage] ? bench->stage_ns[stage] : 0;
}

/* Where the fragments were not timed, they are what the real draw has beside its geometry. */
static double as_is_ns(const struct gf_bench *bench)
{
    double timed_ns =
        bench->floor_ns + stage_ns(bench, GF_GEOMETRY) + stage_ns(bench, GF_FRAGMENTS);
    return bench->has_stage[GF_FRAGMENTS] ? timed_ns : fmax(timed_ns, bench->real_ns);
}

/* A band may hold all of the draw, and is scaled up as if it held only its share. */
static const char *unlikeness(const struct gf_bench *bench)
{
    const struct gf_scratch *scratch = &bench->scratch;
    double bands =
        scratch->band.height ? gf_box_pixels(scratch->area) / gf_box_pixels(scratch->band) : 1;
    double factor = bench->is_sampled ? UNLIKE_FACTOR * UNLIKE_FACTOR : UNLIKE_FACTOR;
    double slack_ns = GF_TINY_FLOORS * bench->floor_ns;
    if (factor * as_is_ns(bench) + slack_ns < bench->real_ns)
        return "the repeated draw did less work than the real one";
    if (bench->real_ns && as_is_ns(bench) > factor * bands * bench->real_ns + slack_ns)
        return "the repeated draw did more work than the real one";
    return NULL;
}

static void add_time(struct gf_trial *trial, struct gf_work_record *line, const char *key,
                     double time_ns)
{
    trial->times[line->experiment_count++] = (struct gf_count){key, llround(fmax(time_ns, 1))};
}

static void log_times(struct gf_trial *trial, struct gf_work_record *line)
{
    const struct gf_bench *bench = &trial->course->bench;
    unsigned tested = trial->course->wanted & ~trial->course->failed;
    double geometry_ns = bench->floor_ns + stage_ns(bench, GF_GEOMETRY), geometry_saved_ns = 0;
    line->experiment = trial->times;
    if (tested || bench->isotropic_ratio)
        add_time(trial, line, GF_TRIAL_AS_IS, as_is_ns(bench));
    if (bench->isotropic_ratio)
        add_time(trial, line, GF_TRIAL_ISOTROPIC,
                 geometry_ns + (as_is_ns(bench) - geometry_ns) * bench->isotropic_ratio);
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++) {
        if (!(tested & 1U << kind))
            continue;
        geometry_saved_ns += bench->saved_ns[GF_GEOMETRY][kind];
        add_time(trial, line, gf_stall_kinds[kind].trial_key,
                 as_is_ns(bench) - bench->saved_ns[GF_GEOMETRY][kind] -
                     bench->saved_ns[GF_FRAGMENTS][kind]);
    }
    if (bench->call->kind != GF_CALL_DRAW || !bench->has_stage[GF_GEOMETRY])
        return;
    add_time(trial, line, GF_TRIAL_GEOMETRY, geometry_ns);
    if (geometry_saved_ns != 0)
        add_time(trial, line, GF_TRIAL_CACHED_GEOMETRY, geometry_ns - geometry_saved_ns);
}

/* The last band may have held too little of the draw for its trial to be logged. */
static void log_pixels(struct gf_trial *trial, struct gf_work_record *line)
{
    struct gf_lessons *lessons = &trial->history->lessons;
    if (!lessons->count.is_logged)
        line->pixels = llround(gf_lessons_coverage(lessons) *
                               gf_box_pixels(trial->course->bench.scratch.area));
    lessons->count.is_logged = gf_lessons_coverage(lessons) > 0;
}

static void log_inputs(struct gf_trial *trial, struct gf_work_record *line)
{
    const struct gf_bench *bench = &trial->course->bench;
    line->textures = trial->textures;
    line->buffers = trial->buffers;
    struct gf_objects *objects = bench->device->host->objects;
    for (size_t i = 0; i < bench->textures.count; i++) {
        struct gf_texture_info *info = &trial->textures[line->texture_count++];
        *info = gf_texture_describe(&bench->textures.items[i]);
        info->site = gf_objects_origin(objects, GL_TEXTURE, bench->textures.items[i].name);
        if (info->anisotropy)
            info->anisotropy_site = gf_objects_origin(objects, GL_TEXTURE_MAX_ANISOTROPY, 0);
    }
    for (size_t i = 0; i < bench->buffers.count; i++) {
        const struct gf_buffer *buffer = &bench->buffers.items[i];
        struct gf_buffer_info *info = &trial->buffers[line->buffer_count++];
        *info = gf_buffer_describe(buffer);
        info->site = gf_objects_origin(
            objects, buffer->use == GF_BUFFER_IMAGE ? GL_TEXTURE : GL_BUFFER, buffer->name);
    }
}

static struct gf_stall stall_so_far(struct gf_trial *trial, const struct gf_work_record *line)
{
    const struct gf_course *course = trial->course;
    struct gf_stall_estimate *estimate = &trial->history->estimate;
    if (trial->skipped || (course->wanted && course->failed == course->wanted))
        return (struct gf_stall){.skipped = trial->skipped ? trial->skipped : course->setback};
    gf_stall_estimate_add(estimate, line);
    estimate->untested =
        course->only_partly | (course->wanted & ~gf_stall_estimate_kinds(estimate));
    return gf_stall_estimate_read(estimate, &trial->figures);
}

/* A figure for the target alone says nothing of what the draw reads, where most stalls are. */
static bool lacks_reads(const struct history *history, unsigned wanted)
{
    unsigned lacking = wanted & ~gf_stall_estimate_kinds(&history->estimate);
    return lacking & ~(1U << GF_STALL_FRAMEBUFFER) && history->trials < TRIES_PER_SUCCESS;
}

/* Doubt fades as trials fail, at once if all have been skipped: that is seldom by chance. */
static double doubt_of(const struct history *history, bool can_find_stall, unsigned wanted)
{
    struct gf_stall stall =
        gf_stall_estimate_read(&history->estimate, &(struct gf_stall_figures){0});
    int64_t successes = history->estimate.trials;
    if (!can_find_stall && successes == 0)
        return history->trials < 2 ? SETTLED_ERROR : 0;
    if (history->trials >= (successes + 1) * TRIES_PER_SUCCESS)
        return 0;
    if (successes == 0 || lacks_reads(history, wanted))
        return 1.0 / history->trials;
    if (stall.error < 0)
        return fmax(stall.ratio, FIRST_ERROR) / history->trials;
    if (successes < LEAST_TRIALS)
        return fmax(stall.error, FIRST_ERROR / (double)successes);
    return stall.error > SETTLED_ERROR ? stall.error : 0;
}

/* Many small calls can cost a driver more each than a few. It rises at once, and falls slowly. */
static void learn_overrun(struct history *history, const struct gf_course *course)
{
    double overrun = fmax(course->bench.spent_ns / course->allowance_ns, history->overrun * 0.95);
    history->overrun = GF_CLAMP(overrun, 1, MOST_OVERRUN);
}

double gf_trial_end(struct gf_trial *trial, struct gf_work_record *line)
{
    struct gf_course *course = trial->course;
    const struct gf_bench *bench = &course->bench;
    struct gf_time real = gf_time_less(gf_bench_now(bench), trial->real_start);
    gf_series_add(&bench->lessons->cores, real.cpu_ns / fmax(real.wall_ns, 1));
    if (course->has_second_half) {
        trial->skipped = gf_course_end(course);
        gf_exit_gate_leave();
    }
    bool can_find_stall = bench->is_given_up || (!trial->skipped && course->wanted);
    if (trial->skipped)
        trial->lessons.count = trial->history->lessons.count;
    else
        trial->skipped = unlikeness(bench);
    if (bench->has_stage[GF_GEOMETRY])
        trial->lessons.geometry_ns = bench->stage_ns[GF_GEOMETRY];
    if (!bench->is_given_up)
        trial->history->lessons = trial->lessons;
    /* One that was given up has cost too much for the next to be urgent. */
    double most_doubt = bench->is_given_up ? FIRST_ERROR : 1;

    line->variants = bench->variants;
    if (trial->variants)
        *trial->variants += bench->variants;
    learn_overrun(trial->history, course);
    log_inputs(trial, line);
    if (!trial->skipped) {
        log_times(trial, line);
        log_pixels(trial, line);
    }
    if (!course->geometry_only)
        line->measures.memory_stall = stall_so_far(trial, line);
    double doubt = doubt_of(trial->history, can_find_stall, course->wanted);
    free(course);
    return fmin(doubt, most_doubt);
}
