/* A mesh has too few pixels for each triangle. */
#include "tools/analysis/findings/evidence.h"

/* GPUs shade blocks of 2x2 to 4x4 pixels, so a smaller triangle wastes most of one. */
#define LEAST_PIXELS 16
#define LEAST_TRIANGLES 2000
#define NOTABLE_PART 0.1

/* Without a count, a list has the fewest triangles that the vertices can make. */
static double triangles_of(const struct gf_row *row)
{
    double counted = gf_row_count(row, "primitives");
    return isnan(counted) ? (double)row->vertices / 3 * (double)GF_MAX(row->instances, 1) : counted;
}

static double pixels_of(const struct gf_row *row)
{
    return row->pixels > 0 ? (double)row->pixels : (double)row->state.viewport_pixels;
}

/* The part of its fragments that only fill up blocks: as counted, and at least for 2x2 blocks. */
static double padding_of(const struct gf_row *row)
{
    double side = sqrt(pixels_of(row) / triangles_of(row)) + 1;
    return 1 -
           pixels_of(row) / fmax(triangles_of(row) * side * side, gf_row_count(row, "fragments"));
}

/* What the geometry waits for is another finding's. */
static double cost_ns(const struct gf_inquiry *inquiry, const struct gf_row *row)
{
    (void)inquiry;
    if (!row->state.primitive || strcmp(row->state.primitive, "triangles") != 0 ||
        triangles_of(row) < LEAST_TRIANGLES)
        return 0;
    double geometry = fmax(row->geometry_ratio, 0);
    double by_triangle = geometry + (1 - geometry) * padding_of(row) -
                         gf_row_stall_part(row, GF_STALL_VERTEX) -
                         gf_row_stall_part(row, GF_STALL_BUFFER);
    double surplus = 1 - pixels_of(row) / triangles_of(row) / LEAST_PIXELS;
    return surplus > 0 && by_triangle * surplus >= NOTABLE_PART
               ? by_triangle * surplus * row->frame_ns
               : 0;
}

static void describe(const struct gf_row *row, struct gf_finding *finding)
{
    finding->evidence =
        gf_phrase("The draw has %s triangles for %s%s pixels, which is %.1f pixels each",
                  gf_text_count(triangles_of(row)).text, row->pixels > 0 ? "" : "a viewport of ",
                  gf_text_count(pixels_of(row)).text, pixels_of(row) / triangles_of(row));
    finding->fix = gf_phrase("Give %s a coarser mesh at this size, or leave out the parts that are "
                             "hidden or off screen.",
                             row->call ? row->call : "it");
    finding->what_if = "skip-draw";
    finding->is_estimate = true;
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_findings_add_draws(inquiry, &(struct gf_draw_test){cost_ns, describe});
}

const struct gf_finding_rule gf_tiny_triangles_rule = {"tiny-triangles", find};
