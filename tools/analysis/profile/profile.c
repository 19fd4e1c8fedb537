#include "tools/analysis/profile/profile.h"

bool gf_profile_covers(const struct gf_profile_options *options, const struct gf_line *line)
{
    if (options->context && line->context_serial && line->context_serial != options->context)
        return false;
    return !options->has_frames || !line->measures ||
           (line->frame_number >= options->first_frame &&
            line->frame_number <= options->last_frame);
}

bool gf_profile_wants(const struct gf_profile_options *options, const struct gf_line *line)
{
    return gf_profile_covers(options, line) &&
           !(line->type == GF_LINE_FRAME && line->frame.record.what_if);
}

const char *gf_profile_program_label(const struct gf_profile *profile, uint64_t program)
{
    const struct gf_known_program *known = gf_map_find(&profile->programs, program);
    return known ? known->label : NULL;
}

const struct gf_site_record *gf_run_site(const struct gf_run *run, uint32_t site)
{
    const struct gf_site_record **record = gf_map_find(&run->sites, site);
    return record ? *record : NULL;
}

const char *gf_run_setting(const struct gf_run *run, const char *name)
{
    return gf_variable_value(run->line->settings, run->line->setting_count, name);
}

bool gf_row_is_dispatch(const struct gf_row *row)
{
    return row->call && strstr(row->call, "DispatchCompute");
}

const struct gf_stall_mean *gf_row_memory_stall(const struct gf_row *row)
{
    const struct gf_stalls *stalls = &row->tally.stalls;
    return stalls->count && gf_stall_is_cores_time(stalls->of->kind) ? stalls->of : NULL;
}

const struct gf_tally *gf_section_frame_tally(const struct gf_section *section)
{
    if (section->frames.by_detail[GF_DETAIL_PASS])
        return &section->by_detail[GF_DETAIL_PASS];
    if (section->by_detail[GF_DETAIL_NONE].counters.count ||
        !section->frames.by_detail[GF_DETAIL_DRAW])
        return &section->by_detail[GF_DETAIL_NONE];
    return &section->by_detail[GF_DETAIL_DRAW];
}

/* Detail frames have nothing from fdinfo, and may be too few for every counter's turn. */
double gf_section_frame_counter(const struct gf_section *section, size_t index)
{
    double mean = gf_counters_mean_at(&gf_section_frame_tally(section)->counters, index);
    return isnan(mean) ? gf_counters_mean_at(&section->by_detail[GF_DETAIL_NONE].counters, index)
                       : mean;
}
