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

bool gf_profile_wants(const struct gf_profile_options *options, const struct gf_line *line)
{
    if (options->context && line->context_serial && line->context_serial != options->context)
        return false;
    return !options->has_frames || !line->measures ||
           (line->frame_number >= options->first_frame &&
            line->frame_number <= options->last_frame);
}
