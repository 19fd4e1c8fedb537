/* gpuframe counters: the GPU's counters over an interval, or the list of them. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "counters/backends/backend.h"
#include "counters/backends/mali/mali.h"
#include "tools/render/metrics/print.h"
#include "tools/verbs/probe/probe.h"
#include "tools/verbs/verbs.h"

/* A Mali's counters have 32 bits, which a few seconds fill. */
#define MAX_STEP_NS (GF_NS_PER_S / 4)

enum {
    OPTION_LIST,
    OPTION_GPU,
    OPTION_INTERVAL,
    OPTION_PER,
    OPTION_BANDWIDTH,
    OPTION_FORMAT
};

static const struct gf_option options[] = {
    [OPTION_LIST] = {"list", NULL, "List the names that GPUFRAME_COUNTERS accepts"},
    [OPTION_GPU] = {"gpu", "MODEL", "List those of this Mali, such as G52, instead of this GPU's"},
    [OPTION_INTERVAL] = {"interval", "SECONDS", "How long to count (default 1)"},
    [OPTION_PER] = GF_OPTION_PER,
    [OPTION_BANDWIDTH] = GF_OPTION_BANDWIDTH,
    [OPTION_FORMAT] = {"format", "text|json", "How to print the result"},
};

struct request {
    bool list;
    bool json;
    const char *model;
    double seconds;
    struct gf_metric_options metrics;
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

/* Says what would turn counters on, where anything would. */
static noreturn void fail_for_lack_of_counters(const struct gf_probe *probe, const char *advice)
{
    bool has_fix = false;
    for (size_t i = 0; i < probe->sources.status_count; i++) {
        const struct gf_backend_status *status = &probe->sources.statuses[i];
        if (status->active ||
            (!status->fix && strcmp(status->name, gf_backend_names[GF_BACKEND_panfrost]) != 0))
            continue;
        gf_warn("%s is off: %s", status->name, status->reason);
        if (status->fix)
            gf_warn("fix: %s", status->fix);
        has_fix |= status->fix && strcmp(status->name, gf_backend_names[GF_BACKEND_panfrost]) == 0;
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
    size_t count = gf_mali_list_counters(find_model(name), counters);
    for (size_t i = 0; i < count; i++) {
        struct gf_offer offer = gf_mali_offer(counters[i]);
        offer.info.backend = gf_backend_names[GF_BACKEND_panfrost];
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
        if (strcmp(sources->counters[i].backend, gf_backend_names[GF_BACKEND_panfrost]) != 0)
            interval->values[i] = NAN;
        else if (counts[i] == GF_ABSENT)
            gf_fail("the GPU stopped answering requests for its counters; look in dmesg");
        else
            interval->values[i] += (double)counts[i];
    }
}

static void print_interval(const struct gf_sources *sources, const struct interval *interval,
                           const struct request *request)
{
    const struct gf_counted counted = {&sources->gpu, sources->counters, interval->values,
                                       sources->counter_count, (double)interval->ns};
    struct gf_metrics metrics;
    gf_metrics_derive(&metrics, &counted, &request->metrics);
    struct gf_figure counters[GF_MAX_COUNTERS];
    for (size_t i = 0; i < counted.count; i++)
        counters[i] = gf_counted_figure(&counted, i, request->metrics.per);

    if (request->json) {
        struct json_object *root = gf_json_object();
        gf_json_add_text(root, "gpu", sources->gpu.model);
        gf_json_add_integer(root, "interval_ns", interval->ns);
        gf_json_add_flag(root, "overflow", interval->overflow);
        gf_figures_add_json(root, "metrics", metrics.of, metrics.count);
        gf_figures_add_json(root, "counters", counters, counted.count);
        gf_json_print(stdout, root);
        putchar('\n');
        return;
    }
    printf("%s\nThe whole GPU, with every program on it, over %s\n",
           gf_gpu_text(&sources->gpu).text, gf_text_ns(counted.ns).text);
    if (interval->overflow)
        puts("A counter overflowed, so some figures are too low.");
    puts("\nMetrics");
    gf_figures_print(stdout, metrics.of, metrics.count);
    puts("\nCounters");
    gf_figures_print(stdout, counters, counted.count);
}

static void count_interval(const struct request *request)
{
    struct gf_probe *probe = gf_probe_create((struct gf_probe_options){0});
    if (!probe->sources.statuses[GF_BACKEND_panfrost].active)
        fail_for_lack_of_counters(
            probe,
            "only Panfrost counts other programs' work; 'gpuframe run' measures one program");
    struct interval interval = {0};
    int64_t wanted_ns = (int64_t)(request->seconds * (double)GF_NS_PER_S);
    for (int64_t step = 0; interval.ns < wanted_ns; step++)
        count_step(&probe->sources, &interval, step, GF_MIN(wanted_ns - interval.ns, MAX_STEP_NS));
    print_interval(&probe->sources, &interval, request);
    gf_probe_destroy(probe);
}

static struct request parse_request(int argc, char **argv)
{
    static const char *const formats[] = {"text", "json"};
    struct request request = {.seconds = 1};
    for (int option; (option = gf_option_next(argc, argv)) >= 0;) {
        if (option == OPTION_LIST)
            request.list = true;
        else if (option == OPTION_GPU)
            request.model = optarg;
        else if (option == OPTION_INTERVAL)
            request.seconds = gf_option_number(0.001, 86400);
        else if (option == OPTION_PER)
            request.metrics.per = gf_option_per();
        else if (option == OPTION_BANDWIDTH)
            request.metrics.bandwidth_gib_s = gf_option_bandwidth();
        else
            request.json = gf_option_choice(formats, GF_COUNT(formats)) == 1;
    }
    if (optind < argc)
        gf_fail_usage("counters takes no operand, but got '%s'", argv[optind]);
    return request;
}

static int counters_main(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);
    if (request.model)
        note_counters_of_model(request.model);
    else if (request.list)
        note_counters_of_this_gpu();
    else
        count_interval(&request);

    if (listed_count)
        (request.json ? print_list_as_json : print_list_as_text)();
    free(listed);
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
