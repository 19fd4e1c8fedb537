/* Which contexts and frames a verb was asked for. */
#include "tools/analysis/profile/profile.h"
#include "tools/util/cli.h"

void gf_profile_take_context(struct gf_profile_options *options)
{
    options->context = gf_option_integer(1, INT32_MAX);
}

void gf_profile_take_frames(struct gf_profile_options *options)
{
    options->has_frames = true;
    gf_option_range(&options->first_frame, &options->last_frame);
}

bool gf_profile_wants(const struct gf_profile_options *options, uint32_t context, int64_t frame)
{
    if (options->context && context && context != options->context)
        return false;
    return !options->has_frames || frame == GF_ABSENT ||
           (frame >= options->first_frame && frame <= options->last_frame);
}
