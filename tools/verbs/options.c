#include "tools/verbs/options.h"

#include <getopt.h>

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
