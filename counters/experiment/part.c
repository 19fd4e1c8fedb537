#include "counters/experiment/part.h"

#include "counters/gl/queries.h"

/* Drivers shade blocks of this many pixels a side, wherever the scissor falls. */
#define BLOCK_PIXELS 4
/* Cells repeat the geometry, so they are for geometry that takes no more than this many calls. */
#define CHEAP_GEOMETRY_CALLS 16
#define LEAST_COMPILE_NS (2.0 * GF_NS_PER_MS)
#define SPARE_PIECES 4
#define MOST_LARGE_PIECES 24
#define HITCH_FACTOR 1.5
/* Of the draw, and at most of the allowance. */
#define SCOUTED_SHARE 0.02
#define SCOUTS_ALLOWANCE 0.125
#define MOST_SCOUTS 8
/* Pieces that take this many times their due, and this much more, are not slow by chance. */
#define SUDDEN_FACTOR 10
#define SUDDEN_NS (1.0 * GF_NS_PER_MS)

static double band_share(const struct gf_part *part)
{
    const struct gf_scratch *scratch = &part->bench->scratch;
    return part->stage == GF_FRAGMENTS ? gf_box_pixels(scratch->band) / gf_box_pixels(scratch->area)
                                       : 1;
}

void gf_part_whole(struct gf_part *part, struct gf_bench *bench, enum gf_draw_stage stage)
{
    part->bench = bench;
    part->stage = stage;
    part->share = band_share(part);
    part->count = 1;
    part->pieces[0] = (struct gf_piece){.box = bench->scratch.band};
    if (bench->commands.count)
        part->pieces[0].control = gf_commands_least(&bench->commands, bench->commands.items[0]);
}

/* Noise only adds time, so the quicker of this trial's and the last one's is the truer. */
static double least_geometry_ns(const struct gf_bench *bench)
{
    double last_ns = bench->lessons->geometry_ns;
    return fmin(bench->stage_ns[GF_GEOMETRY], last_ns < 0 ? INFINITY : last_ns);
}

bool gf_part_uses_cells(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    const struct gf_commands *commands = &bench->commands;
    double cheap_ns = CHEAP_GEOMETRY_CALLS * bench->call_ns + bench->floor_ns;
    /* Instances cannot be cut apart, and a few primitives hardly. The first may have every pixel.
     */
    bool has_little_to_cut = commands->count == 1 && commands->items[0].count < GF_MAX_PIECES;
    if (has_little_to_cut)
        cheap_ns = fmax(cheap_ns, bench->real_ns / 2);
    return stage == GF_FRAGMENTS && (!commands->count || least_geometry_ns(bench) <= cheap_ns);
}

double gf_part_overhead_ns(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    const struct gf_series *cell_ns = &bench->lessons->cell_ns;
    if (!gf_part_uses_cells(bench, stage))
        return bench->call_ns;
    return cell_ns->count ? fmax(gf_series_mean(cell_ns), bench->call_ns)
                          : bench->call_ns + least_geometry_ns(bench);
}

static bool are_coprime(size_t a, size_t b)
{
    while (b) {
        size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* Any stretch of these is spread evenly over 0 to `total`, and none comes twice. */
static size_t next_place(struct gf_bench *bench, size_t total)
{
    size_t stride = (size_t)((double)total * GF_GOLDEN_SECTION);
    while (!are_coprime(total, stride))
        stride++;
    return (uint64_t)(bench->next_cut++ % total) * stride % total;
}

static void add(struct gf_part *part, struct gf_piece piece)
{
    part->pieces[part->count++] = piece;
    part->share += piece.share;
}

static void cut_cells(struct gf_part *part, double pixels, size_t most)
{
    struct gf_box band = part->bench->scratch.band;
    GLint width = BLOCK_PIXELS;
    /* Cores that draw wide pixels in tiles side by side prefetch each other's, and never get warm.
     */
    bool is_wide = part->bench->scratch.pixel_bytes > GF_ORDINARY_PIXEL_BYTES;
    GLint widest = is_wide ? GF_MIN(band.width, GF_TILE_PIXELS) : band.width;
    while (width < widest && (double)width * width < 2 * pixels)
        width *= 2;
    GLint height = (GLint)GF_CLAMP(round(pixels / width / BLOCK_PIXELS) * BLOCK_PIXELS,
                                   BLOCK_PIXELS, band.height + BLOCK_PIXELS);
    size_t columns = (band.width + width - 1) / width, rows = (band.height + height - 1) / height;
    while (part->count < GF_MIN(most, columns * rows)) {
        size_t place = next_place(part->bench, columns * rows);
        GLint x = (GLint)(place % columns) * width, y = (GLint)(place / columns) * height;
        struct gf_box cell = {band.x + x, band.y + y, GF_MIN(width, band.width - x),
                              GF_MIN(height, band.height - y)};
        add(part, (struct gf_piece){.control = part->pieces[0].control,
                                    .box = cell,
                                    .share = gf_box_pixels(cell) /
                                             gf_box_pixels(part->bench->scratch.area)});
    }
}

static bool has_piece(const struct gf_part *part, const struct gf_command *command)
{
    for (size_t i = 0; i < part->count; i++) {
        if (memcmp(&part->pieces[i].command, command, sizeof(*command)) == 0)
            return true;
    }
    return false;
}

static double size_of(struct gf_command command)
{
    return (double)command.count * (double)command.instances;
}

/* A dispatch of one work group starts fewer cores than one of several, and so costs less. */
static struct gf_piece piece_at(const struct gf_part *part, double place, double size)
{
    const struct gf_commands *commands = &part->bench->commands;
    struct gf_piece piece = {gf_commands_cut(commands, place, size),
                             .box = part->bench->scratch.band};
    piece.control = commands->is_dispatch ? gf_commands_cut(commands, place, size / 3)
                                          : gf_commands_least(commands, piece.command);
    double own = size_of(piece.command) - (commands->is_dispatch ? size_of(piece.control) : 0);
    piece.share = own / commands->whole * band_share(part);
    return piece;
}

static void cut_commands(struct gf_part *part, double size, size_t most)
{
    const struct gf_commands *commands = &part->bench->commands;
    size = GF_MAX(size, commands->is_dispatch ? 3 : commands->step);
    size_t total =
        (size_t)GF_CLAMP(ceil(commands->listed / size), (double)commands->count, INT32_MAX);
    size_t tries = GF_MIN(most, total);
    for (size_t i = 0; i < tries; i++) {
        double place = ((double)next_place(part->bench, total) + 0.5) / (double)total;
        struct gf_piece piece = piece_at(part, place * commands->listed, size);
        if (piece.share > 0 && !has_piece(part, &piece.command))
            add(part, piece);
    }
}

bool gf_part_cut(struct gf_part *part, struct gf_bench *bench, enum gf_draw_stage stage,
                 double piece_ns, double most)
{
    gf_part_whole(part, bench, stage);
    part->count = 0;
    part->share = 0;
    double geometry_ns = bench->stage_ns[GF_GEOMETRY];
    double whole_ns = stage == GF_GEOMETRY && geometry_ns > 0 ? geometry_ns : bench->real_ns;
    size_t count = (size_t)GF_CLAMP(most, 0, GF_MAX_PIECES);
    if (gf_part_uses_cells(bench, stage))
        cut_cells(part, piece_ns / whole_ns * gf_box_pixels(bench->scratch.area), count);
    else if (bench->commands.count)
        cut_commands(part, piece_ns / whole_ns * bench->commands.whole, count);
    bench->is_sampled |= part->count > 0;
    return part->count > 0;
}

enum effort {
    ONE_PRIMITIVE,
    NO_FRAGMENTS, /* one pixel: with none, a driver could drop the geometry too */
    EVERYTHING,
};

struct batch {
    const struct gf_part *part;
    enum effort effort;
    int times;
    size_t count;
};

static void issue_piece(const struct gf_bench *bench, struct gf_piece piece, enum effort effort,
                        int times)
{
    struct gf_box box = piece.box;
    if (effort != EVERYTHING)
        box = (struct gf_box){box.x + box.width / 2, box.y + box.height / 2, 1, 1};
    if (effort == ONE_PRIMITIVE)
        piece.command = piece.control;

    gf_scratch_scissor(&bench->scratch, box);
    for (int i = 0; i < times; i++) {
        if (piece.command.count)
            gf_commands_issue(&bench->commands, piece.command);
        else
            bench->call->repeat(bench->call->saved);
    }
}

static void issue(const void *data)
{
    const struct batch *batch = data;
    for (size_t i = 0; i < batch->count && !batch->part->bench->is_given_up; i++)
        issue_piece(batch->part->bench, batch->part->pieces[i], batch->effort, batch->times);
}

static enum effort full_effort(const struct gf_part *part)
{
    return part->stage == GF_FRAGMENTS ? EVERYTHING : NO_FRAGMENTS;
}

void gf_part_warm_code(struct gf_part *part)
{
    for (size_t spare = GF_MIN(part->count / SPARE_PIECES, SPARE_PIECES); spare > 0; spare--) {
        struct gf_piece piece = part->pieces[--part->count];
        part->share -= piece.share;
        issue_piece(part->bench, piece, full_effort(part), 1);
    }
}

struct gf_time gf_part_time(const struct gf_part *part, int times)
{
    return gf_bench_time(part->bench, issue,
                         &(struct batch){part, full_effort(part), times, part->count});
}

struct gf_time gf_part_time_first(const struct gf_part *part)
{
    struct gf_bench *bench = part->bench;
    double coverage = gf_lessons_coverage(bench->lessons);
    double most_share = coverage > 0 ? fmin(part->share / fmin(coverage, 1), 1) : part->share;
    double due_ns = most_share * bench->real_ns + bench->floor_ns +
                    (double)part->count * gf_part_overhead_ns(bench, part->stage);
    struct gf_time time = gf_part_time(part, 1);
    bench->is_given_up |= time.wall_ns > SUDDEN_FACTOR * due_ns + SUDDEN_NS;
    return time;
}

struct gf_time gf_part_time_empty(const struct gf_part *part, int times)
{
    enum effort effort = part->stage == GF_FRAGMENTS ? NO_FRAGMENTS : ONE_PRIMITIVE;
    struct batch batch = {part, effort, times, part->count};
    struct gf_time first = gf_bench_time(part->bench, issue, &batch);
    struct gf_time second = gf_bench_time(part->bench, issue, &batch);
    return second.wall_ns > HITCH_FACTOR * first.wall_ns ? first : second;
}

double gf_part_scaled_ns(const struct gf_part *part)
{
    const struct gf_bench *bench = part->bench;
    double calls_ns = bench->floor_ns + (double)(part->count - 1) * bench->call_ns;
    return fmax(gf_part_time(part, 1).wall_ns - calls_ns, 0) / part->share;
}

/* A driver compiles in the call, which otherwise takes no longer than `work_ns`. */
static void issue_and_count_compile(const struct batch *batch, double work_ns)
{
    int64_t start_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    issue(batch);
    double call_ns = (double)(gf_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
    batch->part->bench->variants += call_ns > work_ns + LEAST_COMPILE_NS;
}

void gf_part_prepare(const struct gf_part *part)
{
    if (part->bench->commands.count || part->bench->turn == 0)
        issue_and_count_compile(&(struct batch){part, ONE_PRIMITIVE, 1, 1},
                                part->bench->commands.count ? 0 : part->bench->real_ns);
}

/* A draw may be a hundred times as dear as it last was, and a timing cannot be stopped. */
static void scout(struct gf_part *part, struct gf_bench *bench)
{
    bool was_sampled = bench->is_sampled;
    double scouted_ns =
        fmin(SCOUTED_SHARE * bench->real_ns, SCOUTS_ALLOWANCE * bench->allowance_ns);
    double pieces = GF_CLAMP(scouted_ns / gf_part_overhead_ns(bench, GF_FRAGMENTS), 1, MOST_SCOUTS);
    if (bench->real_ns && gf_part_cut(part, bench, GF_FRAGMENTS, scouted_ns / pieces, pieces)) {
        gf_part_prepare(part);
        gf_part_time_first(part);
        bench->allowance_ns -= scouted_ns;
    }
    bench->is_sampled = was_sampled;
}

void gf_part_large(struct gf_part *part, struct gf_bench *bench)
{
    scout(part, bench);
    double part_ns = bench->allowance_ns / 2.5;
    double pieces = part_ns / gf_part_overhead_ns(bench, GF_FRAGMENTS) / 8;
    pieces = GF_CLAMP(pieces, 1, MOST_LARGE_PIECES);
    gf_part_whole(part, bench, GF_FRAGMENTS);
    if (part->share * bench->real_ns > part_ns &&
        !gf_part_cut(part, bench, GF_FRAGMENTS, part_ns / pieces, pieces))
        gf_part_whole(part, bench, GF_FRAGMENTS);
    gf_part_prepare(part);
}

struct gf_time gf_part_time_afresh(const struct gf_part *part)
{
    gf_part_prepare(part);
    if (part->bench->scratch.changes_tests)
        gf_scratch_reset(&part->bench->scratch);
    return gf_part_time(part, 1);
}

int64_t gf_part_count_samples(const struct gf_part *part)
{
    const struct gf_gl *gl = part->bench->device->gl;
    GLenum target = gl->is_es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
    GLuint query;
    uint64_t samples = 0;
    gl->GenQueries(1, &query);
    gl->BeginQuery(target, query);
    issue_and_count_compile(&(struct batch){part, EVERYTHING, 1, part->count},
                            part->bench->real_ns);
    gl->EndQuery(target);
    gf_query_read(part->bench->device, query, true, &samples);
    gl->DeleteQueries(1, &query);
    return (int64_t)samples;
}
