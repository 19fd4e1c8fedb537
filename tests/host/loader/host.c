/* A host that links no GL, and reaches it, or fails to, in each way that programs do. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/host/loader/frames.h"
#include "tests/support/scenario.h"
#include "util/util.h"

static void *window_system;
static void *client;
static find_function *get_proc_address;

static void *open_library(const char *name, int flags)
{
    void *handle = dlopen(name, RTLD_NOW | flags);

    if (!handle)
        test_fail("%s", dlerror());
    return handle;
}

static void call(void *handle, const char *name)
{
    void (*function)(void) = (void (*)(void))dlsym(handle, name);

    TEST_REQUIRE(function);
    function();
}

static bool is_window_system(const char *name)
{
    return strncmp(name, "egl", 3) == 0 || strncmp(name, "glX", 3) == 0;
}

static void *find_by_handle(const char *name)
{
    return dlsym(is_window_system(name) ? window_system : client, name);
}

static void *find_as_glmark2(const char *name)
{
    return is_window_system(name) ? dlsym(window_system, name) : get_proc_address(name);
}

static void draw_frames(find_function *find)
{
    (strstr(test_argument(0, ""), "EGL") ? draw_egl_frames : draw_glx_frames)(find);
}

/* These take a window-system library, then a client library or a GetProcAddress. */

static void by_handle(void)
{
    window_system = open_library(test_argument(0, NULL), RTLD_LOCAL);
    client = open_library(test_argument(1, NULL), RTLD_LOCAL);
    draw_frames(find_by_handle);
}

static void open_with_proc_address(void)
{
    window_system = open_library(test_argument(0, NULL), RTLD_LOCAL);
    get_proc_address = (find_function *)dlsym(window_system, test_argument(1, NULL));
}

static void by_both(void)
{
    open_with_proc_address();
    draw_frames(find_as_glmark2);
}

static void by_proc_address(void)
{
    open_with_proc_address();
    get_proc_address = (find_function *)get_proc_address(test_argument(1, NULL));
    draw_frames(get_proc_address);
}

static void by_scope(void *scope)
{
    open_library(test_argument(0, NULL), RTLD_GLOBAL);
    open_library(test_argument(1, NULL), RTLD_GLOBAL);
    window_system = client = scope;
    draw_frames(find_by_handle);
}

static void by_default_scope(void)
{
    by_scope(RTLD_DEFAULT);
}

static void by_next_scope(void)
{
    by_scope(RTLD_NEXT);
}

static void by_program_handle(void)
{
    by_scope(open_library(NULL, 0));
}

static void *(*fetched_dlsym)(void *, const char *);

static void *find_by_fetched_dlsym(const char *name)
{
    return fetched_dlsym(is_window_system(name) ? window_system : client, name);
}

static void by_fetched_dlsym(void)
{
    fetched_dlsym = (void *(*)(void *, const char *))dlsym(open_library("libc.so.6", 0), "dlsym");
    window_system = open_library(test_argument(0, NULL), RTLD_LOCAL);
    client = open_library(test_argument(1, NULL), RTLD_LOCAL);
    draw_frames(find_by_fetched_dlsym);
}

static void reloaded(void)
{
    for (int i = 0; i < 2; i++) {
        by_both();
        dlclose(window_system);
        /* Whatever is loaded next may take the place of the library. */
        open_library("libplugin.so", RTLD_LOCAL);
    }
}

static void linked_plugin(void)
{
    call(open_library("liblinked.so", test_number(0, 0) ? RTLD_DEEPBIND : 0), "draw_linked");
}

static void *load_plugin_often(void *unused)
{
    for (int i = 0; i < 200; i++)
        dlclose(open_library("libplugin.so", RTLD_LOCAL));
    return unused;
}

/* The plugin's constructor looks up GL names while it holds the loader's lock. */
static void while_plugins_load(void)
{
    pthread_t thread;

    open_with_proc_address();
    TEST_REQUIRE(pthread_create(&thread, NULL, load_plugin_often, NULL) == 0);
    draw_frames(find_as_glmark2);
    pthread_join(thread, NULL);
}

static void beside_other_json(void)
{
    void *plugin = open_library("libplugin.so", RTLD_GLOBAL);

    by_both();
    call(plugin, "use_json");
}

static void show_lookup(void *handle, const char *name)
{
    errno = EDOM;
    bool found = dlsym(handle, name);
    int error = errno;
    const char *message = dlerror();

    printf("%s: found %d, errno %d, %s\n", name, found, error, message ? message : "no error");
}

static const char *const names[] = {
    "glDrawArrays",
    "glDrawArraysEXT",
    "glDrawElementsInstancedNV",
    "glBegin",
    "glMadeUp",
    "eglSwapBuffers",
    "eglSwapBuffersWithDamageKHR",
    "eglGetProcAddress",
    "glXSwapBuffers",
    "glXGetCurrentContext",
    "glXGetProcAddressARB",
    "glXSwapBuffersMscOML",
    "getuid",
    "dlsym",
    "",
};

static void names_in_libraries(void)
{
    for (int i = 0; test_argument(i, NULL); i++) {
        void *handle = open_library(test_argument(i, NULL), RTLD_LOCAL);
        find_function *ask = (find_function *)dlsym(handle, "eglGetProcAddress");

        for (size_t j = 0; j < GF_COUNT(names); j++) {
            show_lookup(handle, names[j]);
            if (ask)
                printf("by address %d\n", ask(names[j]) != NULL);
        }
    }
}

/* The rest need no GL library. */

static void names_without_gl(void)
{
    void *scopes[] = {RTLD_DEFAULT, RTLD_NEXT, dlopen(NULL, RTLD_NOW)};

    for (size_t i = 0; i < GF_COUNT(scopes); i++) {
        for (size_t j = 0; j < GF_COUNT(names); j++)
            printf("%s: found %d\n", names[j], dlsym(scopes[i], names[j]) != NULL);
        show_lookup(scopes[i], "getuid");
        show_lookup(scopes[i], "made_up");
    }
}

static void clean_start(void)
{
    printf("errno %d\n", errno);
    printf("dlerror %d\n", dlerror() != NULL);
}

static void local_plugin(void)
{
    call(open_library("libplugin.so", RTLD_LOCAL), "find_own_symbols");
}

static void wrapped_libc_call(void)
{
    printf("same user %d\n", getuid() == geteuid());
    show_lookup(RTLD_DEFAULT, "counted_name");
}

__attribute__((weak)) void glDrawArrays(unsigned mode, int first, int count);
__attribute__((weak)) unsigned glGetError(void);
__attribute__((weak)) unsigned eglSwapBuffers(void *display, void *surface);
__attribute__((weak)) void *glXGetProcAddress(const char *name);

static void weak_imports(void)
{
    if (glDrawArrays)
        glDrawArrays(0, 0, 1);
    printf("error %u\n", glGetError ? glGetError() : 0);
    printf("swapped %u\n", eglSwapBuffers ? eglSwapBuffers(NULL, NULL) : 0);
    printf("found %d\n", glXGetProcAddress && glXGetProcAddress("glDrawArrays"));
    printf("dlerror %d\n", dlerror() != NULL);
}

TEST_MAIN(TEST_SCENARIO(by_handle), TEST_SCENARIO(by_both), TEST_SCENARIO(by_proc_address),
          TEST_SCENARIO(by_default_scope), TEST_SCENARIO(by_next_scope),
          TEST_SCENARIO(by_program_handle), TEST_SCENARIO(by_fetched_dlsym),
          TEST_SCENARIO(reloaded), TEST_SCENARIO(linked_plugin), TEST_SCENARIO(while_plugins_load),
          TEST_SCENARIO(beside_other_json), TEST_SCENARIO(names_in_libraries),
          TEST_SCENARIO(names_without_gl), TEST_SCENARIO(clean_start), TEST_SCENARIO(local_plugin),
          TEST_SCENARIO(wrapped_libc_call), TEST_SCENARIO(weak_imports))
