#include "tools/analysis/profile/profile.h"

#include <stdlib.h>

#include "tools/analysis/profile/steps.h"

struct gf_section *gf_section_new(struct gf_context *context, uint32_t surface,
                                  struct gf_store *store)
{
    struct gf_section *section = gf_store_new(store, sizeof(*section));
    section->context = context;
    section->surface = surface;
    section->rows_by_id.value_size = sizeof(struct gf_row *);
    section->passes.value_size = sizeof(struct gf_pass);
    return section;
}

void gf_section_finish(struct gf_section *section)
{
    for (; section; section = section->rest) {
        gf_histogram_finish(&section->frames.times);
        gf_map_clear(&section->rows_by_id);
        gf_map_clear(&section->passes);
        free(section->rows);
    }
}

void gf_profile_destroy(struct gf_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->section_count; i++) {
        struct gf_section *section = profile->sections[i];
        if (!--section->context->section_count)
            free(section->context->counters);
        gf_section_finish(section);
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
    const struct gf_known_program *known = gf_map_find(&profile->programs, program);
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

/* Detail frames have nothing from fdinfo, and may be too few for every counter's turn. */
double gf_section_frame_counter(const struct gf_section *section, size_t index)
{
    double mean = gf_counters_mean_at(&gf_section_frame_tally(section)->counters, index);
    return isnan(mean) ? gf_counters_mean_at(&section->by_detail[GF_DETAIL_NONE].counters, index)
                       : mean;
}
