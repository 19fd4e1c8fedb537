/* Shaders are compiled or linked in ordinary frames. */
#include "tools/analysis/findings/evidence.h"

/* A compile, its link and its first draw are one cause. A link says best where that is. */
static double prominence(const struct gf_habit *habit)
{
    const char *call = habit->latest.call;
    return habit->ns * (call && (strstr(call, "Link") || strstr(call, "Program")) ? 100 : 1);
}

static void find(const struct gf_inquiry *inquiry)
{
    const struct gf_habits *habits = &inquiry->section->habits;
    const struct gf_habit *chief = NULL, *habit;
    double total_ns = 0;
    int64_t frames = 0, last_frame = 0;
    for (size_t cursor = 0; (habit = gf_map_next(&habits->by_place, &cursor));) {
        if (habit->latest.kind != GF_EVENT_COMPILE)
            continue;
        total_ns += habit->ns;
        frames = GF_MAX(frames, habit->frames);
        last_frame = GF_MAX(last_frame, habit->last_frame);
        chief = !chief || prominence(habit) > prominence(chief) ? habit : chief;
    }
    /* Compiles that end early were loading. */
    if (frames < GF_LEAST_SIGHTINGS || habits->last_ordinary - last_frame > habits->ordinary / 2)
        return;
    gf_findings_add(inquiry,
                    (struct gf_finding){
                        .site = chief->latest.site,
                        .cost_ns = total_ns / (double)habits->ordinary,
                        .per_frame = chief->calls / (double)habits->ordinary,
                        .evidence = gf_phrase(
                            "Compiling shaders took %s while the scene ran, in at least %" PRId64
                            " of its %" PRId64 " frames and as late as frame %" PRId64 ".",
                            gf_text_ns(total_ns).text, frames, habits->ordinary, last_frame),
                        .fix = gf_phrase("Call glLinkProgram while loading, draw once with each "
                                         "program there, and keep the programs."),
                    });
}

const struct gf_finding_rule gf_compile_rule = {"compile", find};
