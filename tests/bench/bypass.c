#include "tests/bench/bypass.h"

#include <dlfcn.h>

#include "tests/support/support.h"
#include "util/util.h"

#define ENTRY(name) #name, (void **)&epoxy_##name

static struct entry {
    const char *name;
    void **in_use;
    void *usual, *direct;
} entries[] = {
    {ENTRY(glDrawArrays)},     {ENTRY(glUniform4f)},     {ENTRY(glUseProgram)},
    {ENTRY(glPushDebugGroup)}, {ENTRY(glPopDebugGroup)}, {ENTRY(glXSwapBuffers)},
};

/* The library answers dlsym, but not dlvsym. */
static void *find_in_driver(const char *name)
{
    void *(*look_up)(void *, const char *) = dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.34");
    void *found = look_up ? look_up(dlopen("libGL.so.1", RTLD_LAZY), name) : NULL;

    if (!found)
        test_fail("--bypass needs glibc 2.34, and a libGL with %s", name);
    return found;
}

/* Epoxy has found the usual functions by the end of the first frame. */
void bypass_begin_frame(long frame)
{
    for (struct entry *entry = entries; frame > 0 && entry < entries + GF_COUNT(entries); entry++) {
        if (!entry->direct) {
            entry->usual = *entry->in_use;
            entry->direct = find_in_driver(entry->name);
        }
        *entry->in_use = __builtin_parityl(frame) ? entry->direct : entry->usual;
    }
}
