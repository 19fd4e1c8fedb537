#include "preload/process.h"

#include <limits.h>
#include <pthread.h>
#include <unistd.h>

#include "util/util.h"

static struct gf_process process;

static void take_notes(void)
{
    static char directory[PATH_MAX];
    int host_errno = errno;
    process.origin_ns = gf_now_ns();
    process.started_s = time(NULL);
    process.directory = getcwd(directory, sizeof(directory)) ? directory : ".";
    gf_descriptor_watch(&process.standard_error, STDERR_FILENO);
    errno = host_errno;
}

/* Another library's constructor may use GL before this one has run. */
const struct gf_process *gf_process(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_notes);
    return &process;
}

__attribute__((constructor)) static void at_load(void)
{
    gf_process();
}
