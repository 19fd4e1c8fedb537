/* What every verb shares: its description, options, errors, memory and output file. */
#pragma once

#include <stdnoreturn.h>

#include "util/util.h"

#define GF_EXIT_GATE_FAILED 1
#define GF_EXIT_BAD_INPUT 2

struct gf_option {
    const char *name;  /* Without its dashes */
    const char *value; /* What --help calls its value, or NULL if it takes none */
    const char *help;
    void (*take)(void *target); /* Reads `optarg`, which is NULL if there is no value */
    void *target;
    char letter;
};

struct gf_verb {
    const char *name;
    const char *operands; /* For the usage line: "LOG". With "", any is refused. */
    const char *summary;
    const struct gf_option *options;
    size_t option_count;
    /* The first operand ends the options, because the rest is another program's. */
    bool takes_command;
    /* Runs once the options are taken. NULL ends the operands. Returns the exit status. */
    int (*main)(size_t operand_count, char **operands);
};

/* Takes the verb's options and runs it. Answers --help and refuses bad options, exiting for both.
 */
int gf_verb_run(const struct gf_verb *verb, int argc, char **argv);

/* A usage error that says what the option being taken accepts. */
noreturn void gf_option_refuse(const char *accepted);

/* The value of that option, unless it is refused. */
int64_t gf_option_integer(int64_t low, int64_t high);
double gf_option_number(double low, double high);
size_t gf_option_choice(const char *const *names, size_t count);

/* One line on stderr, after "gpuframe: ". Failures exit with GF_EXIT_BAD_INPUT. */
void gf_warn(const char *format, ...) GF_PRINTF(1);
noreturn void gf_exit_with_hint(void);
#define gf_fail(...) (gf_warn(__VA_ARGS__), exit(GF_EXIT_BAD_INPUT))
#define gf_fail_usage(...) (gf_warn(__VA_ARGS__), gf_exit_with_hint())

/*
 * The command ends when memory does, so these never return NULL. What a verb gathers once stays in
 * a static until the exit, and only what is made again for each line, row or log is freed.
 */
void *gf_need(void *allocated);
void *gf_new(size_t count, size_t size); /* Zeroed */
char *gf_copy(const char *text);         /* Except that NULL stays NULL */
char *gf_format(const char *format, ...) GF_PRINTF(1);

/* Makes room for one more item at the end of a malloc'ed array of `count`, and zeroes it. */
void *gf_grow(void *items, size_t count, size_t size);
/* Appends a zeroed item to an array that only this macro has sized, and yields its address. */
#define GF_APPEND(items, count)                                                                    \
    ((items) = gf_grow(items, count, sizeof(__typeof__((items)[0]))), &(items)[(count)++])

#define GF_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Orders items by falling `weight`, with NAN last. Equal ones stay in their order. */
void gf_rank(void *items, size_t count, size_t size, double (*weight)(const void *item));

/* Opens what -o named; NULL and "-" are stdout. Both exit if the file cannot be written. */
FILE *gf_output_open(const char *path);
void gf_output_close(FILE *out, const char *path);
