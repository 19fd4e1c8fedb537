/* Names for people: of draws and contexts, from whatever their program offers. */
#pragma once

#include "tools/analysis/profile/profile.h"
#include "tools/analysis/report/clues.h"
#include "tools/analysis/report/sites.h"

/* It borrows all three. `clues` may be NULL. */
struct gf_naming *gf_naming_create(const struct gf_profile *profile, const struct gf_clues *clues,
                                   struct gf_sites *sites);
void gf_naming_destroy(struct gf_naming *naming);

/* Its label, or else such as "sky.frag in Skybox::render". Like the next, it may be empty. */
struct gf_phrase gf_name_of_draw(struct gf_naming *naming, const struct gf_row *row);

/* What sets its work apart from that of the others: "SceneTerrain". */
struct gf_phrase gf_name_of_section(struct gf_naming *naming, const struct gf_section *section);
