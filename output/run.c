#include "output/run.h"

#include <fnmatch.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "preload/kernel_text.h"
#include "preload/process.h"

#define MAX_ARGUMENTS 256
#define MAX_VARIABLES 64

static const char *const setting_patterns[] = {"GPUFRAME_*", NULL};

/* Variables that change what a driver does or how fast. */
static const char *const driver_patterns[] = {
    "MESA_*",     "LIBGL_*",   "GALLIUM_*", "LP_*",   "PAN_*",       "BIFROST_*", "MIDGARD_*",
    "LIMA_*",     "V3D_*",     "VC4_*",     "ETNA_*", "FD_MESA_*",   "IR3_*",     "INTEL_*",
    "AMD_DEBUG",  "R600_*",    "NOUVEAU_*", "NV50_*", "ZINK_*",      "NIR_*",     "ST_DEBUG",
    "SOFTPIPE_*", "DRI_PRIME", "mesa_*",    "__GL_*", "vblank_mode", NULL,
};

struct variable_list {
    struct gf_variable items[MAX_VARIABLES];
    char names[MAX_VARIABLES][64];
    size_t count;
};

/* Too much for the stack of a host's thread. */
struct facts {
    char command_line[16384];
    const char *arguments[MAX_ARGUMENTS];
    char started[32];
    char board[256];
    struct utsname kernel;
    struct variable_list settings;
    struct variable_list environment;
};

static size_t find_arguments(struct facts *facts)
{
    char *text = facts->command_line;
    size_t length = gf_read_kernel_text("/proc/self/cmdline", text, sizeof(facts->command_line));
    size_t count = 0;
    facts->arguments[0] = program_invocation_name;
    for (size_t at = 0; at < length && count < MAX_ARGUMENTS; at += strlen(text + at) + 1)
        facts->arguments[count++] = text + at;
    return GF_MAX(count, 1);
}

static const char *find_board(struct facts *facts)
{
    if (!gf_read_kernel_text("/sys/firmware/devicetree/base/model", facts->board,
                             sizeof(facts->board)) &&
        !gf_read_kernel_text("/sys/class/dmi/id/product_name", facts->board, sizeof(facts->board)))
        return NULL;
    facts->board[strcspn(facts->board, "\n")] = '\0';
    return facts->board;
}

static bool matches_any(const char *const *patterns, const char *name)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns;
}

static void find_variables(struct variable_list *list, const char *const *patterns)
{
    for (char **entry = environ; entry && *entry && list->count < MAX_VARIABLES; entry++) {
        char *name = list->names[list->count];
        size_t length = strcspn(*entry, "=");
        if (length >= sizeof(list->names[0]) || !(*entry)[length])
            continue;
        *(char *)mempcpy(name, *entry, length) = '\0';
        if (matches_any(patterns, name))
            list->items[list->count++] = (struct gf_variable){name, *entry + length + 1};
    }
}

static const char *format_start(struct facts *facts)
{
    time_t started = gf_process()->started_s;
    struct tm date;
    if (!gmtime_r(&started, &date))
        return NULL;
    strftime(facts->started, sizeof(facts->started), "%Y-%m-%dT%H:%M:%SZ", &date);
    return facts->started;
}

struct gf_entry *gf_run_describe(void)
{
    struct facts *facts = calloc(1, sizeof(*facts));
    if (!facts)
        return NULL;
    uname(&facts->kernel);
    find_variables(&facts->settings, setting_patterns);
    find_variables(&facts->environment, driver_patterns);

    int64_t origin_ns = gf_process()->origin_ns;
    struct gf_run_record run = {
        .format = GF_LOG_FORMAT,
        .version = GF_VERSION,
        .pid = getpid(),
        .command = facts->arguments,
        .argument_count = find_arguments(facts),
        .started = format_start(facts),
        .origin = {origin_ns / GF_NS_PER_S, origin_ns % GF_NS_PER_S},
        .settings = facts->settings.items,
        .setting_count = facts->settings.count,
        .system.kernel = facts->kernel.release,
        .system.machine = facts->kernel.machine,
        .system.board = find_board(facts),
        .system.environment = facts->environment.items,
        .system.variable_count = facts->environment.count,
    };
    struct gf_entry *entry = malloc(gf_entry_size(GF_LINE_RUN, &run, NULL));
    if (entry)
        gf_entry_init(entry, GF_LINE_RUN, &run, NULL);
    free(facts);
    return entry;
}
