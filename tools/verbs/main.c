/* The gpuframe command: finds the verb and hands over to it. */
#include <locale.h>
#include <stdlib.h>

#include "tools/verbs/verbs.h"

/* In the order of --help. */
static const struct gf_verb *const verbs[] = {
    &gf_run_verb,     &gf_report_verb,   &gf_diff_verb,   &gf_export_verb,
    &gf_shaders_verb, &gf_counters_verb, &gf_doctor_verb, NULL,
};

static void print_help(FILE *out)
{
    fputs("Usage: gpuframe VERB [OPTIONS] ...\n"
          "Finds the heavy draws of a GL or GLES program, and their memory stalls.\n\n",
          out);
    for (const struct gf_verb *const *verb = verbs; *verb; verb++)
        fprintf(out, "  %-10s%s\n", (*verb)->name, (*verb)->summary);
    fputs("\n'gpuframe VERB --help' lists a verb's options; 'gpuframe --version' the version.\n",
          out);
}

int main(int argc, char **argv)
{
    /* Logs are UTF-8, and this is how the C library knows a character's width. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc < 2) {
        print_help(stderr);
        return GF_EXIT_BAD_INPUT;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        puts("gpuframe " GF_VERSION);
        return EXIT_SUCCESS;
    }
    for (const struct gf_verb *const *verb = verbs; *verb; verb++) {
        if (strcmp(word, (*verb)->name) == 0)
            return gf_verb_run(*verb, argc - 1, argv + 1);
    }
    gf_fail_usage("there is no verb '%s'", word);
}
