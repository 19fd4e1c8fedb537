#include "counters/capture/collector.h"

#include <stdio.h>
#include <stdlib.h>

#include "counters/capture/statistics.h"
#include "output/log.h"
#include "util/map.h"

#define MAX_BINARIES_PER_CALL 32
/* Past this, lines may be logged again, which readers allow. */
#define MAX_REMEMBERED_LINES 32768

struct gf_collector {
    const struct gf_device *device;
    struct gf_map logged; /* by a hash of the line */
    bool is_listening;
    size_t heard_count;
    struct gf_statistics heard[MAX_BINARIES_PER_CALL + 1]; /* the last is for parsing into */
};

struct gf_collector *gf_collector_create(const struct gf_device *device)
{
    struct gf_collector *collector = calloc(1, sizeof(*collector));
    if (collector) {
        collector->device = device;
        collector->logged = (struct gf_map)GF_MAP_OF(bool);
    }
    return collector;
}

void gf_collector_destroy(struct gf_collector *collector)
{
    if (collector)
        gf_map_clear(&collector->logged);
    free(collector);
}

static bool is_news(struct gf_collector *collector, uint64_t line_hash)
{
    if (gf_map_find(&collector->logged, line_hash))
        return false;
    if (collector->logged.count == MAX_REMEMBERED_LINES)
        gf_map_clear(&collector->logged);
    gf_map_insert(&collector->logged, line_hash);
    return true;
}

static void log_once(struct gf_collector *collector, const struct gf_shader_record *record)
{
    if (is_news(collector, gf_shader_record_hash(record)))
        gf_log_shader(record);
}

void gf_collector_listen(struct gf_collector *collector)
{
    collector->is_listening = true;
    collector->heard_count = 0;
}

/* Panfrost splits a vertex shader in two, and newer versions give the second half no own name. */
static void name_second_half(const struct gf_statistics *previous, struct gf_statistics *next)
{
    if (strcmp(previous->variant, "position") == 0 && next->stage == GF_STAGE_VERTEX &&
        !next->variant[0])
        snprintf(next->variant, sizeof(next->variant), "varying");
}

void gf_collector_hear(struct gf_collector *collector, const char *message)
{
    struct gf_statistics *next = &collector->heard[collector->heard_count];
    if (!collector->is_listening || !gf_statistics_parse(message, next))
        return;
    if (collector->heard_count > 0)
        name_second_half(next - 1, next);
    if (collector->heard_count < MAX_BINARIES_PER_CALL)
        collector->heard_count++;
    else
        gf_log_count_dropped(1);
}

/* A stage that the program lacks is fixed function, or one that the driver has put in. */
static void credit(struct gf_collector *collector, const struct gf_statistics *statistics,
                   const struct gf_program *program, bool at_draw)
{
    if (!program->hash || gf_program_lacks(program, statistics->stage))
        return;
    log_once(collector, &(struct gf_shader_record){
                            .program = program->hash,
                            .stage = gf_stages[statistics->stage].in_log,
                            .variant = statistics->variant[0] ? statistics->variant : NULL,
                            .at_draw = at_draw,
                            .stats = statistics->stats,
                            .stat_count = statistics->count,
                        });
}

void gf_collector_credit_link(struct gf_collector *collector, const struct gf_program *program)
{
    collector->is_listening = false;
    for (size_t i = 0; program && i < collector->heard_count; i++)
        credit(collector, &collector->heard[i], program, false);
}

bool gf_collector_credit_draw(struct gf_collector *collector)
{
    const struct gf_device *device = collector->device;
    collector->is_listening = false;
    for (size_t i = 0; i < collector->heard_count; i++) {
        GLuint name = gf_program_for_stage(device->gl, collector->heard[i].stage);
        struct gf_program program = gf_objects_program(device->host->objects, name);
        credit(collector, &collector->heard[i], &program, true);
    }
    return collector->heard_count > 0;
}

void gf_collector_add_source(struct gf_collector *collector, uint64_t program, GLenum type,
                             const char *source, bool separable)
{
    enum gf_stage stage = gf_stage_of_type(type);
    if (stage == GF_STAGE_COUNT || !*source)
        return;
    log_once(collector, &(struct gf_shader_record){
                            .program = program,
                            .stage = gf_stages[stage].in_log,
                            .source = source,
                            .separable = separable,
                            .gles = collector->device->gl->is_es,
                        });
}

void gf_collector_add_pipeline(struct gf_collector *collector, const struct gf_programs *programs)
{
    uint64_t whole = programs->whole.hash, parts[GF_MAX_STAGES];
    if (programs->count < 2 || !whole || !is_news(collector, whole))
        return;
    for (size_t i = 0; i < programs->count; i++)
        parts[i] = gf_objects_program(collector->device->host->objects, programs->names[i]).hash;
    gf_log_program(&(struct gf_program_record){
        .program = whole,
        .frame = GF_ABSENT,
        .compile_ns = GF_ABSENT,
        .link_ns = GF_ABSENT,
        .parts = parts,
        .part_count = programs->count,
    });
}
