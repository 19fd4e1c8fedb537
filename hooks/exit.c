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
    if (gf_module_is_loaded("*/lib@(EGL|GLX)_*") && gf_settings()->process_selected)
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
