/* What every verb shares: its description, options, errors, memory and output file. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdnoreturn.h>

#include "util/util.h"

#define GF_EXIT_GATE_FAILED 1
#define GF_EXIT_BAD_INPUT 2

struct gf_option {
    const char *name;  /* Without its dashes */
    const char *value; /* What --help calls its value, or NULL if it takes none */
    const char *help;
    char letter;
};

struct gf_verb {
    const char *name;
    const char *operands; /* For the usage line: "LOG" */
    const char *summary;
    const struct gf_option *options;
    size_t option_count;
    /* The first operand ends the options, because the rest is another program's. */
    bool takes_command;
    /* argv[0] is the verb. Returns the exit status. */
    int (*main)(int argc, char **argv);
};

/* Makes `verb` the one whose options are parsed, and runs it. */
int gf_verb_run(const struct gf_verb *verb, int argc, char **argv);

/*
 * Returns the next option's index in the verb's table, with its value in `optarg`, or -1 when the
 * operands begin at `optind`. Answers --help and refuses unknown options, exiting for both.
 */
int gf_option_next(int argc, char **argv);

/* The value of the option just returned. A bad one is a usage error that says what is accepted. */
int64_t gf_option_integer(int64_t low, int64_t high);
double gf_option_number(double low, double high);
size_t gf_option_choice(const char *const *names, size_t count);
/* "100-200", "500-" or "7". An open end is INT64_MAX. */
void gf_option_range(int64_t *first, int64_t *last);

/* One line on stderr, after "gpuframe: ". The last two exit with GF_EXIT_BAD_INPUT. */
void gf_warn(const char *format, ...) GF_PRINTF(1);
noreturn void gf_fail(const char *format, ...) GF_PRINTF(1);
noreturn void gf_fail_usage(const char *format, ...) GF_PRINTF(1);

/* The command ends when memory does, so these never return NULL. */
void *gf_need(void *allocated);
void *gf_new(size_t count, size_t size); /* Zeroed */
char *gf_copy(const char *text);         /* Except that NULL stays NULL */
char *gf_format(const char *format, ...) GF_PRINTF(1);

/* Makes room for one more item at the end of a malloc'ed array of `count`, and zeroes it. */
void *gf_grow(void *items, size_t count, size_t size);
/* Appends a zeroed item to an array that only this macro has sized, and yields its address. */
#define GF_APPEND(items, count)                                                                    \
    ((items) = gf_grow(items, count, sizeof(__typeof__((items)[0]))), &(items)[(count)++])

/* Opens what -o named; NULL and "-" are stdout. Both exit if the file cannot be written. */
FILE *gf_output_open(const char *path);
void gf_output_close(FILE *out, const char *path);
