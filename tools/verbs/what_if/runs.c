#include "tools/verbs/what_if/runs.h"

#include "tools/verbs/run/launch.h"
#include "tools/verbs/run/logs.h"

/* Each run needs a log of its own. */
static void number_logs(void)
{
    const char *pattern = getenv("GPUFRAME_OUTPUT");
    if (!pattern || !*pattern || strstr(pattern, "%p"))
        return;
    const char *slash = strrchr(pattern, '/'), *dot = strrchr(slash ? slash : pattern, '.');
    int stem = (int)(dot ? (size_t)(dot - pattern) : strlen(pattern));
    char *numbered = gf_format("%.*s-%%p%s", stem, pattern, pattern + stem);
    setenv("GPUFRAME_OUTPUT", numbered, true);
    free(numbered);
}

static void run_once(struct gf_log_paths *side, char **command)
{
    struct gf_logs logs;
    gf_logs_init(&logs);
    int status = gf_launch(command, NULL);
    gf_logs_find(&logs);
    if (status) {
        gf_warn("%s failed %s the variable, so there is nothing to compare", command[0],
                side->operand);
        gf_launch_exit_like(status);
    }
    if (!logs.count) {
        gf_logs_explain_silence(command[0]);
        exit(GF_EXIT_BAD_INPUT);
    }
    for (size_t i = 0; i < logs.count; i++)
        *GF_APPEND(side->of, side->count) = logs.paths[i];
    free(logs.paths);
    free(logs.pattern);
    free(logs.run_id);
}

void gf_compare_runs(struct gf_diff *diff, char **command, const char *assignment, size_t pairs)
{
    static const char *const side_names[GF_SIDES] = {"without", "with"};
    const char *name = strndupa(assignment, strcspn(assignment, "="));
    const char *values[GF_SIDES] = {getenv(name), assignment + strlen(name) + 1};
    if (values[GF_BEFORE] && strcmp(values[GF_BEFORE], values[GF_AFTER]) == 0)
        gf_fail("%s is set already, so both sides would be the same", assignment);
    values[GF_BEFORE] = values[GF_BEFORE] ? strdupa(values[GF_BEFORE]) : NULL;
    number_logs();

    /* The sides take turns to go first, so that a board's warming falls on both. */
    for (size_t run = 0; run < 2 * pairs; run++) {
        enum gf_when when = (run + 1) / 2 % 2;
        if (values[when])
            setenv(name, values[when], true);
        else
            unsetenv(name);
        gf_warn("run %zu of %zu, %s %s", run + 1, 2 * pairs, side_names[when], assignment);
        diff->sides[when].logs.operand = side_names[when];
        run_once(&diff->sides[when].logs, command);
    }
    static const struct gf_metric_options metrics;
    diff->options = (struct gf_diff_options){"median", NAN};
    for (size_t when = 0; when < GF_SIDES; when++)
        gf_side_load(&diff->sides[when], (struct gf_profile_options){0}, &metrics);
    gf_diff_compare(diff);
}
