/*
 * Sets the variables without which Mesa keeps its statistics to itself. A driver reads them when
 * the display is opened, in calls that are not hooked, so they are set as the library loads.
 */
#include "preload/settings.h"
#include "util/util.h"

static const struct option {
    const char *variable;
    const char *value;
    bool is_flag; /* one of a list, which keeps the user's; otherwise the user's value stands */
} options[] = {
    /* A shader that comes from the cache is not compiled, so nothing is reported. */
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    /* A driver on a thread of its own drops synchronous debug callbacks. */
    {"GALLIUM_THREAD", "0"},
    {"FD_MESA_DEBUG", "shaderdb", true},
    {"ETNA_MESA_DEBUG", "shaderdb", true},
    {"VC4_DEBUG", "shaderdb", true},
};

static void set(const struct option *option)
{
    const char *old = getenv(option->variable);
    char *joined;
    if (!old || !*old) {
        setenv(option->variable, option->value, true);
    } else if (option->is_flag && !strstr(old, option->value) &&
               asprintf(&joined, "%s,%s", old, option->value) >= 0) {
        setenv(option->variable, joined, true);
        free(joined);
    }
}

__attribute__((constructor)) static void set_driver_options(void)
{
    /* Without the variable, the settings stay unread until the host uses GL. */
    if (!secure_getenv("GPUFRAME_SHADERS") || !gf_settings()->shaders ||
        !gf_settings()->process_selected)
        return;
    int host_errno = errno;
    for (size_t i = 0; i < GF_COUNT(options); i++)
        set(&options[i]);
    errno = host_errno;
}
