/* Which object is to blame for a draw's stall, in words. */
#pragma once

#include "tools/analysis/profile/profile.h"
#include "tools/util/text.h"

/* What follows a ratio of this kind: "waits for vertices: 256 MiB buffer, stride 64". */
void gf_phrase_add_culprit(struct gf_phrase *phrase, const struct gf_row *row, const char *name);

/* "800x600 RGBA8, 4 samples" */
void gf_phrase_add_target(struct gf_phrase *phrase, const char *joint,
                          const struct gf_target_info *target);

/* "256x256 RGBA8, 256 KiB, linear, no mipmaps" */
void gf_phrase_add_texture(struct gf_phrase *phrase, const char *joint,
                           const struct gf_texture_info *texture);

/* Buffer textures aside. NULL if it has none. */
const struct gf_texture_info *gf_row_largest_texture(const struct gf_row *row);

/* Where the object to blame was given its storage, or 0. */
uint32_t gf_row_culprit_site(const struct gf_row *row, enum gf_stall_id kind);
