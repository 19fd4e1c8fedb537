/* What the library does as the process exits. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "hooks/contexts.h"
#include "hooks/real_dlsym.h"
#include "output/log.h"
#include "preload/exit_gate.h"
#include "preload/message.h"
#include "preload/module.h"

#ifdef __GLIBC__
// NOLINTBEGIN(bugprone-reserved-identifier): the C library's, for C++'s thread_local
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *module);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier)

static void close_gate(void *unused)
{
    (void)unused;
    gf_exit_gate_close();
}

/*
 * An atexit() handler would run after any that a driver registers later, as LLVM does in the middle
 * of a compile. The exiting thread's own destructors run before them all.
 */
__attribute__((constructor)) static void watch_main_thread(void)
{
    __cxa_thread_atexit_impl(close_gate, NULL, &__dso_handle);
}
#else
/* musl has no such destructors, and the exit() that follows main() is not the one below. */
typedef int main_function(int argc, char **argv, char **environment);
typedef int start_function(main_function *main, int argc, char **argv, void *, void *, void *);

__attribute__((visibility("default"))) start_function __libc_start_main;

static main_function *host_main;

static int run_main(int argc, char **argv, char **environment)
{
    int status = host_main(argc, argv, environment);
    gf_exit_gate_close();
    return status;
}

int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini,
                      void *last)
{
    start_function *start = gf_real_dlsym(RTLD_NEXT, "__libc_start_main");
    host_main = main;
    return start(run_main, argc, argv, init, fini, last);
}
#endif

/* For any other thread. */
__attribute__((visibility("default"))) void exit(int status)
{
    gf_exit_gate_close();
    ((void (*)(int))gf_real_dlsym(RTLD_NEXT, "exit"))(status);
    __builtin_unreachable();
}

/* GLVND loads a vendor's library only once GL is really used. */
static void say_if_bypassed(void)
{
    bool has_driver = gf_module_is_loaded("*/libEGL_*") || gf_module_is_loaded("*/libGLX_*");
    if (has_driver && gf_settings()->process_selected)
        gf_notice("%s loaded a GL driver, but no context was seen. If it drew, it went round the "
                  "hooks, as RTLD_DEEPBIND does, or an overlay that is earlier in LD_PRELOAD",
                  program_invocation_short_name);
}

__attribute__((destructor)) static void finish(void)
{
    bool has_seen_context = gf_contexts_finish();
    gf_log_close();
    if (!has_seen_context)
        say_if_bypassed();
}
