#include "tools/verbs/what_if/steering.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tools/analysis/report/report.h"

#define LEAST_WAIT_NS (300 * GF_NS_PER_MS)
/* Reading the log competes with the program, so it gets one part in this many of the time. */
#define WAIT_PER_READING 20
/* Of each context at once. More would make each wait too long for its answer. */
#define MOST_RUNNING 6
#define PAIRS_PER_PROGRESS 4

static void write_order(struct gf_steering *steering, const struct gf_order *order)
{
    fprintf(steering->plan, "%" PRId64 ".%" PRIu32 "/%s%s\n", order->pid, order->context,
            order->state == GF_ORDER_STOPPED ? "-" : "", gf_test_text(&order->test).text);
    fflush(steering->plan);
}

/* The file is ours alone, so it goes however we end, and the program's tests with it. */
void gf_steering_init(struct gf_steering *steering, struct gf_logs *logs,
                      const struct gf_plan *tests)
{
    int file = memfd_create("gpuframe-plan", MFD_CLOEXEC);
    *steering =
        (struct gf_steering){logs, !tests->count, gf_format("/proc/%d/fd/%d", (int)getpid(), file),
                             file < 0 ? NULL : fdopen(file, "a")};
    if (!steering->plan)
        gf_fail("cannot make a file for the plan: %s", strerror(errno));
    for (size_t i = 0; i < tests->count; i++)
        fprintf(steering->plan, "%s\n", gf_test_text(&tests->tests[i]).text);
    fflush(steering->plan);
    setenv("GPUFRAME_WHAT_IF", steering->path, true);
}

void gf_steering_finish(struct gf_steering *steering)
{
    fclose(steering->plan);
    free(steering->path);
    free(steering->orders);
}

static bool is_for(const struct gf_order *order, const struct gf_context *context)
{
    return order->pid == context->run->line->pid && order->context == context->serial;
}

static struct gf_order *order_for(struct gf_steering *steering, const struct gf_context *context,
                                  const struct gf_test *test)
{
    for (size_t i = 0; i < steering->order_count; i++) {
        if (is_for(&steering->orders[i], context) &&
            gf_test_covers(&steering->orders[i].test, test))
            return &steering->orders[i];
    }
    struct gf_order *order = GF_APPEND(steering->orders, steering->order_count);
    *order = (struct gf_order){context->run->line->pid, context->serial, *test};
    return order;
}

static size_t running_in(const struct gf_steering *steering, const struct gf_context *context)
{
    size_t count = 0;
    for (size_t i = 0; i < steering->order_count; i++)
        count +=
            steering->orders[i].state == GF_ORDER_STARTED && is_for(&steering->orders[i], context);
    return count;
}

/* A finding gathers its draws as they are tried, so it has to hold still for one look. */
static void follow(struct gf_steering *steering, const struct gf_finding *finding)
{
    const struct gf_section *section = finding->section;
    struct gf_test test;
    if (!gf_finding_suggests(finding, &test))
        return;
    struct gf_order *order = order_for(steering, section->context, &test);
    if (order->state != GF_ORDER_SUGGESTED || order->frames == section->frames.count)
        return;
    bool is_settled = !test.id_count || (order->frames && order->test.id_count >= test.id_count);
    order->test = test;
    order->frames = section->frames.count;
    if (!is_settled || running_in(steering, section->context) >= MOST_RUNNING)
        return;
    order->state = GF_ORDER_STARTED;
    write_order(steering, order);
    gf_warn("context %" PRIu32 " has the finding %s, so trying %s", order->context,
            finding->rule->kind, finding->what_if);
}

static void watch(struct gf_steering *steering, const struct gf_gain *gain)
{
    struct gf_order *order = order_for(steering, gain->section->context, &gain->contest->test);
    size_t pairs = gain->contest->effective_count;
    bool has_news = pairs >= GF_MAX(2 * order->reported_pairs, PAIRS_PER_PROGRESS);
    if (order->state == GF_ORDER_STOPPED || !(gain->is_clear || has_news))
        return;
    gf_warn("context %" PRIu32 ", %s: %s after %zu pairs of blocks%s", order->context, gain->change,
            gf_gain_words(gain).text, pairs, gain->is_clear ? "; done" : "");
    order->reported_pairs = pairs;
    if (!gain->is_clear)
        return;
    order->state = GF_ORDER_STOPPED;
    write_order(steering, order);
}

static void steer(struct gf_steering *steering, const struct gf_profile *profile)
{
    struct gf_report report;
    gf_report_init(&report, profile, &(struct gf_report_options){.sort = "time"});
    for (size_t i = 0; i < report.gains.count; i++)
        watch(steering, &report.gains.of[i]);
    for (size_t i = 0; steering->follows_findings && i < report.findings.count; i++)
        follow(steering, &report.findings.of[i]);
    gf_report_finish(&report);
}

int64_t gf_steering_tick(void *data)
{
    struct gf_steering *steering = data;
    int64_t start_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    gf_logs_find(steering->logs);
    struct gf_profile *profile =
        gf_profile_load((const char *const *)steering->logs->paths, steering->logs->count,
                        &(struct gf_profile_options){0});
    if (profile)
        steer(steering, profile);
    gf_profile_destroy(profile);
    return GF_MAX(LEAST_WAIT_NS,
                  WAIT_PER_READING * (gf_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns));
}
