#include "counters/experiment/bench.h"

#include <math.h>

#include "counters/gl/queries.h"

/* What is bound and of unknown size counts as this much. */
#define UNKNOWN_BYTES (1 << 20)
/* Two ratios further apart than this, in time that is more than a wake-up's, are not one result. */
#define DISAGREEMENT 0.25
#define JITTER_NS (200.0 * GF_NS_PER_US)

/* Where timestamps are right, they leave out the wait for the GPU to start and to report back. */
static int64_t time_by_timestamps(const struct gf_device *device, void (*work)(const void *),
                                  const void *data)
{
    const struct gf_gl *gl = device->gl;
    GLuint queries[2];
    uint64_t start_ns = 0, end_ns = 0;
    gl->GenQueries(2, queries);
    gl->QueryCounter(queries[0], GL_TIMESTAMP);
    work(data);
    gl->QueryCounter(queries[1], GL_TIMESTAMP);
    gf_query_read(device, queries[0], true, &start_ns);
    gf_query_read(device, queries[1], true, &end_ns);
    gl->DeleteQueries(2, queries);
    return (int64_t)(end_ns - start_ns);
}

bool gf_bench_is_long(const struct gf_bench *bench, double time_ns)
{
    return time_ns > GF_TINY_FLOORS * bench->floor_ns + JITTER_NS;
}

struct gf_time gf_bench_now(const struct gf_bench *bench)
{
    double now_ns = (double)gf_now_ns();
    return (struct gf_time){now_ns, bench->device->quirks.software
                                        ? (double)gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID)
                                        : now_ns};
}

struct gf_time gf_bench_time(struct gf_bench *bench, void (*work)(const void *), const void *data)
{
    const struct gf_device *device = bench->device;
    bool is_software = device->quirks.software;
    double stamped_ns = 0;
    device->gl->Finish();
    struct gf_time start = gf_bench_now(bench);
    if (device->gl->has[GF_GL_TIMER] && gf_device_trusts_timestamps(device))
        stamped_ns = (double)time_by_timestamps(device, work, data);
    else
        work(data);
    double issuing_ns = is_software ? 0 : (double)gf_now_ns() - start.wall_ns;
    device->gl->Finish();
    struct gf_time taken = gf_time_less(gf_bench_now(bench), start);
    bench->spent_ns += taken.wall_ns;
    bench->is_given_up |= taken.wall_ns > bench->longest_ns;

    bool is_stamped = stamped_ns > 0 && stamped_ns < taken.wall_ns;
    bench->was_busy |=
        gf_bench_is_long(bench, is_stamped ? stamped_ns : taken.wall_ns - issuing_ns);
    return is_stamped ? (struct gf_time){stamped_ns, is_software ? taken.cpu_ns : stamped_ns}
                      : taken;
}

static int64_t large_bytes(int64_t bytes)
{
    return bytes == GF_ABSENT ? UNKNOWN_BYTES : bytes > GF_CACHED_BYTES ? bytes : 0;
}

static void add_textures(const struct gf_bench *bench, int64_t bytes[GF_STALL_KIND_COUNT])
{
    for (size_t i = 0; i < bench->textures.count; i++) {
        const struct gf_texture *texture = &bench->textures.items[i];
        bool is_buffer = texture->kind->target == GL_TEXTURE_BUFFER;
        if (gf_texture_may_be_large(texture) && (is_buffer || !bench->stand_ins.count)) {
            int64_t size = gf_texture_describe(texture).bytes;
            bytes[is_buffer ? GF_STALL_BUFFER : GF_STALL_TEXTURE] += GF_MAX(large_bytes(size), 1);
        }
    }
}

/* A few vertices are in cache at once, however large the buffer that they come from. */
static void add_buffers(const struct gf_bench *bench, int64_t bytes[GF_STALL_KIND_COUNT])
{
    const struct gf_commands *commands = &bench->commands;
    double vertices = commands->count ? commands->whole : (double)bench->call->vertices;
    bool has_many = vertices < 0 || vertices * GF_CACHE_LINE_BYTES > GF_CACHED_BYTES;
    for (size_t i = 0; i < bench->buffers.count; i++) {
        const struct gf_buffer *buffer = &bench->buffers.items[i];
        if (buffer->use > GF_BUFFER_INDEX)
            bytes[GF_STALL_BUFFER] += large_bytes(buffer->bytes);
        else if (has_many)
            bytes[GF_STALL_VERTEX] += large_bytes(buffer->bytes);
    }
}

enum gf_stall_id gf_bench_suspect(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    const struct gf_program *program = &bench->programs->whole;
    unsigned uses = program->memory.uses[stage];
    if (program->traits.unknown)
        uses = stage == GF_FRAGMENTS || bench->commands.is_dispatch ? ~0U : GF_USES_BUFFERS;
    else if (stage == GF_FRAGMENTS && gf_program_lacks_fragment_stage(program))
        uses = GF_USES_TEXTURES;

    int64_t bytes[GF_STALL_KIND_COUNT] = {0};
    add_textures(bench, bytes);
    add_buffers(bench, bytes);
    bytes[GF_STALL_TEXTURE] *= (uses & GF_USES_TEXTURES) != 0;
    bytes[GF_STALL_BUFFER] *= (uses & GF_USES_BUFFERS) != 0;
    bytes[GF_STALL_VERTEX] *= stage == GF_GEOMETRY;

    enum gf_stall_id largest = GF_STALL_NONE;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++) {
        if (bytes[kind] > (largest == GF_STALL_NONE ? 0 : bytes[largest]))
            largest = kind;
    }
    return largest;
}

double gf_bench_unexplained_ns(const struct gf_bench *bench, enum gf_draw_stage stage)
{
    double left_ns = bench->real_ns - bench->floor_ns;
    if (stage == GF_GEOMETRY)
        return left_ns;
    left_ns =
        bench->has_stage[stage] ? bench->stage_ns[stage] : left_ns - bench->stage_ns[GF_GEOMETRY];
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        left_ns -= bench->saved_ns[stage][kind];
    return left_ns;
}

const char *gf_bench_doubt(struct gf_time saved, struct gf_time taken)
{
    double slack_ns = GF_MAX(DISAGREEMENT * taken.wall_ns, JITTER_NS);
    double by_cpu_ns = taken.cpu_ns > 0 ? saved.cpu_ns / taken.cpu_ns * taken.wall_ns : 0;
    if (fabs(saved.wall_ns - by_cpu_ns) > slack_ns || saved.wall_ns < -2 * slack_ns)
        return "other load disturbed its trial";
    /* A cache can neither take all of the time away nor double it. */
    return saved.wall_ns != 0 && fabs(saved.wall_ns) >= taken.wall_ns ? GF_LOST_IN_NOISE : NULL;
}

void gf_bench_credit(struct gf_bench *bench, enum gf_draw_stage stage, enum gf_stall_id kind,
                     double saved_ns, double stage_ns)
{
    if (!bench->has_stage[stage])
        bench->stage_ns[stage] = GF_MAX(stage_ns, 0);
    bench->has_stage[stage] = true;
    bench->saved_ns[stage][kind] += saved_ns;
}
