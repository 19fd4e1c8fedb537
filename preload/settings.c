#include "preload/settings.h"

#include <fnmatch.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

#include "preload/backend_list.h"
#include "preload/message.h"
#include "preload/process.h"
#include "preload/what_if_plan.h"
#include "util/intern.h"

#define DIGITS "0123456789"
#define BYTES_PER_MB (1024 * 1024)
#define LARGEST_NUMBER 1e9

const char *const gf_frame_end_names[] = {
    "auto", "flush", "fence", "readback", "finish", "swap", "timeout", "exit", NULL,
};
static const char *const detail_names[] = {"auto", "all", "pass", "off", NULL};
static const char *const switch_names[] = {"0", "1", NULL};

/* Returns the place in `names` of the first `length` bytes of `text`, or -1. */
static int find_name(const char *const *names, const char *text, size_t length)
{
    for (int i = 0; names[i]; i++) {
        if (strlen(names[i]) == length && strncmp(names[i], text, length) == 0)
            return i;
    }
    return -1;
}

/* Plain decimals only: strtod would also take signs, "nan" and hexadecimal. */
static bool read_number(const char *text, double *number)
{
    if (text[strspn(text, DIGITS ".")])
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return !*end && *number <= LARGEST_NUMBER;
}

/* Reads a number above zero and converts it to a smaller, whole unit. */
static bool read_amount(const char *text, int64_t scale, int64_t *amount)
{
    double number;
    if (!read_number(text, &number) || number <= 0)
        return false;
    *amount = GF_MAX((int64_t)(number * scale + 0.5), 1);
    return true;
}

static bool read_frame(const char **text, int64_t *frame)
{
    size_t digits = strspn(*text, DIGITS);
    if (digits == 0 || digits > 18)
        return false;
    *frame = strtoll(*text, NULL, 10);
    *text += digits;
    return true;
}

static bool read_switch(const char *text, bool *on)
{
    int found = find_name(switch_names, text, strlen(text));
    *on = found == 1;
    return found >= 0;
}

/* With `is_pattern`, a % in the starting directory is doubled so that it stands for itself. */
static bool read_path(const char *text, bool is_pattern, const char **result)
{
    char path[3 * PATH_MAX];
    if (strlen(text) >= PATH_MAX)
        return false;

    char *end = path;
    if (text[0] != '/') {
        for (const char *c = gf_process()->directory; *c; c++) {
            if (is_pattern && *c == '%')
                *end++ = '%';
            *end++ = *c;
        }
        if (end > path && end[-1] != '/')
            *end++ = '/';
    }
    memcpy(end, text, strlen(text) + 1);
    *result = gf_intern(path);
    return *result;
}

static bool parse_output(const char *text, struct gf_settings *settings)
{
    return read_path(text, true, &settings->output);
}

static bool parse_detail(const char *text, struct gf_settings *settings)
{
    int found = find_name(detail_names, text, strlen(text));
    settings->detail = found;
    return found >= 0;
}

static bool parse_budget(const char *text, struct gf_settings *settings)
{
    double percent;
    if (!read_number(text, &percent))
        return false;
    settings->budget_fraction = percent / 100;
    return percent <= 100;
}

static bool parse_frames(const char *text, struct gf_settings *settings)
{
    if (!read_frame(&text, &settings->first_frame))
        return false;
    if (!*text) {
        settings->last_frame = settings->first_frame;
        return true;
    }
    if (*text++ != '-' || (*text && !read_frame(&text, &settings->last_frame)))
        return false;
    return !*text && settings->first_frame <= settings->last_frame;
}

static bool parse_frame_end(const char *text, struct gf_settings *settings)
{
    int found = find_name(gf_frame_end_names, text, strlen(text));
    settings->frame_end = found;
    return found >= 0 && found <= GF_END_SWAP;
}

static bool parse_backends(const char *text, struct gf_settings *settings)
{
    uint32_t named = 0;
    uint32_t refused = 0;
    while (*(text += strspn(text, ", "))) {
        uint32_t *set = *text == '-' ? &refused : &named;
        text += *text == '-';
        size_t length = strcspn(text, ", ");
        int found = find_name(gf_backend_names, text, length);
        if (found < 0)
            return false;
        *set |= 1U << found;
        text += length;
    }
    settings->backends_named = named;
    settings->backends_left_out = refused | (named ? ~named : 0);
    return named || refused;
}

static bool parse_counters(const char *text, struct gf_settings *settings)
{
    settings->counters = gf_intern(text);
    return settings->counters;
}

static bool parse_shaders(const char *text, struct gf_settings *settings)
{
    return read_switch(text, &settings->shaders);
}

static bool parse_pictures(const char *text, struct gf_settings *settings)
{
    return read_switch(text, &settings->pictures);
}

static bool parse_process(const char *text, struct gf_settings *settings)
{
    settings->process_selected = fnmatch(text, program_invocation_short_name, 0) == 0;
    return true;
}

static bool parse_max_mb(const char *text, struct gf_settings *settings)
{
    return read_amount(text, BYTES_PER_MB, &settings->max_bytes);
}

static bool parse_slow_ms(const char *text, struct gf_settings *settings)
{
    return read_amount(text, GF_NS_PER_MS, &settings->slow_ns);
}

static bool parse_control(const char *text, struct gf_settings *settings)
{
    return read_path(text, false, &settings->control);
}

static bool parse_what_if(const char *text, struct gf_settings *settings)
{
    settings->what_if = gf_intern(text);
    return *text == '/' || gf_plan_parse(text, 0, &(struct gf_plan){0});
}

static bool parse_quiet(const char *text, struct gf_settings *settings)
{
    return read_switch(text, &settings->quiet);
}

static const struct variable {
    const char *name;
    /* On failure it may leave anything in `settings`. */
    bool (*parse)(const char *text, struct gf_settings *settings);
    const char *accepts;
    const char *const *choices; /* listed after `accepts` */
} variables[] = {
    {"GPUFRAME_OUTPUT", parse_output, "a path of less than 4096 bytes"},
    {"GPUFRAME_DETAIL", parse_detail, "one of", detail_names},
    {"GPUFRAME_BUDGET", parse_budget, "a percentage from 0 to 100, such as 3 or 0.5"},
    {"GPUFRAME_FRAMES", parse_frames, "a frame or a range, such as 7, 100-200 or 500-"},
    {"GPUFRAME_FRAME_END", parse_frame_end, "one of auto, swap, finish, readback, fence, flush"},
    {"GPUFRAME_BACKENDS", parse_backends, "a list of NAME or -NAME, out of", gf_backend_names},
    {"GPUFRAME_COUNTERS", parse_counters, "a list of names or globs, or all"},
    {"GPUFRAME_SHADERS", parse_shaders, "one of", switch_names},
    {"GPUFRAME_PICTURES", parse_pictures, "one of", switch_names},
    {"GPUFRAME_PROCESS", parse_process, "a glob"},
    {"GPUFRAME_MAX_MB", parse_max_mb, "megabytes above 0, such as 100 or 0.5"},
    {"GPUFRAME_SLOW_MS", parse_slow_ms, "milliseconds above 0, such as 50 or 16.7"},
    {"GPUFRAME_CONTROL", parse_control, "a path of less than 4096 bytes"},
    {"GPUFRAME_WHAT_IF", parse_what_if, "a list of NAME or NAME:ID, out of", gf_change_names},
    {"GPUFRAME_QUIET", parse_quiet, "one of", switch_names},
};

static void say_what_is_accepted(const struct variable *variable, char accepted[GF_ACCEPTED_SIZE])
{
    snprintf(accepted, GF_ACCEPTED_SIZE, "%s", variable->accepts);
    for (size_t i = 0; variable->choices && variable->choices[i]; i++) {
        size_t length = strlen(accepted);
        snprintf(accepted + length, GF_ACCEPTED_SIZE - length, "%s %s", i ? "," : "",
                 variable->choices[i]);
    }
}

static void complain(const struct variable *variable, const char *text)
{
    char accepted[GF_ACCEPTED_SIZE];
    say_what_is_accepted(variable, accepted);
    gf_error("ignoring %s=%.80s: it takes %s", variable->name, text, accepted);
}

bool gf_settings_check(const char *name, const char *text, char accepted[GF_ACCEPTED_SIZE])
{
    const struct variable *variable = GF_FIND_NAMED(variables, GF_COUNT(variables), name);
    if (!variable || variable->parse(text, &(struct gf_settings){.last_frame = INT64_MAX}))
        return true;
    say_what_is_accepted(variable, accepted);
    return false;
}

void gf_settings_read(struct gf_settings *settings)
{
    *settings = (struct gf_settings){
        .budget_fraction = 0.03,
        .last_frame = INT64_MAX,
        .process_selected = true,
        .max_bytes = INT64_C(1024) * BYTES_PER_MB,
    };
    if (!parse_output(GF_DEFAULT_OUTPUT, settings))
        settings->output = GF_DEFAULT_OUTPUT;

    for (size_t i = 0; i < GF_COUNT(variables); i++) {
        const char *text = secure_getenv(variables[i].name);
        if (!text || !*text)
            continue;
        struct gf_settings changed = *settings;
        if (variables[i].parse(text, &changed))
            *settings = changed;
        else
            complain(&variables[i], text);
    }
}

static struct gf_settings process_settings;
static atomic_bool has_process_settings; /* saves every frame several calls to libc */

static void read_process_settings(void)
{
    int host_errno = errno;
    gf_settings_read(&process_settings);
    gf_notices_silence(process_settings.quiet);
    has_process_settings = true;
    errno = host_errno;
}

const struct gf_settings *gf_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&has_process_settings, memory_order_acquire))
        pthread_once(&once, read_process_settings);
    return &process_settings;
}
