/* gpuframe shaders */

#include "tools/render/shaders/dump.h"
#include "tools/render/shaders/format.h"
#include "tools/verbs/options.h"

#define MAX_OPERANDS 2

static struct {
    const char *dump_directory;
    size_t top;
    enum gf_style style;
    const char *output;
} request = {.top = SIZE_MAX};

static const struct gf_option options[] = {
    {"dump", "DIR", "Write each program there as a .shader_test file", gf_take_text,
     &request.dump_directory},
    {"top", "N", "At most this many programs or shaders in each list", gf_take_count, &request.top},
    {"format", "NAME", "text (default) or json", gf_take_style, &request.style},
    {"output", "FILE", "Write here, not to standard output", gf_take_text, &request.output, 'o'},
};

static void check_usage(size_t operand_count)
{
    bool shapes_output = request.top != SIZE_MAX || request.style || request.output;
    if (operand_count < 1 || operand_count > MAX_OPERANDS)
        gf_fail_usage("shaders takes one log or directory of logs, or two to compare");
    if (request.dump_directory && (operand_count > 1 || shapes_output))
        gf_fail_usage("--dump takes one log or directory of logs, and no other option");
    if (request.dump_directory && !*request.dump_directory)
        gf_fail_usage("--dump needs the name of a directory");
}

static void load(struct gf_catalog *catalog, const char *operand)
{
    struct gf_log_paths logs;
    gf_log_paths_init(&logs, operand);
    if (!gf_output_spares_logs(request.output, logs.of, logs.count))
        exit(GF_EXIT_BAD_INPUT);
    gf_catalog_init(catalog, &logs, request.dump_directory != NULL);
    gf_log_paths_finish(&logs);
}

/* The catalog's notes say why. */
static noreturn void fail_for_lack(const char *what, const struct gf_catalog *catalog,
                                   const char *operand)
{
    struct gf_notes notes = gf_catalog_notes(catalog);
    gf_warn("%s has no %s", operand, what);
    gf_notes_print(stderr, &notes, "- ");
    gf_notes_finish(&notes);
    exit(GF_EXIT_BAD_INPUT);
}

static void dump(const struct gf_catalog *catalog, const char *operand)
{
    size_t written = gf_shaders_dump(catalog, request.dump_directory), sourceless = 0;
    if (!written)
        fail_for_lack("shader sources to dump", catalog, operand);
    for (size_t i = 0; i < catalog->program_count; i++)
        sourceless += !catalog->programs[i]->source_count && !catalog->programs[i]->part_count;
    if (sourceless)
        gf_warn("programs left out for lack of a source, as after glProgramBinary: %zu",
                sourceless);
    if (catalog->caveats[GF_CAVEAT_LOSSES] || catalog->caveats[GF_CAVEAT_CROWDED])
        gf_warn("lines were dropped or skipped, so a file may lack a shader");
    printf("Wrote %zu .shader_test file%s to %s\n", written, gf_text_plural((double)written),
           request.dump_directory);
    gf_output_close(stdout, NULL);
}

/* Prints the comparison, or without one the catalog. */
static void print(const struct gf_catalog *catalog, const struct gf_comparison *comparison)
{
    const struct gf_shader_format *format =
        request.style == GF_STYLE_JSON ? &gf_shader_json_format : &gf_shader_text_format;
    struct gf_shader_output output = {gf_output_open(request.output), request.top,
                                      comparison ? gf_comparison_notes(comparison)
                                                 : gf_catalog_notes(catalog)};
    if (comparison)
        format->print_comparison(&output, comparison);
    else
        format->print_catalog(&output, catalog);
    gf_output_close(output.out, request.output);
    gf_notes_finish(&output.notes);
}

static void compare(const struct gf_catalog *catalogs, char **operands)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (!catalogs[i].statistic_count)
            fail_for_lack("statistics to compare", &catalogs[i], operands[i]);
    }
    struct gf_comparison comparison;
    gf_comparison_init(&comparison, &catalogs[0], &catalogs[1]);
    print(NULL, &comparison);
    gf_comparison_finish(&comparison);
}

static int shaders(size_t operand_count, char **operands)
{
    check_usage(operand_count);
    struct gf_catalog catalogs[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < operand_count; i++)
        load(&catalogs[i], operands[i]);
    if (request.dump_directory)
        dump(catalogs, operands[0]);
    else if (operand_count == 1)
        print(catalogs, NULL);
    else
        compare(catalogs, operands);
    for (size_t i = 0; i < operand_count; i++)
        gf_catalog_finish(&catalogs[i]);
    return EXIT_SUCCESS;
}

const struct gf_verb gf_shaders_verb = {
    .name = "shaders",
    .operands = "LOG [LOG]",
    .summary = "List compiler statistics beside GPU time, or compare those of two logs",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = shaders,
};
