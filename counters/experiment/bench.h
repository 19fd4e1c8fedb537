/* What a trial has to work with, and what it has found so far. Needs a guard. */
#pragma once

#include "counters/experiment/buffers.h"
#include "counters/experiment/commands.h"
#include "counters/experiment/scratch.h"
#include "counters/experiment/stand_in.h"
#include "output/stall.h"

/* A stage with less than this part of the draw's time cannot hide a stall that matters. */
#define GF_NEGLIGIBLE_SHARE 0.03

#define GF_NOT_TIMED_YET "it has not been timed yet"
#define GF_LOST_IN_NOISE "its trial was lost in noise"

/* A dispatch has only the first. */
enum gf_draw_stage {
    GF_GEOMETRY,
    GF_FRAGMENTS,
};

/* A draw's pixels are counted from the bottom up, as far as each trial's scratch target reaches. */
struct gf_pixel_count {
    int idle_trials; /* in a row, that had the next band and did not count it */
    double done;     /* the part of the rows */
    double coverage; /* the pixels in those, over the whole area that it may draw in */
    bool is_logged;
};

/* What a draw's trials hand on to the next. */
struct gf_lessons {
    double geometry_ns; /* negative until it is known */
    /* By stage: what scattered pieces took, over their share of the real draw's time. */
    struct gf_series coldness[2];
    double dispatch_ns;       /* what a dispatch's piece last took cold, over its share; or 0 */
    struct gf_series cell_ns; /* what a cell's call takes in a row of them, without fragments */
    bool has_large_stall[2];  /* by the last warm repeats */
    struct gf_series cores;   /* that the real draw keeps busy; 1 unless the driver is software */
    struct gf_pixel_count count;
};

/* 0 until all rows are counted. */
static inline double gf_lessons_coverage(const struct gf_lessons *lessons)
{
    return lessons->count.done < 1 ? 0 : lessons->count.coverage;
}

struct gf_bench {
    const struct gf_device *device;
    const struct gf_call *call;
    const struct gf_programs *programs;
    struct gf_textures textures;
    struct gf_buffers buffers;
    struct gf_commands commands;
    struct gf_scratch scratch;
    struct gf_stand_ins stand_ins;

    struct gf_lessons *lessons;
    unsigned turn;   /* how many trials the draw has had */
    size_t next_cut; /* so that no two variants try the same pieces */
    double real_ns;  /* what the real draw takes; 0 if that is not known yet */
    double floor_ns; /* what any timing takes */
    double call_ns;  /* and what each call in it adds */

    bool is_sampled; /* its times are scaled up from pieces */

    double allowance_ns; /* for the variant in hand */
    double spent_ns;
    double longest_ns; /* a timing that takes more gives the trial up */
    bool is_given_up;  /* then it draws nothing more, and is void */
    bool may_compile;  /* for more than its stalls need */
    bool is_counting;  /* its band has the next rows whose pixels are to be counted */
    int variants;      /* that the driver has compiled for it */
    bool was_busy;     /* the GPU has clearly had work in some timing */

    /* Times of the whole draw, without the floor. Geometry starts as the last trial's. */
    double stage_ns[2];
    bool has_stage[2];
    double saved_ns[2][GF_STALL_KIND_COUNT];
    double isotropic_ratio; /* of the fragments' time, without anisotropy over with it; or 0 */
};

/* On a software driver, `cpu_ns` is the same time by a clock that other programs do not move. */
struct gf_time {
    double wall_ns, cpu_ns;
};

static inline struct gf_time gf_time_less(struct gf_time a, struct gf_time b)
{
    return (struct gf_time){a.wall_ns - b.wall_ns, a.cpu_ns - b.cpu_ns};
}

/* Whether it is more than an empty timing could be. */
bool gf_bench_is_long(const struct gf_bench *bench, double time_ns);

struct gf_time gf_bench_now(const struct gf_bench *bench);

/* From an idle GPU to an idle GPU. */
struct gf_time gf_bench_time(struct gf_bench *bench, void (*work)(const void *), const void *data);

/* The kind of memory that a stage reads most of, if that is more than any cache holds. */
enum gf_stall_id gf_bench_suspect(const struct gf_bench *bench, enum gf_draw_stage stage);

/* The most that the stage can take in the real draw, less the stalls that have been found in it. */
double gf_bench_unexplained_ns(const struct gf_bench *bench, enum gf_draw_stage stage);

/* Why `saved` out of `taken` cannot be believed, or NULL. */
const char *gf_bench_doubt(struct gf_time saved, struct gf_time taken);

/* Books a stall, and the stage's time unless it has one. Both are of the whole draw. */
void gf_bench_credit(struct gf_bench *bench, enum gf_draw_stage stage, enum gf_stall_id kind,
                     double saved_ns, double stage_ns);
