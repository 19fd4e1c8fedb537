/* gpuframe shaders */
#include <getopt.h>
#include <stdlib.h>

#include "tools/render/shaders/dump.h"
#include "tools/render/shaders/format.h"
#include "tools/verbs/verbs.h"

#define MAX_OPERANDS 2

enum {
    DUMP,
    TOP,
    FORMAT,
    OUTPUT,
};

static const struct gf_option options[] = {
    [DUMP] = {"dump", "DIR", "Write each program there as a .shader_test file"},
    [TOP] = {"top", "N", "At most this many programs or shaders in each list"},
    [FORMAT] = {"format", "NAME", "text (default) or json"},
    [OUTPUT] = {"output", "FILE", "Write here, not to standard output", 'o'},
};

static const char *const format_names[] = {"text", "json"};
static const struct gf_shader_format *const formats[] = {&gf_shader_text_format,
                                                         &gf_shader_json_format};

struct request {
    const char *dump_directory;
    size_t top;
    const struct gf_shader_format *format;
    const char *output;
    char **operands;
    int operand_count;
};

static struct request parse(int argc, char **argv)
{
    struct request request = {.top = SIZE_MAX, .format = formats[0]};
    bool shapes_output = false;
    for (int option; (option = gf_option_next(argc, argv)) >= 0;) {
        shapes_output |= option != DUMP;
        if (option == DUMP)
            request.dump_directory = optarg;
        else if (option == TOP)
            request.top = gf_option_integer(1, INT32_MAX);
        else if (option == FORMAT)
            request.format = formats[gf_option_choice(format_names, GF_COUNT(format_names))];
        else
            request.output = optarg;
    }
    request.operands = argv + optind;
    request.operand_count = argc - optind;
    if (request.operand_count < 1 || request.operand_count > MAX_OPERANDS)
        gf_fail_usage("shaders takes one log or directory of logs, or two to compare");
    if (request.dump_directory && (request.operand_count > 1 || shapes_output))
        gf_fail_usage("--dump takes one log or directory of logs, and no other option");
    if (request.dump_directory && !*request.dump_directory)
        gf_fail_usage("--dump needs the name of a directory");
    return request;
}

static void load(struct gf_catalog *catalog, const char *operand, const struct request *request)
{
    struct gf_log_paths logs;
    gf_log_paths_init(&logs, operand);
    if (!gf_output_spares_logs(request->output, logs.of, logs.count))
        exit(GF_EXIT_BAD_INPUT);
    gf_catalog_init(catalog, &logs, request->dump_directory != NULL);
    gf_log_paths_finish(&logs);
}

/* The catalog's notes say why. */
static noreturn void fail_for_lack(const char *what, const struct gf_catalog *catalog,
                                   const char *operand)
{
    struct gf_shader_notes notes = {0};
    gf_shader_notes_add_catalog(&notes, catalog, "");
    gf_warn("%s has no %s", operand, what);
    gf_shader_notes_print(stderr, &notes, "- ");
    exit(GF_EXIT_BAD_INPUT);
}

static void dump(const struct request *request, const struct gf_catalog *catalog)
{
    size_t written = gf_shaders_dump(catalog, request->dump_directory), sourceless = 0;
    if (!written)
        fail_for_lack("shader sources to dump", catalog, request->operands[0]);
    for (size_t i = 0; i < catalog->program_count; i++)
        sourceless += !catalog->programs[i]->source_count && !catalog->programs[i]->part_count;
    if (sourceless)
        gf_warn("programs left out for lack of a source, as after glProgramBinary: %zu",
                sourceless);
    if (catalog->caveats[GF_CAVEAT_LOSSES] || catalog->caveats[GF_CAVEAT_CROWDED])
        gf_warn("lines were dropped or skipped, so a file may lack a shader");
    printf("Wrote %zu .shader_test file%s to %s\n", written, gf_text_plural((double)written),
           request->dump_directory);
    gf_output_close(stdout, NULL);
}

static void list(const struct request *request, const struct gf_catalog *catalog)
{
    struct gf_shader_notes notes = {0};
    gf_shader_notes_add_catalog(&notes, catalog, "");
    struct gf_shader_output output = {gf_output_open(request->output), request->top, &notes};
    request->format->print_catalog(&output, catalog);
    gf_output_close(output.out, request->output);
}

static void compare(const struct request *request, const struct gf_catalog *catalogs)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (!catalogs[i].statistic_count)
            fail_for_lack("statistics to compare", &catalogs[i], request->operands[i]);
    }
    struct gf_comparison comparison;
    gf_comparison_init(&comparison, &catalogs[0], &catalogs[1]);
    struct gf_shader_notes notes = {0};
    gf_shader_notes_add_comparison(&notes, &comparison);
    struct gf_shader_output output = {gf_output_open(request->output), request->top, &notes};
    request->format->print_comparison(&output, &comparison);
    gf_output_close(output.out, request->output);
    gf_comparison_finish(&comparison);
}

static int shaders(int argc, char **argv)
{
    struct request request = parse(argc, argv);
    struct gf_catalog catalogs[MAX_OPERANDS] = {0};
    for (int i = 0; i < request.operand_count; i++)
        load(&catalogs[i], request.operands[i], &request);
    if (request.dump_directory)
        dump(&request, catalogs);
    else if (request.operand_count == 1)
        list(&request, catalogs);
    else
        compare(&request, catalogs);
    for (int i = 0; i < request.operand_count; i++)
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
