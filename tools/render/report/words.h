/* What a report says, in plain words, the same in every format. A phrase may be empty. */
#pragma once

#include "tools/analysis/report/report.h"

/* What a group is: "#8 terrain/far: glDrawArrays, 4 verts, shaders b3f0c2d4". */
struct gf_phrase gf_words_name(const struct gf_report *report, const struct gf_group *group);

/* The same for one draw. With no label it leads with a name: "sky.frag #8: glDrawArrays, ...". */
struct gf_phrase gf_words_named_draw(const struct gf_report *report, const struct gf_row *row);

/* The same for one draw or pass, outside a report. */
struct gf_phrase gf_words_draw(const struct gf_profile *profile, const struct gf_row *row);
struct gf_phrase gf_words_pass(int64_t number, const struct gf_target_info *target);
/* Only a draw's place, label and call. */
struct gf_phrase gf_words_call(const struct gf_row *row);

/* The command line of a run. */
struct gf_phrase gf_words_command(const struct gf_run *run);

/* What bounds a draw, with the evidence; or why that is not known. */
struct gf_phrase gf_words_evidence(const struct gf_row *row);

enum gf_site_words {
    GF_SITE_IN_FULL,
    GF_SITE_IN_BRIEF, /* With few offsets */
    GF_SITE_IF_NAMED, /* The same, or nothing if it has no function's name */
};

/* Who called a draw: "draw_mesh (mesh.c:40) < main (game.c:12)". */
struct gf_phrase gf_words_site(const struct gf_report *report, const struct gf_section *section,
                               uint32_t site, enum gf_site_words words);

/* What bounds a section's frames, and whether its figures mix different scenes. */
struct gf_phrase gf_words_frame_bound(const struct gf_section *section);

/* Why a frame was slow, and what else differed in it. */
struct gf_phrase gf_words_slow_frame(const struct gf_report *report,
                                     const struct gf_section *section,
                                     const struct gf_slow_frame *slow);

/* When it began: "at 62.35 s (14:07:09 UTC)". */
struct gf_phrase gf_words_frame_start(const struct gf_run *run, double start_ns);
/* A moment of a run in UTC, to within a second. Empty if the log does not give it. */
struct gf_brief gf_words_utc(const struct gf_run *run, double start_ns, bool with_date);

/* In full, "Context 3, surface 2 of run 1"; in brief, "1:3/2". */
struct gf_phrase gf_words_section(const struct gf_profile *profile,
                                  const struct gf_section *section, bool is_brief);

/* In full, and among several with its name: "Context 17 (SceneTerrain)". */
struct gf_phrase gf_words_named_section(const struct gf_report *report,
                                        const struct gf_section *section);

/* Where a finding is and what it costs: "Context 1, draw 0c1e9a07: sync, 3.10 ms a frame." */
struct gf_phrase gf_words_finding_title(const struct gf_report *report,
                                        const struct gf_finding *finding);
/* Its evidence and its fix. */
struct gf_phrase gf_words_finding(const struct gf_finding *finding);
