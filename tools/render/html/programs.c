/*
 * The `program` and `shader` lines of a log. They wait in a temporary file, because only the end
 * of the log tells which programs are heavy enough for a place in the page.
 */
#include "counters/gl/stages.h"
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"

#define MAX_LINES 50000
#define MAX_LINES_OF_PROGRAM 64
#define MAX_SOURCE_BYTES (256 << 10)
#define MAX_PRINTED_BYTES (8 << 20)

struct spooled_line {
    uint64_t hash;
    off_t offset;
    size_t bytes;
};

struct program {
    struct spooled_line *lines;
    size_t count;
    size_t bytes;
    int64_t left_out;
    uint64_t parts[GF_STAGE_COUNT]; /* Of a pipeline */
    size_t part_count;
    bool has_link;
    bool is_printed;
};

struct gf_programs {
    FILE *spool;
    off_t spool_bytes;
    struct gf_map by_key; /* struct program */
    size_t line_count;
    int64_t lines_lost;
    size_t printed_bytes;
};

struct gf_programs *gf_programs_create(void)
{
    struct gf_programs *programs = gf_new(1, sizeof(*programs));
    programs->by_key.value_size = sizeof(struct program);
    return programs;
}

void gf_programs_destroy(struct gf_programs *programs)
{
    size_t cursor = 0;
    for (struct program *program; (program = gf_map_next(&programs->by_key, &cursor));)
        free(program->lines);
    gf_map_clear(&programs->by_key);
    if (programs->spool)
        fclose(programs->spool);
    free(programs);
}

/* Runs are kept apart, because another driver compiles the same sources to other figures. */
static uint64_t key_of(uint32_t run, uint64_t program)
{
    return gf_hash_number(gf_hash_number(GF_HASH_SEED, run), program);
}

static noreturn void fail_spool(void)
{
    gf_fail("cannot keep the log's shaders in a temporary file: %s", strerror(errno));
}

static void spool(struct gf_programs *programs, struct program *program, struct json_object *json,
                  uint64_t hash)
{
    if (!programs->spool && !(programs->spool = tmpfile()))
        fail_spool();
    size_t bytes = gf_data_print(programs->spool, json_object_get(json), MAX_SOURCE_BYTES);
    if (ferror(programs->spool))
        fail_spool();
    *GF_APPEND(program->lines, program->count) =
        (struct spooled_line){hash, programs->spool_bytes, bytes};
    program->bytes += bytes;
    programs->spool_bytes += (off_t)bytes;
    programs->line_count++;
}

static bool has_line(const struct program *program, uint64_t hash)
{
    for (size_t i = 0; i < program->count; i++) {
        if (program->lines[i].hash == hash)
            return true;
    }
    return false;
}

void gf_programs_add(struct gf_programs *programs, const struct gf_line *line)
{
    bool is_link = gf_line_is_link(line);
    bool is_pipeline = line->type == GF_LINE_PROGRAM && line->program.part_count;
    if (!is_link && !is_pipeline && line->type != GF_LINE_SHADER)
        return;
    uint64_t key = key_of(line->run_serial, gf_line_program(line));
    struct program *program = gf_map_find(&programs->by_key, key);
    if (!program && programs->line_count == MAX_LINES) {
        programs->lines_lost++;
        return;
    }
    program = program ? program : gf_need(gf_map_insert(&programs->by_key, key));

    /* Each context that links a program may repeat its lines. */
    uint64_t hash = gf_hash_text(GF_HASH_SEED, json_object_to_json_string(line->json));
    if (is_link ? program->has_link : has_line(program, hash))
        return;
    program->has_link |= is_link;
    size_t parts = line->type == GF_LINE_PROGRAM ? line->program.part_count : 0;
    for (; program->part_count < GF_MIN(parts, GF_STAGE_COUNT); program->part_count++)
        program->parts[program->part_count] = line->program.parts[program->part_count];
    if (programs->line_count == MAX_LINES || program->count == MAX_LINES_OF_PROGRAM)
        program->left_out++;
    else
        spool(programs, program, line->json, hash);
}

static void copy_line(FILE *out, FILE *spool_file, const struct spooled_line *line)
{
    char *text = gf_new(line->bytes, 1);
    if (fseeko(spool_file, line->offset, SEEK_SET) != 0 ||
        fread(text, 1, line->bytes, spool_file) != line->bytes)
        fail_spool();
    fwrite(text, 1, line->bytes, out);
    free(text);
}

/* Prints all of its lines or none, as items of an open array. Returns how many are left out. */
static int64_t print_lines(FILE *out, struct gf_programs *programs, const struct program *program,
                           size_t *printed)
{
    if (programs->printed_bytes + program->bytes > MAX_PRINTED_BYTES)
        return program->left_out + (int64_t)program->count;
    programs->printed_bytes += program->bytes;
    for (size_t i = 0; i < program->count; i++) {
        fputs((*printed)++ ? ",\n" : "\n", out);
        copy_line(out, programs->spool, &program->lines[i]);
    }
    return program->left_out;
}

static void print_program(FILE *out, struct gf_programs *programs, const struct gf_row *row)
{
    uint32_t run = row->section->context->run->serial;
    struct program *program = gf_map_find(&programs->by_key, key_of(run, row->program));
    if (!program || program->is_printed)
        return;
    program->is_printed = true;

    gf_data_open(out, "program-%" PRIu32 "-%016" PRIx64, run, row->program);
    fputs("{\"lines\":[", out);
    size_t printed = 0;
    int64_t left_out = print_lines(out, programs, program, &printed);
    for (size_t i = 0; i < program->part_count; i++) {
        const struct program *part = gf_map_find(&programs->by_key, key_of(run, program->parts[i]));
        left_out += part ? print_lines(out, programs, part, &printed) : 0;
    }
    fprintf(out, "],\"left_out\":%" PRId64 "}", left_out);
    gf_data_close(out);
}

void gf_programs_print(FILE *out, struct gf_programs *programs,
                       const struct gf_section *const *sections, size_t section_count)
{
    size_t most_rows = 0;
    for (size_t i = 0; i < section_count; i++)
        most_rows = GF_MAX(most_rows, sections[i]->row_count);
    for (size_t rank = 0; rank < most_rows; rank++) {
        for (size_t i = 0; i < section_count; i++) {
            if (rank < sections[i]->row_count)
                print_program(out, programs, sections[i]->rows[rank]);
        }
    }
}

int64_t gf_programs_lines_lost(const struct gf_programs *programs)
{
    return programs->lines_lost;
}
