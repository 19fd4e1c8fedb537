#include "tools/analysis/profile/profile.h"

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
