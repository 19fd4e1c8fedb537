#include "tools/verbs/run/logs.h"

#include <glob.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/settings.h"
#include "tools/log/input.h"

#define RUN_ID_VARIABLE "GPUFRAME_RUN_ID"

/* A wrapper script may change directory before it starts the program. */
static char *absolute_pattern(const char *pattern)
{
    if (pattern[0] == '/')
        return gf_copy(pattern);
    char *folder = getcwd(NULL, 0);
    if (!folder)
        gf_fail("cannot name the current directory: %s", strerror(errno));
    char *absolute = gf_new(2 * strlen(folder) + strlen(pattern) + 2, 1), *end = absolute;
    for (const char *from = folder; *from; from++)
        end = *from == '%' ? stpcpy(end, "%%") : mempcpy(end, from, 1);
    sprintf(end, "/%s", pattern);
    free(folder);
    return absolute;
}

bool gf_logs_are_streamed(const struct gf_logs *logs)
{
    /* These may lead to a plain file, but one that the report would be written into. */
    static const char *const descriptors[] = {"/dev/std", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < GF_COUNT(descriptors); i++) {
        if (strncmp(logs->pattern, descriptors[i], strlen(descriptors[i])) == 0)
            return true;
    }
    struct stat status;
    return stat(logs->pattern, &status) == 0 && !S_ISREG(status.st_mode);
}

static void check_writable(const char *pattern)
{
    struct stat status;
    const char *folder = dirname(strdupa(pattern));
    if (stat(pattern, &status) == 0 && S_ISDIR(status.st_mode))
        gf_fail("%s is a directory; --log takes a file's name", pattern);
    if (access(pattern, W_OK) != 0 && !strchr(folder, '%') && access(folder, W_OK) != 0)
        gf_fail("cannot write a log in %s: %s; name another place with --log", folder,
                strerror(errno));
}

void gf_logs_init(struct gf_logs *logs)
{
    const char *pattern = getenv("GPUFRAME_OUTPUT");
    *logs = (struct gf_logs){
        .pattern = absolute_pattern(pattern && *pattern ? pattern : GF_DEFAULT_OUTPUT),
        .run_id = gf_format("%d-%" PRId64, (int)getpid(), gf_clock_ns(CLOCK_REALTIME)),
    };
    check_writable(logs->pattern);
    setenv("GPUFRAME_OUTPUT", logs->pattern, true);
    setenv(RUN_ID_VARIABLE, logs->run_id, true);
}

/* The library may add a pid before the extension and ".old" after it, so only the stem counts. */
static char *glob_for(const char *pattern)
{
    const char *name = strrchr(pattern, '/') + 1, *dot = strrchr(name, '.');
    const char *stem_end = dot ? dot : name + strlen(name);
    char *glob = gf_new(2 * strlen(pattern) + 2, 1), *end = glob;
    for (const char *from = pattern; from < stem_end; from++) {
        if (from[0] == '%' && (from[1] == 'e' || from[1] == 'p')) {
            *end++ = '*';
            from++;
            continue;
        }
        from += from[0] == '%' && from[1] == '%';
        if (strchr("*?[\\", *from))
            *end++ = '\\';
        *end++ = *from;
    }
    *end = '*';
    return glob;
}

static bool is_ours(const struct gf_logs *logs, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct gf_input *input = gf_input_open(path);
    if (!input)
        return false;
    const char *text;
    size_t size;
    bool has_id = gf_input_next(input, &text, &size) == GF_INPUT_LINE &&
                  memmem(text, size, RUN_ID_VARIABLE, strlen(RUN_ID_VARIABLE)) &&
                  memmem(text, size, logs->run_id, strlen(logs->run_id));
    gf_input_close(input);
    return has_id;
}

static int64_t modified_ns(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status.st_mtim.tv_sec * GF_NS_PER_S + status.st_mtim.tv_nsec;
}

static int oldest_first(const void *left, const void *right)
{
    int64_t a = modified_ns(*(char *const *)left), b = modified_ns(*(char *const *)right);
    return GF_COMPARE(a, b);
}

void gf_logs_find(struct gf_logs *logs)
{
    while (logs->count)
        free(logs->paths[--logs->count]);
    free(logs->paths);
    logs->paths = NULL;
    char *wildcard = glob_for(logs->pattern);
    glob_t matches = {0};
    glob(wildcard, GLOB_PERIOD, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        if (is_ours(logs, matches.gl_pathv[i]))
            *GF_APPEND(logs->paths, logs->count) = gf_copy(matches.gl_pathv[i]);
    }
    if (logs->count)
        qsort(logs->paths, logs->count, sizeof(*logs->paths), oldest_first);
    globfree(&matches);
    free(wildcard);
}

void gf_logs_explain_silence(const char *program)
{
    gf_warn("nothing was recorded, so no GL or GLES draw of %s was seen. If it did draw:", program);
    if (getenv("GPUFRAME_PROCESS") || getenv("GPUFRAME_FRAMES"))
        fputs("- It may not match --process, or may have ended before --frames.\n", stderr);
    fputs("- It may use Vulkan, which gpuframe does not see. Look for its GL renderer option.\n"
          "- It may have GL linked statically, or load its renderer with RTLD_DEEPBIND.\n"
          "  LD_DEBUG=bindings shows where its GL calls go.\n"
          "- LD_PRELOAD may not reach it: a wrapper, sudo or a sandbox may drop the variable,\n"
          "  a setuid or 32-bit program ignores it, or a copy that was already running drew.\n"
          "  Run gpuframe on the innermost program.\n",
          stderr);
}
