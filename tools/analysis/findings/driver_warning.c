/* The driver's own message about performance. */
#include "tools/analysis/findings/evidence.h"

static void examine(const struct gf_inquiry *inquiry, const struct gf_habit *habit)
{
    const struct gf_event *event = &habit->latest;
    double watched = (double)inquiry->section->habits.watched;
    if (event->kind != GF_EVENT_WARNING || !event->message)
        return;
    gf_findings_add(inquiry,
                    (struct gf_finding){
                        .site = event->site,
                        .per_frame = habit->calls / watched,
                        .is_minor = habit->frames < GF_LEAST_SIGHTINGS,
                        .evidence = gf_phrase("%s makes the driver warn, at first with \"%s\"",
                                              gf_habit_words(habit, habit->calls / watched).text,
                                              event->message),
                        .fix = gf_phrase("Change what it names; glDebugMessageCallback shows each "
                                         "such message as it comes."),
                    });
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_for_each_habit(inquiry, examine);
}

const struct gf_finding_rule gf_driver_warning_rule = {"driver-warning", find};
