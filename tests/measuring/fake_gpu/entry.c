/* Leads the program and the library to the fake's functions. */
#include <dlfcn.h>
#include <stdio.h>

#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "util/util.h"

typedef fake_function loader(const char *name);

FAKE_EXPORT loader eglGetProcAddress, glXGetProcAddressARB;

static const struct fake_entry *const tables[] = {fake_device_entries,  fake_draw_entries,
                                                  fake_memory_entries,  fake_query_entries,
                                                  fake_texture_entries, fake_work_entries};

fake_function fake_find_real(const char *name)
{
    return ((loader *)dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static bool stands_for(const struct fake_entry *entry, const char *name)
{
    size_t length = strlen(entry->name);

    return strncmp(name, entry->name, length) == 0 &&
           (!name[length] || strcmp(name + length, "EXT") == 0 ||
            strcmp(name + length, "OES") == 0 || strcmp(name + length, "ARB") == 0);
}

static fake_function find(const char *name, const char *real_loader)
{
    for (size_t i = 0; i < GF_COUNT(tables); i++) {
        for (const struct fake_entry *entry = tables[i]; entry->name; entry++) {
            if (stands_for(entry, name))
                return entry->function;
        }
    }
    return ((loader *)dlsym(RTLD_NEXT, real_loader))(name);
}

fake_function eglGetProcAddress(const char *name)
{
    return find(name, "eglGetProcAddress");
}

fake_function glXGetProcAddressARB(const char *name)
{
    return find(name, "glXGetProcAddressARB");
}

static void set_in_epoxy(const char *name, fake_function function)
{
    char variable[128];

    snprintf(variable, sizeof(variable), "epoxy_%s", name);
    fake_function *pointer = dlsym(RTLD_DEFAULT, variable);

    if (pointer)
        *pointer = function;
}

/* Epoxy would ask the system's libraries by name, past the fake. */
__attribute__((constructor)) static void lead_epoxy_here(void)
{
    loader *first_egl_loader = dlsym(RTLD_DEFAULT, "eglGetProcAddress");

    set_in_epoxy("eglGetProcAddress", (fake_function)first_egl_loader);
    set_in_epoxy("glXGetProcAddress", dlsym(RTLD_DEFAULT, "glXGetProcAddressARB"));
    set_in_epoxy("glXGetProcAddressARB", dlsym(RTLD_DEFAULT, "glXGetProcAddressARB"));
    for (size_t i = 0; i < GF_COUNT(tables); i++) {
        for (const struct fake_entry *entry = tables[i]; entry->name; entry++)
            set_in_epoxy(entry->name, first_egl_loader(entry->name));
    }
}
