/* What else changed between the sides: the GPU, its driver and clock, and the settings. */
#include "tools/analysis/diff/diff.h"

#define MAX_DIFFERENCES 64
#define SAME_CLOCK_FACTOR 1.02

/* These change no measurement. */
static const char *const idle_settings[] = {"GPUFRAME_OUTPUT", "GPUFRAME_RUN_ID", "GPUFRAME_QUIET",
                                            "GPUFRAME_CONTROL"};

/* Facts are an object by name. Each holds an object for each side, whose keys are its values. */
static void add_fact(struct json_object *facts, enum gf_when when, const char *name,
                     const char *value)
{
    if (!value || !*value)
        return;
    struct json_object *fact = json_object_object_get(facts, name);
    if (!fact) {
        fact = gf_json_add(facts, name, gf_json_array());
        for (size_t i = 0; i < GF_SIDES; i++)
            json_object_array_add(fact, gf_json_object());
    }
    gf_json_add_flag(json_object_array_get_idx(fact, when), value, true);
}

static void add_facts(struct json_object *facts, enum gf_when when, const struct gf_variable *all,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_fact(facts, when, all[i].name, all[i].value);
}

static void add_section(struct json_object *facts, enum gf_when when,
                        const struct gf_section *section)
{
    const struct gf_context_record *context = section->context->line;
    const struct gf_run_record *run = section->context->run->line;
    struct gf_phrase gpu = gf_gpu_text(&context->gpu);
    const struct gf_variable machine[] = {
        {"gpu", gpu.text},
        {"renderer", context->renderer},
        {"gl_version", context->gl_version},
        {"api", context->api},
        {"winsys", context->winsys},
        {"board", run->system.board},
        {"machine", run->system.machine},
        {"kernel", run->system.kernel},
        {"gpuframe", run->version},
    };
    add_facts(facts, when, machine, GF_COUNT(machine));
    add_facts(facts, when, run->system.environment, run->system.variable_count);
    add_facts(facts, when, run->settings, run->setting_count);
}

static struct gf_difference *add_difference(struct gf_diff *diff, const char *name)
{
    struct gf_difference *difference = GF_APPEND(diff->differences, diff->difference_count);
    difference->name = gf_copy(name);
    return difference;
}

static struct gf_phrase list_values(struct json_object *values)
{
    struct gf_phrase phrase = {0};
    json_object_object_foreach(values, value, is_seen)
    {
        (void)is_seen;
        gf_phrase_add(&phrase, " and ", "%s", value);
    }
    return phrase;
}

static void compare_facts(struct gf_diff *diff, struct json_object *facts)
{
    for (size_t i = 0; i < GF_COUNT(idle_settings); i++)
        json_object_object_del(facts, idle_settings[i]);
    json_object_object_foreach(facts, name, fact)
    {
        struct json_object *before = json_object_array_get_idx(fact, GF_BEFORE);
        struct json_object *after = json_object_array_get_idx(fact, GF_AFTER);
        if (json_object_equal(before, after) || diff->difference_count >= MAX_DIFFERENCES)
            continue;
        struct gf_difference *difference = add_difference(diff, name);
        difference->values[GF_BEFORE] = list_values(before);
        difference->values[GF_AFTER] = list_values(after);
    }
}

static double mean_hz(const struct gf_repeats *repeats)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < repeats->count; i++) {
        double hz = gf_series_mean(&repeats->of[i]->frames.parts[GF_PART_GPU_HZ]);
        const struct gf_frames *frames = &repeats->of[i]->frames;
        /* The clock may have been read in detail frames only. */
        hz = hz > 0 ? hz : ((double)frames->lowest_hz + (double)frames->highest_hz) / 2;
        sum += hz;
        count += hz > 0;
    }
    return sum / count;
}

/* A governor gives each context its own clock, so the one that differs most is shown. */
static void compare_clocks(struct gf_diff *diff)
{
    double widest = log(SAME_CLOCK_FACTOR), hz[GF_SIDES] = {0};
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_repeats *sides = diff->contexts[i].sides;
        double before = mean_hz(&sides[GF_BEFORE]), after = mean_hz(&sides[GF_AFTER]);
        if (fabs(log(after / before)) > widest) {
            widest = fabs(log(after / before));
            hz[GF_BEFORE] = before;
            hz[GF_AFTER] = after;
        }
    }
    if (hz[GF_BEFORE] == 0)
        return;
    struct gf_difference *difference = add_difference(diff, "clock");
    for (size_t when = 0; when < GF_SIDES; when++)
        gf_phrase_add(&difference->values[when], "", "%.0f MHz", hz[when] / 1e6);
}

void gf_diff_find_differences(struct gf_diff *diff)
{
    struct json_object *facts = gf_json_object();
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_repeats *sides = diff->contexts[i].sides;
        for (size_t when = 0; when < GF_SIDES; when++) {
            for (size_t run = 0; sides[!when].count && run < sides[when].count; run++)
                add_section(facts, when, sides[when].of[run]);
        }
    }
    compare_clocks(diff);
    compare_facts(diff, facts);
    json_object_put(facts);
}
