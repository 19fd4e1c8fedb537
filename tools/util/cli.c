#include "tools/util/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* getopt_long returns a letter, or this plus the option's index. */
#define FIRST_INDEX 256
#define MAX_OPTIONS 32

static const struct gf_verb *running;
static const struct gf_option *current;
static struct option long_options[MAX_OPTIONS + 2];
static char letters[2 * MAX_OPTIONS + 4];

static void say(const char *format, va_list arguments)
{
    fputs("gpuframe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void gf_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void gf_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(GF_EXIT_BAD_INPUT);
}

void gf_fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'gpuframe %s%s--help'.\n", running ? running->name : "",
            running ? " " : "");
    exit(GF_EXIT_BAD_INPUT);
}

int gf_verb_run(const struct gf_verb *verb, int argc, char **argv)
{
    if (verb->option_count > MAX_OPTIONS)
        gf_fail("%s has more than %d options", verb->name, MAX_OPTIONS);
    char *letter = stpcpy(letters, verb->takes_command ? "+:h" : ":h");
    for (size_t i = 0; i < verb->option_count; i++) {
        const struct gf_option *option = &verb->options[i];
        long_options[i] =
            (struct option){option->name, option->value != NULL, NULL, FIRST_INDEX + (int)i};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, option->value ? ":" : "");
    }
    long_options[verb->option_count] = (struct option){"help", no_argument, NULL, 'h'};
    running = verb;
    return verb->main(argc, argv);
}

static void print_help(void)
{
    printf("Usage: gpuframe %s [OPTIONS] %s\n%s.\n\n", running->name, running->operands,
           running->summary);
    for (size_t i = 0; i < running->option_count; i++) {
        const struct gf_option *option = &running->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", GF_MAX(28 - width, 1), "", option->help);
    }
    printf("%-28s%s\n", "  -h, --help", "Show this");
}

int gf_option_next(int argc, char **argv)
{
    int code = getopt_long(argc, argv, letters, long_options, NULL);
    if (code == -1)
        return -1;
    if (code == 'h') {
        print_help();
        exit(EXIT_SUCCESS);
    }
    for (size_t i = 0; i < running->option_count; i++) {
        current = &running->options[i];
        if (code == FIRST_INDEX + (int)i || code == current->letter)
            return (int)i;
    }
    if (code == ':')
        gf_fail_usage("%s needs a value", argv[optind - 1]);
    if (optopt > 0 && optopt < FIRST_INDEX)
        gf_fail_usage("%s has no option -%c", running->name, optopt);
    gf_fail_usage("%s has no option %s", running->name, argv[optind - 1]);
}

int64_t gf_option_integer(int64_t low, int64_t high)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(optarg, &end, 10);
    if (errno || end == optarg || *end || value < low || value > high)
        gf_fail_usage("--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                      current->name, low, high, optarg);
    return value;
}

double gf_option_number(double low, double high)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= low && value <= high))
        gf_fail_usage("--%s takes a number from %g to %g, not '%s'", current->name, low, high,
                      optarg);
    return value;
}

size_t gf_option_choice(const char *const *names, size_t count)
{
    char list[256] = "";
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], optarg) == 0)
            return i;
        size_t used = strlen(list);
        const char *joint = i + 1 == count ? " or " : ", ";
        snprintf(list + used, sizeof(list) - used, "%s%s", i ? joint : "", names[i]);
    }
    gf_fail_usage("--%s takes %s, not '%s'", current->name, list, optarg);
}

void gf_option_range(int64_t *first, int64_t *last)
{
    char *end;
    *first = *last = strtoll(optarg, &end, 10);
    bool has_first = end != optarg;
    if (*end == '-') {
        end++;
        *last = *end ? strtoll(end, &end, 10) : INT64_MAX;
    }
    if (!has_first || *end || *first < 0 || *last < *first)
        gf_fail_usage("--%s takes a range such as 100-200 or 500-, not '%s'", current->name,
                      optarg);
}

void *gf_need(void *allocated)
{
    if (!allocated)
        gf_fail("out of memory");
    return allocated;
}

void *gf_new(size_t count, size_t size)
{
    return gf_need(calloc(GF_MAX(count, 1), size));
}

char *gf_copy(const char *text)
{
    return text ? gf_need(strdup(text)) : NULL;
}

char *gf_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return gf_need(length < 0 ? NULL : text);
}

void *gf_grow(void *items, size_t count, size_t size)
{
    /* The capacity is implied: the first power of two that holds the items. */
    if ((count & (count - 1)) == 0)
        items = gf_need(reallocarray(items, count ? 2 * count : 1, size));
    memset((char *)items + count * size, 0, size);
    return items;
}

static bool is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

FILE *gf_output_open(const char *path)
{
    FILE *out = is_stdout(path) ? stdout : fopen(path, "we");
    if (!out)
        gf_fail("cannot write %s: %s", path, strerror(errno));
    return out;
}

void gf_output_close(FILE *out, const char *path)
{
    bool failed = ferror(out);
    if ((out == stdout ? fflush(out) : fclose(out)) != 0 || failed)
        gf_fail("cannot write %s: %s", is_stdout(path) ? "the output" : path, strerror(errno));
}
