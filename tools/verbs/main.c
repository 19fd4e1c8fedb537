/* The gpuframe command: finds the verb and hands over to it. */
#include <locale.h>

#include "tools/util/cli.h"

/* NAME.c defines gf_NAME_verb. They are in the order of --help. */
#define VERBS(X)                                                                                   \
    X(run) X(report) X(show) X(top) X(what_if) X(diff) X(export) X(shaders) X(counters) X(doctor)

#define DECLARE(name) extern const struct gf_verb gf_##name##_verb;
#define ADDRESS(name) &gf_##name##_verb,
VERBS(DECLARE)
static const struct gf_verb *const verbs[] = {VERBS(ADDRESS) NULL};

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
