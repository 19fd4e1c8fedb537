/* What the library does as the process exits. */
#include <errno.h>

#include "hooks/contexts.h"
#include "output/log.h"
#include "preload/message.h"
#include "preload/module.h"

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
