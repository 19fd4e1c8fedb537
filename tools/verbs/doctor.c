/* gpuframe doctor: what can be measured here, and what would unlock the rest. */
#include <glob.h>
#include <unistd.h>

#include "tools/render/metrics/print.h"
#include "tools/verbs/options.h"
#include "tools/verbs/probe/probe.h"
#include "tools/verbs/self_test/self_test.h"

static bool measures_bandwidth, tests_itself;
static enum gf_style style;
static struct gf_probe_options probe_options;

static const struct gf_option options[] = {
    {"bandwidth", NULL, "Measure the memory ceiling too", gf_take_flag, &measures_bandwidth},
    {"gles", NULL, "Examine a GLES context instead of a desktop GL one", gf_take_flag,
     &probe_options.gles},
    {"self-test", NULL, "Check gpuframe's figures on this GPU, with scenes whose answers are known",
     gf_take_flag, &tests_itself},
    {"format", "text|json", "How to print the self-test (default: text)", gf_take_style, &style},
};

static void print_fact(const char *label, const char *text)
{
    gf_text_print_wrapped(stdout, gf_phrase("%-18s", label).text, text);
}

/* On one line however long, so that it can be pasted. */
static void print_fix(const char *fix)
{
    printf("%-18sfix: %s\n", "", fix);
}

/* The usual reason for software rendering over ssh. */
static void print_closed_devices(void)
{
    glob_t nodes;
    if (glob("/dev/dri/renderD*", 0, NULL, &nodes) != 0)
        return;
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        if (access(nodes.gl_pathv[i], R_OK | W_OK) != 0 && errno == EACCES) {
            printf("%-18syou may not open %s\n", "", nodes.gl_pathv[i]);
            print_fix("sudo usermod -aG render $USER");
        }
    }
    globfree(&nodes);
}

static void print_device(const struct gf_probe *probe)
{
    print_fact("Renderer", probe->gl.renderer);
    print_fact("Version", probe->gl.version_text);
    if (probe->device.render_node)
        print_fact("Device", probe->device.render_node);
    if (probe->sources.gpu.model)
        print_fact("GPU", gf_gpu_text(&probe->sources.gpu).text);
    if (probe->device.quirks.software) {
        print_fact("GPU", "none: this driver renders on the CPU");
        print_closed_devices();
    }
}

static void print_backend(const struct gf_sources *sources, const struct gf_backend_status *status)
{
    size_t counters = 0;
    for (size_t i = 0; i < sources->counter_count; i++)
        counters += strcmp(sources->counters[i].backend, status->name) == 0;

    struct gf_phrase text = {0};
    if (counters)
        gf_phrase_add(&text, "", "%zu counter%s", counters, gf_text_plural((double)counters));
    if (status->reason)
        gf_phrase_add(&text, "; ", "%s", status->reason);
    struct gf_brief label = gf_brief("  %-11s%s", status->name, status->active ? "on" : "off");
    if (*text.text)
        print_fact(label.text, text.text);
    else
        puts(label.text);
    if (status->fix)
        print_fix(status->fix);
}

static void print_stalls(const struct gf_sources *sources)
{
    struct gf_phrase text = {0};
    bool needs_experiment = !gf_sources_count_shader_waits(sources);
    for (size_t i = 0; i < sources->active_count; i++) {
        const struct gf_source *source = sources->active[i];
        if (gf_backend_is(source->name, GF_BACKEND_REPEATS)) {
            if (needs_experiment)
                gf_phrase_add(&text, "; ",
                              "texture, vertex, buffer and framebuffer, by repeating heavy draws");
        } else if (source->stall_kind) {
            gf_phrase_add(&text, "; ", "%s stalls, from the %s backend's counters",
                          source->stall_kind, source->name);
        }
    }
    print_fact("Memory stalls", *text.text ? text.text : "cannot be measured");
}

static void print_bandwidth(const struct gf_probe *probe)
{
    struct gf_bandwidth bandwidth = gf_bandwidth_measure(&probe->gl);
    struct gf_phrase text =
        gf_phrase("%.3g GiB/s, read and written, in the fastest copy of a %s texture",
                  bandwidth.gib_s, gf_text_bytes(bandwidth.texture_bytes).text);
    if (probe->device.quirks.software)
        gf_phrase_add(&text, "; ", "here the CPU may be the limit, not the memory");
    print_fact("Bandwidth", text.text);
    printf("%-18suse it: gpuframe report --bandwidth %.3g LOG\n", "", bandwidth.gib_s);
}

static int doctor_main(size_t operand_count, char **operands)
{
    (void)operand_count;
    (void)operands;
    if (tests_itself && measures_bandwidth)
        gf_fail_usage("--self-test and --bandwidth are separate runs");
    if (tests_itself)
        return gf_self_test(probe_options.gles, style == GF_STYLE_JSON);
    if (style == GF_STYLE_JSON)
        gf_fail_usage("--format json is for --self-test");
    struct gf_probe *probe = gf_probe_create(probe_options);
    print_device(probe);
    puts("\nBackends");
    for (size_t i = 0; i < probe->sources.status_count; i++)
        print_backend(&probe->sources, &probe->sources.statuses[i]);
    putchar('\n');
    print_stalls(&probe->sources);
    if (measures_bandwidth)
        print_bandwidth(probe);
    else
        print_fact("Bandwidth", "not measured: add --bandwidth");
    gf_probe_destroy(probe);
    gf_output_close(stdout, NULL);
    return EXIT_SUCCESS;
}

const struct gf_verb gf_doctor_verb = {
    .name = "doctor",
    .operands = "",
    .summary = "Say what can be measured here, and what unlocks the rest",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = doctor_main,
};
