#include "tools/verbs/run/launch.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY "libgpuframe.so"
#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* Looking from the command's own place lets an installation be moved. */
static void find_library(char found[PATH_MAX])
{
    static const char *const folders[] = {"../hooks", GF_LIBDIR_FROM_BINDIR};
    char command[PATH_MAX], path[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        gf_fail("cannot find " LIBRARY ": /proc/self/exe: %s", strerror(errno));
    const char *home = dirname(command);
    for (size_t i = 0; i < GF_COUNT(folders); i++) {
        snprintf(path, sizeof(path), "%s/%s/" LIBRARY, home, folders[i]);
        if (realpath(path, found))
            return;
    }
    gf_fail("cannot find " LIBRARY " in %s/%s or %s/%s", home, folders[1], home, folders[0]);
}

static const char *variable_or_empty(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Puts `entry` in a list of paths, after its first `offset` bytes. */
static void insert_in_variable(const char *name, size_t offset, const char *entry)
{
    const char *old = variable_or_empty(name);
    char *value = offset ? gf_format("%.*s:%s%s", (int)offset, old, entry, old + offset)
                         : gf_format("%s%s%s", entry, *old ? ":" : "", old);
    setenv(name, value, true);
    free(value);
}

/* An overlay may call the driver directly, so only a sanitizer, which insists, stays before us. */
static size_t place_among_preloads(void)
{
    const char *preloads = variable_or_empty("LD_PRELOAD");
    size_t length = strcspn(preloads, ": ");
    const char *first = strndupa(preloads, length);
    return fnmatch("*@(lib|libclang_rt.)*san[.-]*", first, FNM_EXTMATCH) == 0 ? length : 0;
}

void gf_launch_preload(void)
{
    char library[PATH_MAX];
    find_library(library);
    if (strchr(library, ':'))
        gf_fail("the loader cannot preload from a path with a colon in it: %s", library);
    /* A space splits LD_PRELOAD, but not the search path. */
    if (strchr(library, ' ')) {
        insert_in_variable("LD_PRELOAD", place_among_preloads(), LIBRARY);
        insert_in_variable("LD_LIBRARY_PATH", 0, dirname(library));
    } else {
        insert_in_variable("LD_PRELOAD", place_among_preloads(), library);
    }
}

static pid_t spawn(char **command, const sigset_t *mask)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t pid;
    int error = posix_spawnp(&pid, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    if (error) {
        gf_warn("cannot run %s: %s", command[0], strerror(error));
        exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE);
    }
    return pid;
}

static int await_signal(const sigset_t *awaited, siginfo_t *info,
                        const struct gf_launch_ticker *ticker)
{
    if (!ticker)
        return sigwaitinfo(awaited, info);
    int64_t wait_ns = ticker->tick(ticker->data);
    return sigtimedwait(awaited, info,
                        &(struct timespec){wait_ns / GF_NS_PER_S, wait_ns % GF_NS_PER_S});
}

int gf_launch(char **command, const struct gf_launch_ticker *ticker)
{
    static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t awaited, original;
    sigemptyset(&awaited);
    for (size_t i = 0; i < GF_COUNT(signals); i++)
        sigaddset(&awaited, signals[i]);
    /* If it was left ignored, the program's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &original);

    pid_t pid = spawn(command, &original);
    int status = 0;
    siginfo_t info;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        int number = await_signal(&awaited, &info, ticker);
        /* The terminal has sent its Ctrl-C to the program already, and a second might be fatal. */
        bool is_from_keyboard =
            (number == SIGINT || number == SIGQUIT) && info.si_code == SI_KERNEL;
        if (number > 0 && number != SIGCHLD && !is_from_keyboard)
            kill(pid, number);
    }
    /* The signal that ended the program must not end the report too. */
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &original, NULL);
    return status;
}

void gf_launch_exit_like(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        exit(WEXITSTATUS(wait_status));
    /* A core file of ours would replace the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    exit(EXIT_SIGNALLED + WTERMSIG(wait_status));
}
