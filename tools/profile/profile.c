#include "tools/profile/profile.h"

#include <stdlib.h>

void gf_profile_destroy(struct gf_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->section_count; i++) {
        struct gf_section *section = profile->sections[i];
        if (!--section->context->section_count)
            free(section->context->counters);
        gf_histogram_finish(&section->frames.times);
        gf_map_clear(&section->rows_by_id);
        gf_map_clear(&section->passes);
        free(section->rows);
    }
    for (struct gf_run *run = profile->runs; run; run = run->next)
        gf_map_clear(&run->stacks);
    gf_map_clear(&profile->programs);
    free(profile->sections);
    gf_store_finish(&profile->store);
    free(profile);
}

const char *gf_profile_program_label(const struct gf_profile *profile, uint64_t program)
{
    const struct gf_program *known = gf_map_find(&profile->programs, program);
    return known ? known->label : NULL;
}

const struct json_object *gf_run_stack(const struct gf_run *run, uint32_t site)
{
    struct json_object **stack = gf_map_find(&run->stacks, site);
    return stack ? *stack : NULL;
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
