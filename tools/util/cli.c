#include "tools/util/cli.h"
#include "tools/util/text.h"

#include <getopt.h>
#include <stdarg.h>

/* getopt_long returns a letter, or this plus the option's index. */
#define FIRST_INDEX 256
#define MAX_OPTIONS 32

static const struct gf_verb *running;
static const struct gf_option *current;

void gf_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gpuframe: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void gf_exit_with_hint(void)
{
    fprintf(stderr, "Try 'gpuframe %s%s--help'.\n", running ? running->name : "",
            running ? " " : "");
    exit(GF_EXIT_BAD_INPUT);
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

static void take_option(int code, char **argv)
{
    if (code == 'h') {
        print_help();
        exit(EXIT_SUCCESS);
    }
    for (size_t i = 0; i < running->option_count; i++) {
        current = &running->options[i];
        if (code == FIRST_INDEX + (int)i || code == current->letter) {
            current->take(current->target);
            return;
        }
    }
    if (code == ':')
        gf_fail_usage("%s needs a value", argv[optind - 1]);
    if (optopt > 0 && optopt < FIRST_INDEX)
        gf_fail_usage("%s has no option -%c", running->name, optopt);
    gf_fail_usage("%s has no option %s", running->name, argv[optind - 1]);
}

int gf_verb_run(const struct gf_verb *verb, int argc, char **argv)
{
    if (verb->option_count > MAX_OPTIONS)
        gf_fail("%s has more than %d options", verb->name, MAX_OPTIONS);
    struct option names[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 4];
    char *letter = stpcpy(letters, verb->takes_command ? "+:h" : ":h");
    for (size_t i = 0; i < verb->option_count; i++) {
        const struct gf_option *option = &verb->options[i];
        names[i + 1] =
            (struct option){option->name, option->value != NULL, NULL, FIRST_INDEX + (int)i};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, option->value ? ":" : "");
    }
    running = verb;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;)
        take_option(code, argv);
    if (!*verb->operands && optind < argc)
        gf_fail_usage("%s takes no operand, but got '%s'", verb->name, argv[optind]);
    return verb->main(argc - optind, argv + optind);
}

void gf_option_refuse(const char *accepted)
{
    gf_fail_usage("--%s takes %s, not '%s'", current->name, accepted, optarg);
}

int64_t gf_option_integer(int64_t low, int64_t high)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(optarg, &end, 10);
    if (errno || end == optarg || *end || value < low || value > high)
        gf_option_refuse(gf_phrase("a whole number from %" PRId64 " to %" PRId64, low, high).text);
    return value;
}

double gf_option_number(double low, double high)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= low && value <= high))
        gf_option_refuse(gf_phrase("a number from %g to %g", low, high).text);
    return value;
}

size_t gf_option_choice(const char *const *names, size_t count)
{
    struct gf_phrase list = {0};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], optarg) == 0)
            return i;
        gf_phrase_add(&list, i + 1 == count ? " or " : ", ", "%s", names[i]);
    }
    gf_option_refuse(list.text);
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

static int heaviest_first(const void *left, const void *right, void *weights)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    int order = GF_COMPARE(((double *)weights)[b], ((double *)weights)[a]);
    return order ? order : GF_COMPARE(a, b);
}

void gf_rank(void *items, size_t count, size_t size, double (*weight)(const void *item))
{
    char *copy = gf_new(count, size);
    double *weights = gf_new(count, sizeof(*weights));
    size_t *order = gf_new(count, sizeof(*order));
    for (size_t i = 0; i < count; i++) {
        weights[i] =
            fmax(weight(memcpy(copy + i * size, (char *)items + i * size, size)), -INFINITY);
        order[i] = i;
    }
    qsort_r(order, count, sizeof(*order), heaviest_first, weights);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, copy + order[i] * size, size);
    free(order);
    free(weights);
    free(copy);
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
