/* What several rules ask of draws, passes and calls. */
#pragma once

#include "tools/analysis/findings/finding.h"

/* Something has to be seen in this many frames to be a habit. */
#define GF_LEAST_SIGHTINGS 3

/* For a rule about single draws. */
struct gf_draw_test {
    /* What the cause costs the draw in a frame, or 0 if it has none. */
    double (*cost_ns)(const struct gf_inquiry *inquiry, const struct gf_row *row);
    /* Words the finding by its dearest draw. */
    void (*describe)(const struct gf_row *row, struct gf_finding *finding);
    bool is_one_cause; /* Wherever it is. Else draws are one finding if a site or program is. */
};

void gf_findings_add_draws(const struct gf_inquiry *inquiry, const struct gf_draw_test *test);

/* Adds its id, if there is room. The first gives the site. */
void gf_finding_take_draw(struct gf_finding *finding, const struct gf_row *row);
bool gf_findings_name_draw(const struct gf_inquiry *inquiry, const char *kind,
                           const struct gf_row *row);

/* The part of its time that is this kind of stall, if it surely stalls. Else 0. */
double gf_row_stall_part(const struct gf_row *row, enum gf_stall_id kind);

/* The mean of a pipeline counter, each time that it runs, or NAN. */
double gf_row_count(const struct gf_row *row, const char *counter);

/* How many pixels it surely shades each time that it runs, or NAN. */
double gf_row_shaded_pixels(const struct gf_row *row);

/* NAN if its size is unknown. */
double gf_pass_pixels(const struct gf_pass *pass);

/* "the 800x600 window", or "framebuffer 3 (512x512)". */
struct gf_phrase gf_pass_target_words(const struct gf_pass *pass);

/* "glTexSubImage2D", or "glTexSubImage2D on texture 7", with "30 times a frame" if it is several.
 */
struct gf_phrase gf_habit_words(const struct gf_habit *habit, double per_frame);

void gf_for_each_habit(const struct gf_inquiry *inquiry,
                       void (*examine)(const struct gf_inquiry *, const struct gf_habit *));

/* Whether most frames have it. The next takes only those, in order. */
bool gf_pass_is_usual(const struct gf_section *section, const struct gf_pass *pass);
void gf_for_each_pass(const struct gf_inquiry *inquiry,
                      void (*examine)(const struct gf_inquiry *, const struct gf_pass *));
