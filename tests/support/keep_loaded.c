/* Preloaded under LeakSanitizer, which takes whatever an unloaded driver held for a leak. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
