#include "tools/verbs/options.h"

#include <getopt.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/settings.h"
#include "tools/analysis/metrics/metrics.h"
#include "tools/analysis/profile/profile.h"

void gf_take_flag(void *flag)
{
    *(bool *)flag = true;
}

void gf_take_text(void *text)
{
    *(const char **)text = optarg;
}

void gf_take_count(void *count)
{
    *(size_t *)count = gf_option_integer(1, INT32_MAX);
}

void gf_take_style(void *style)
{
    static const char *const names[] = {"text", "json"};
    *(enum gf_style *)style = GF_STYLE_TEXT + gf_option_choice(names, GF_COUNT(names));
}

void gf_take_context(void *filter)
{
    ((struct gf_profile_options *)filter)->context = gf_option_integer(1, INT32_MAX);
}

/* "100-200", "500-" or "7". */
void gf_take_frames(void *filter)
{
    struct gf_profile_options *options = filter;
    char *end;
    options->first_frame = options->last_frame = strtoll(optarg, &end, 10);
    options->has_frames = end != optarg;
    if (*end == '-') {
        end++;
        options->last_frame = *end ? strtoll(end, &end, 10) : INT64_MAX;
    }
    if (!options->has_frames || *end || options->first_frame < 0 ||
        options->last_frame < options->first_frame)
        gf_option_refuse("a range such as 100-200 or 500-");
}

void gf_take_per(void *metrics)
{
    static const char *const names[] = {"gpu", "core", "unit"};
    ((struct gf_metric_options *)metrics)->per = gf_option_choice(names, GF_COUNT(names));
}

void gf_take_bandwidth(void *metrics)
{
    ((struct gf_metric_options *)metrics)->bandwidth_gib_s = gf_option_number(0.001, 1e6);
}

/* The library would only warn and go on, and the user would have played the level for nothing. */
void gf_pass_on(void *variable)
{
    char accepted[GF_ACCEPTED_SIZE];
    const char *text = optarg ? optarg : "1";
    if (!gf_settings_check(variable, text, accepted))
        gf_option_refuse(accepted);
    setenv(variable, text, true);
}

void gf_check_output(const char *path)
{
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        gf_fail("cannot write %s: %s", path, strerror(EISDIR));
    if (!path || strcmp(path, "-") == 0 || access(path, W_OK) == 0)
        return;
    if (errno != ENOENT || access(dirname(strdupa(path)), W_OK) != 0)
        gf_fail("cannot write %s: %s", path, strerror(errno));
}
