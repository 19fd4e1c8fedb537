#include "counters/experiment/experiment.h"

#include <stdlib.h>

#include "counters/experiment/hazards.h"
#include "counters/experiment/invisible.h"
#include "counters/experiment/stand_in.h"
#include "counters/gl/queries.h"
#include "output/stall.h"
#include "util/map.h"

#define MAX_ESTIMATES 1000
/* A repeat this many times quicker than the real draw was cut short, or is not the same work. */
#define UNLIKE_FACTOR 4

struct gf_experiment {
    const struct gf_device *device;
    bool geometry_only;
    struct gf_map estimates; /* by the draw's key */
};

struct gf_trial_times {
    int64_t as_is_ns;
    int64_t cached_ns;
    int64_t geometry_ns;
};

struct gf_trial {
    struct gf_experiment *experiment;
    uint64_t key;
    bool geometry_only;
    bool drops_anisotropy; /* the repeats filtered more simply than the real draw does */
    struct gf_trial_times times;
    struct gf_count logged[3];
    const char *skipped; /* why there is no stall figure; there may still be a geometry time */
    struct gf_texture_info textures[GF_MAX_TRIAL_TEXTURES];
    size_t texture_count;
};

struct bench {
    const struct gf_device *device;
    const struct gf_call *call;
    struct gf_invisible invisible;
    struct gf_stand_in stand_ins[GF_MAX_TRIAL_TEXTURES];
    size_t stand_in_count;
    bool is_first_trial;
};

/* Where timestamps are right, they leave out the wait for the GPU to start and to report back. */
static int64_t time_by_timestamps(const struct bench *bench)
{
    const struct gf_gl *gl = bench->device->gl;
    GLuint queries[2];
    uint64_t start_ns = 0, end_ns = 0;
    gl->GenQueries(2, queries);
    gl->QueryCounter(queries[0], GL_TIMESTAMP);
    bench->call->repeat(bench->call->arguments);
    gl->QueryCounter(queries[1], GL_TIMESTAMP);
    gf_query_read(bench->device, queries[0], true, &start_ns);
    gf_query_read(bench->device, queries[1], true, &end_ns);
    gl->DeleteQueries(2, queries);
    return (int64_t)(end_ns - start_ns);
}

static int64_t time_repeat(const struct bench *bench)
{
    const struct gf_device *device = bench->device;
    int64_t stamped_ns = 0;
    device->gl->Finish();
    int64_t start_ns = gf_now_ns();
    if (device->gl->has[GF_GL_TIMER] && gf_device_trusts_timestamps(device))
        stamped_ns = time_by_timestamps(bench);
    else
        bench->call->repeat(bench->call->arguments);
    device->gl->Finish();
    int64_t elapsed_ns = gf_now_ns() - start_ns;
    return stamped_ns > 0 && stamped_ns < elapsed_ns ? stamped_ns : elapsed_ns;
}

/* One pixel makes the driver compile its variant, and leaves the textures cold. */
static void warm_up(const struct bench *bench)
{
    if (!bench->is_first_trial)
        return;
    gf_invisible_narrow(&bench->invisible);
    bench->call->repeat(bench->call->arguments);
}

static int64_t time_geometry(const struct bench *bench)
{
    warm_up(bench);
    gf_invisible_narrow(&bench->invisible);
    return time_repeat(bench);
}

static int64_t time_variant(const struct bench *bench, enum gf_variant variant)
{
    for (size_t i = 0; i < bench->stand_in_count; i++)
        gf_stand_in_select(&bench->stand_ins[i], variant);
    warm_up(bench);
    gf_invisible_widen(&bench->invisible);
    return time_repeat(bench);
}

/* The variant that goes first finds the target cold, so the two take turns. */
static void time_both_variants(const struct bench *bench, bool cached_first,
                               struct gf_trial_times *times)
{
    if (cached_first)
        times->cached_ns = time_variant(bench, GF_VARIANT_CACHED);
    times->as_is_ns = time_variant(bench, GF_VARIANT_AS_IS);
    if (!cached_first)
        times->cached_ns = time_variant(bench, GF_VARIANT_CACHED);
}

static void finish_stand_ins(struct bench *bench)
{
    for (; bench->stand_in_count > 0; bench->stand_in_count--)
        gf_stand_in_finish(&bench->stand_ins[bench->stand_in_count - 1]);
}

/* Returns why the textures cannot be replaced, and then leaves no stand-in. */
static const char *make_stand_ins(struct bench *bench, const struct gf_textures *textures,
                                  const struct gf_shader_traits *traits)
{
    const char *problem = textures->problem;
    for (size_t i = 0; i < textures->count && !problem; i++) {
        const struct gf_texture *texture = &textures->items[i];
        if (!gf_texture_needs_stand_in(texture))
            continue;
        if (traits->loops_on_texels)
            problem = "a loop in its shader depends on the texture";
        else if (texture->fetched)
            problem = "its shader uses texelFetch";
        else
            problem = gf_stand_in_init(&bench->stand_ins[bench->stand_in_count++], bench->device,
                                       texture, traits->branches_on_texels);
    }
    if (problem)
        finish_stand_ins(bench);
    else if (bench->stand_in_count == 0)
        problem = textures->unknown_size;
    return problem;
}

static void run_variants(struct bench *bench, unsigned earlier_trials, struct gf_trial *trial)
{
    const char *problem = gf_invisible_begin(&bench->invisible, bench->device);
    struct gf_trial_times times = trial->times;
    if (!problem) {
        times.geometry_ns = time_geometry(bench);
        if (bench->stand_in_count > 0)
            time_both_variants(bench, earlier_trials % 2 == 0, &times);
        if (gf_gl_failed(bench->device->gl))
            problem = "the driver rejected the repeated draw";
    }
    gf_invisible_end(&bench->invisible);
    for (size_t i = 0; i < bench->stand_in_count; i++)
        trial->drops_anisotropy |= bench->stand_ins[i].drops_anisotropy;
    if (problem)
        trial->skipped = problem;
    else
        trial->times = times;
}

static void try_draw(struct bench *bench, const struct gf_programs *programs,
                     unsigned earlier_trials, struct gf_trial *trial)
{
    const struct gf_gl *gl = bench->device->gl;
    GLenum active_unit = gf_gl_integer(gl, GL_ACTIVE_TEXTURE);

    struct gf_textures textures;
    gf_textures_survey(bench->device, programs, &textures);
    for (; trial->texture_count < textures.count; trial->texture_count++)
        trial->textures[trial->texture_count] =
            gf_texture_describe(&textures.items[trial->texture_count]);

    trial->skipped = gf_hazard_of_state(bench->device, programs);
    if (!trial->skipped) {
        if (!trial->geometry_only)
            trial->skipped = make_stand_ins(bench, &textures, &programs->whole.traits);
        run_variants(bench, earlier_trials, trial);
        finish_stand_ins(bench);
    }
    gl->ActiveTexture(active_unit);
}

struct gf_experiment *gf_experiment_create(const struct gf_device *device, bool geometry_only)
{
    struct gf_experiment *experiment = malloc(sizeof(*experiment));
    if (experiment)
        *experiment =
            (struct gf_experiment){device, geometry_only, GF_MAP_OF(struct gf_stall_estimate)};
    return experiment;
}

void gf_experiment_destroy(struct gf_experiment *experiment)
{
    if (experiment)
        gf_map_clear(&experiment->estimates);
    free(experiment);
}

struct gf_stall gf_experiment_untried_stall(const struct gf_experiment *experiment,
                                            const struct gf_call *call,
                                            const struct gf_programs *programs)
{
    const struct gf_program *program = &programs->whole;
    bool samples_nothing = call->kind != GF_CALL_LIST && programs->count > 0 && program->linked &&
                           !gf_program_lacks_fragment_stage(program) && !program->has_samplers &&
                           !program->writes_memory && !program->traits.hidden_memory &&
                           !program->traits.unknown;
    if (experiment->geometry_only || !samples_nothing)
        return (struct gf_stall){0};
    return gf_stall_estimate_read(&(struct gf_stall_estimate){0});
}

struct gf_trial *gf_trial_run(struct gf_experiment *experiment, const struct gf_call *call,
                              const struct gf_programs *programs, uint64_t key,
                              unsigned earlier_trials)
{
    const struct gf_device *device = experiment->device;
    struct gf_trial *trial = malloc(sizeof(*trial));
    if (!trial)
        return NULL;
    *trial = (struct gf_trial){
        .experiment = experiment,
        .key = key,
        .geometry_only = experiment->geometry_only,
        .times = {GF_ABSENT, GF_ABSENT, GF_ABSENT},
        .skipped = gf_hazard_of_call(call),
    };
    if (trial->skipped)
        return trial;

    struct bench bench = {.device = device, .call = call, .is_first_trial = earlier_trials == 0};
    struct gf_gl_guard guard = gf_gl_guard_begin(device->gl);
    try_draw(&bench, programs, earlier_trials, trial);
    gf_gl_guard_end(device->gl, guard);
    return trial;
}

bool gf_trial_has_ratio(const struct gf_trial *trial)
{
    return trial->times.as_is_ns != GF_ABSENT;
}

void gf_trial_conclude(struct gf_trial *trial, int64_t real_ns, struct gf_work_record *record)
{
    struct gf_trial_times *times = &trial->times;
    if (gf_trial_has_ratio(trial) && UNLIKE_FACTOR * times->as_is_ns <= real_ns) {
        trial->skipped = trial->drops_anisotropy
                             ? "without anisotropic filtering it takes under a quarter of the time"
                             : "the repeated draw did less work than the real one";
        *times = (struct gf_trial_times){GF_ABSENT, GF_ABSENT, GF_ABSENT};
    }
    trial->logged[0] = (struct gf_count){GF_TRIAL_AS_IS, times->as_is_ns};
    trial->logged[1] = (struct gf_count){GF_TRIAL_CACHED, times->cached_ns};
    trial->logged[2] = (struct gf_count){GF_TRIAL_GEOMETRY, times->geometry_ns};
    record->experiment = trial->logged;
    record->experiment_count = times->geometry_ns == GF_ABSENT ? 0 : GF_COUNT(trial->logged);
    record->textures = trial->textures;
    record->texture_count = trial->texture_count;

    struct gf_map *estimates = &trial->experiment->estimates;
    if (estimates->count >= MAX_ESTIMATES)
        gf_map_clear(estimates);
    struct gf_stall_estimate *estimate = gf_map_insert(estimates, trial->key);
    if (!estimate || trial->geometry_only)
        return;
    gf_stall_estimate_add(estimate, record);
    record->measures.memory_stall = trial->skipped ? (struct gf_stall){.skipped = trial->skipped}
                                                   : gf_stall_estimate_read(estimate);
}
