#include "tests/bench/bypass.h"

#include <dlfcn.h>

#include "tests/support/support.h"
#include "util/util.h"

#define ENTRY(name) #name, (void **)&epoxy_##name

/* Each is found as epoxy finds it, since another way leads to another stub, on another page. */
static struct entry {
    const char *name;
    void **in_use;
    bool is_by_dlsym;
    void *usual, *direct;
} entries[] = {
    {ENTRY(glDrawArrays), true}, {ENTRY(glXSwapBuffers), true}, {ENTRY(glUniform4f)},
    {ENTRY(glUseProgram)},       {ENTRY(glPushDebugGroup)},     {ENTRY(glPopDebugGroup)},
};

/* The library answers dlsym, but not dlvsym. */
static void *find_in_libgl(const char *name)
{
    void *(*look_up)(void *, const char *) = dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.34");
    void *found = look_up ? look_up(dlopen("libGL.so.1", RTLD_LAZY), name) : NULL;

    if (!found)
        test_fail("--bypass needs glibc 2.34, and a libGL with %s", name);
    return found;
}

static void *find_in_driver(const struct entry *entry)
{
    void *(*get_proc_address)(const char *) = find_in_libgl("glXGetProcAddressARB");

    return entry->is_by_dlsym ? find_in_libgl(entry->name) : get_proc_address(entry->name);
}

void bypass_library(bool is_bypassed)
{
    for (struct entry *entry = entries; entry < entries + GF_COUNT(entries); entry++) {
        if (!entry->direct) {
            entry->usual = *entry->in_use;
            entry->direct = find_in_driver(entry);
        }
        *entry->in_use = is_bypassed ? entry->direct : entry->usual;
    }
}
