/* gpuframe shaders */
#include "tools/render/shaders/format.h"
#include "tools/verbs/options.h"

#define MAX_OPERANDS 2

static struct {
    const char *dump_directory;
    size_t top;
    enum gf_style style;
    const char *output;
} request = {.top = SIZE_MAX};

static struct gf_catalog catalogs[MAX_OPERANDS];
static struct gf_comparison comparison;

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

/* The catalog's notes say why. */
static noreturn void fail_for_lack(const char *what, const struct gf_catalog *catalog)
{
    gf_warn("%s has no %s", catalog->logs.operand, what);
    gf_notes_print(stderr, &catalog->notes, "- ");
    exit(GF_EXIT_BAD_INPUT);
}

static void dump(const struct gf_catalog *catalog)
{
    size_t written = gf_shaders_dump(catalog, request.dump_directory), sourceless = 0;
    if (!written)
        fail_for_lack("shader sources to dump", catalog);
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

static void print(bool compares)
{
    bool is_json = request.style == GF_STYLE_JSON;
    FILE *out = gf_output_open(request.output);
    if (compares)
        (is_json ? gf_comparison_print_json : gf_comparison_print_text)(out, &comparison,
                                                                        request.top);
    else
        (is_json ? gf_catalog_print_json : gf_catalog_print_text)(out, catalogs, request.top);
    gf_output_close(out, request.output);
}

static void compare(void)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (!catalogs[i].statistic_count)
            fail_for_lack("statistics to compare", &catalogs[i]);
    }
    gf_comparison_init(&comparison, &catalogs[0], &catalogs[1]);
}

static int shaders(size_t operand_count, char **operands)
{
    check_usage(operand_count);
    for (size_t i = 0; i < operand_count; i++) {
        gf_log_paths_init(&catalogs[i].logs, operands[i], request.output);
        gf_catalog_load(&catalogs[i], request.dump_directory != NULL);
    }
    if (operand_count > 1)
        compare();
    if (request.dump_directory)
        dump(catalogs);
    else
        print(operand_count > 1);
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
