/* gpuframe counters: the GPU's counters over an interval, or the list of them. */
#include <strings.h>
#include <unistd.h>

#include "counters/backends/mali/mali.h"
#include "tools/render/metrics/print.h"
#include "tools/verbs/options.h"
#include "tools/verbs/probe/probe.h"

/* A Mali's counters have 32 bits, which a few seconds fill. */
#define MAX_STEP_NS (GF_NS_PER_S / 4)

static struct {
    bool list;
    enum gf_style style;
    const char *model;
    double seconds;
    struct gf_metric_options metrics;
} request = {.seconds = 1};

static void take_seconds(void *seconds)
{
    *(double *)seconds = gf_option_number(0.001, 86400);
}

static const struct gf_option options[] = {
    {"list", NULL, "List the names that GPUFRAME_COUNTERS accepts", gf_take_flag, &request.list},
    {"gpu", "MODEL", "List those of this Mali, such as G52, instead of this GPU's", gf_take_text,
     &request.model},
    {"interval", "SECONDS", "How long to count (default 1)", take_seconds, &request.seconds},
    GF_METRIC_OPTIONS(&request.metrics),
    {"format", "text|json", "How to print the result", gf_take_style, &request.style},
};

static struct listed {
    struct gf_counter_info info;
    bool in_memory_set;
} * listed;
static size_t listed_count;

static void note_counter(const struct gf_counter_info *counter, bool in_memory_set)
{
    *GF_APPEND(listed, listed_count) = (struct listed){*counter, in_memory_set};
}

static bool can_turn_on_a_mali(const struct gf_sources *sources)
{
    for (size_t i = 0; i < sources->status_count; i++) {
        const struct gf_backend_status *status = &sources->statuses[i];
        if (!status->active && status->fix && gf_backend_is(status->name, GF_BACKEND_MALI))
            return true;
    }
    return false;
}

/* Says what would turn counters on, where anything would. */
static noreturn void fail_for_lack_of_counters(const struct gf_probe *probe, const char *advice)
{
    bool has_fix = can_turn_on_a_mali(&probe->sources);
    for (size_t i = 0; i < probe->sources.status_count; i++) {
        const struct gf_backend_status *status = &probe->sources.statuses[i];
        bool explains = status->fix || (!has_fix && gf_backend_is(status->name, GF_BACKEND_MALI));
        if (status->active || !explains)
            continue;
        gf_warn("%s is off: %s", status->name, status->reason);
        if (status->fix)
            gf_warn("fix: %s", status->fix);
    }
    if (!has_fix)
        gf_warn("%s: %s", probe->gl.renderer, advice);
    exit(GF_EXIT_BAD_INPUT);
}

static const struct gf_mali_model *find_model(const char *name)
{
    struct gf_phrase known = {0};
    for (const struct gf_mali_model *model = gf_mali_models; model->name; model++) {
        const char *short_name = model->name + strlen("Mali-");
        if (strcasecmp(name, model->name) == 0 || strcasecmp(name, short_name) == 0)
            return model;
        if (!strstr(known.text, short_name))
            gf_phrase_add(&known, ", ", "%s", short_name);
    }
    gf_fail("the counters of '%s' are unknown; --gpu accepts %s", name, known.text);
}

static void note_counters_of_model(const char *name)
{
    const struct gf_mali_counter *counters[GF_MALI_MAX_COUNTERS];
    const struct gf_mali_model *model = find_model(name);
    size_t count = gf_mali_list_counters(model, counters);
    for (size_t i = 0; i < count; i++) {
        struct gf_offer offer = gf_mali_offer(counters[i]);
        offer.info.backend =
            gf_backend_names[gf_mali_is_csf(model) ? GF_BACKEND_kbase : GF_BACKEND_panfrost];
        note_counter(&offer.info, offer.in_memory_set);
    }
}

static void note_counters_of_this_gpu(void)
{
    struct gf_probe *probe =
        gf_probe_create((struct gf_probe_options){.list_counter = note_counter});
    if (!listed_count)
        fail_for_lack_of_counters(
            probe, "no hardware counters to choose from; --gpu MODEL lists another GPU's");
    gf_probe_destroy(probe);
}

static void print_list_as_text(void)
{
    printf("%-52s%-14s%-7s%s\n", "counter", "unit", "scope", "default");
    for (const struct listed *counter = listed; counter < listed + listed_count; counter++)
        printf("%-51s %-14s%-7s%s\n", counter->info.name, counter->info.unit, counter->info.scope,
               counter->in_memory_set ? "yes" : "no");
}

static void print_list_as_json(void)
{
    struct json_object *root = gf_json_object();
    struct json_object *all = gf_json_add(root, "counters", gf_json_object());
    for (const struct listed *counter = listed; counter < listed + listed_count; counter++) {
        struct json_object *one = gf_json_add(all, counter->info.name, gf_json_object());
        gf_json_add_text(one, "unit", counter->info.unit);
        gf_json_add_text(one, "backend", counter->info.backend);
        gf_json_add_text(one, "scope", counter->info.scope);
        gf_json_add_flag(one, "default", counter->in_memory_set);
    }
    gf_json_print(stdout, root);
    putchar('\n');
}

struct interval {
    double values[GF_MAX_COUNTERS];
    int64_t ns;
    bool overflow;
};

/* Each step is an undetailed frame in which this program draws nothing. */
static void count_step(const struct gf_sources *sources, struct interval *interval, int64_t step,
                       int64_t step_ns)
{
    int64_t counts[GF_MAX_COUNTERS];
    struct gf_span span = {.kind = GF_SPAN_FRAME, .frame = step, .sample.counts = counts};
    int64_t start_ns = gf_now_ns();
    gf_sources_begin(sources, &span);
    usleep(step_ns / GF_NS_PER_US);
    gf_sources_end(sources, &span);
    gf_sources_collect(sources, &span, &(size_t){0}, true);
    interval->ns += gf_now_ns() - start_ns;
    interval->overflow |= span.sample.overflow;

    for (size_t i = 0; i < sources->counter_count; i++) {
        if (!gf_backend_is(sources->counters[i].backend, GF_BACKEND_MALI))
            interval->values[i] = NAN;
        else if (counts[i] == GF_ABSENT)
            gf_fail("the GPU stopped answering requests for its counters; look in dmesg");
        else
            interval->values[i] += (double)counts[i];
    }
}

static void print_interval(const struct gf_sources *sources, const struct interval *interval)
{
    const struct gf_counted counted = {&sources->gpu, sources->counters, interval->values,
                                       sources->counter_count, (double)interval->ns};
    struct gf_summary summary;
    gf_summarize(&summary, &counted, &request.metrics);

    if (request.style == GF_STYLE_JSON) {
        struct json_object *root = gf_json_object();
        gf_json_add_text(root, "gpu", sources->gpu.model);
        gf_json_add_integer(root, "interval_ns", interval->ns);
        gf_json_add_flag(root, "overflow", interval->overflow);
        gf_figures_add_json(root, "metrics", summary.metrics.of, summary.metrics.count);
        gf_figures_add_json(root, "counters", summary.counters, counted.count);
        gf_json_print(stdout, root);
        putchar('\n');
        return;
    }
    printf("%s\nThe whole GPU, with every program on it, over %s\n",
           gf_gpu_text(&sources->gpu).text, gf_text_ns(counted.ns).text);
    if (interval->overflow)
        puts("A counter overflowed, so some figures are too low.");
    puts("\nMetrics");
    gf_figures_print(stdout, summary.metrics.of, summary.metrics.count);
    puts("\nCounters");
    gf_figures_print(stdout, summary.counters, counted.count);
}

static void count_interval(void)
{
    struct gf_probe *probe = gf_probe_create((struct gf_probe_options){0});
    bool sees_whole_gpu = false;
    for (size_t i = 0; i < probe->sources.active_count; i++)
        sees_whole_gpu |= gf_backend_is(probe->sources.active[i]->name, GF_BACKEND_MALI);
    if (!sees_whole_gpu)
        fail_for_lack_of_counters(probe, "only a Mali under Panfrost or kbase counts other "
                                         "programs' work; 'gpuframe run' measures one program");
    struct interval interval = {0};
    int64_t wanted_ns = (int64_t)(request.seconds * (double)GF_NS_PER_S);
    for (int64_t step = 0; interval.ns < wanted_ns; step++)
        count_step(&probe->sources, &interval, step, GF_MIN(wanted_ns - interval.ns, MAX_STEP_NS));
    print_interval(&probe->sources, &interval);
    gf_probe_destroy(probe);
}

static int counters_main(size_t operand_count, char **operands)
{
    (void)operand_count;
    (void)operands;
    if (request.model)
        note_counters_of_model(request.model);
    else if (request.list)
        note_counters_of_this_gpu();
    else
        count_interval();

    if (listed_count)
        (request.style == GF_STYLE_JSON ? print_list_as_json : print_list_as_text)();
    gf_output_close(stdout, NULL);
    return EXIT_SUCCESS;
}

const struct gf_verb gf_counters_verb = {
    .name = "counters",
    .operands = "",
    .summary = "Show the GPU's counters over an interval, or list them",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = counters_main,
};
