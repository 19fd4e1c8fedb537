#include "counters/backends/mali/mali_device.h"

#include <sys/mman.h>

#include "preload/host_state.h"
#include "preload/message.h"
#include "util/intern.h"

/* A silent GPU holds the host up for a second at each try. */
#define MAX_FAILURES_IN_A_ROW 3

struct gf_mali_device {
    struct gf_mali_device *next;
    const struct gf_mali_interface *kernel;
    int users;
    int failures_in_a_row;
    struct gf_mali_link link;
    struct gf_mali_totals totals;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gf_mali_device *devices;

int gf_mali_link_map(struct gf_mali_link *link, size_t bytes)
{
    int fd = link->reader.fd;
    void *samples = fd < 0
                        ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
                        : mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0);
    if (samples == MAP_FAILED)
        return errno;
    link->samples = samples;
    link->mapped_bytes = bytes;
    return 0;
}

/*
 * A reader has the same inode as any eventfd or epoll of the host's. So if the host has closed the
 * node, the reader's number is taken to be the host's too.
 */
static void close_link(struct gf_mali_link *link)
{
    if (link->samples)
        munmap(link->samples, link->mapped_bytes);
    link->samples = NULL;
    if (gf_descriptor_is_ours(&link->node))
        gf_descriptor_close(&link->reader);
    link->reader.fd = -1;
    gf_descriptor_close(&link->node);
}

static bool is_open(const struct gf_mali_link *link)
{
    return gf_descriptor_is_ours(&link->node) &&
           (link->reader.fd < 0 || gf_descriptor_is_ours(&link->reader));
}

/* Starting from new files also sets the counters up again after a GPU reset. */
static int take_sample(struct gf_mali_device *device)
{
    int error = 0;
    if (!is_open(&device->link)) {
        close_link(&device->link);
        device->totals.gaps++;
        error = device->kernel->start(&device->link);
    }
    bool is_started = !error;
    if (is_started)
        error = device->kernel->sample(&device->link, &device->totals.sums);
    device->totals.gaps += error != 0;
    if (error && !(is_started && error == EINTR))
        close_link(&device->link);
    return error;
}

static void lock_devices(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_devices(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child's samples would steal counts, and its copies of the files would outlast the parent. */
static void disown_in_child(void)
{
    for (struct gf_mali_device *device = devices; device; device = device->next) {
        close_link(&device->link);
        device->link.path = NULL;
    }
    unlock_devices();
}

static void watch_for_forks(void)
{
    pthread_atfork(lock_devices, unlock_devices, disown_in_child);
}

static int create_device(struct gf_mali_device **created, const struct gf_mali_interface *kernel,
                         const char *path, const struct gf_mali *mali)
{
    struct gf_mali_device *device = calloc(1, sizeof(*device));
    if (!device)
        return ENOMEM;
    device->kernel = kernel;
    device->link = (struct gf_mali_link){*mali, path, .node.fd = -1, .reader.fd = -1};
    int error = take_sample(device);
    if (error && error != EINTR) {
        free(device);
        return error;
    }
    device->next = devices;
    *created = devices = device;
    return 0;
}

int gf_mali_device_acquire(struct gf_mali_device **device, const struct gf_mali_interface *kernel,
                           const char *path, const struct gf_mali *mali)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    path = gf_intern(path);
    if (!path)
        return ENOMEM;

    lock_devices();
    *device = devices;
    while (*device && (*device)->link.path != path)
        *device = (*device)->next;
    int error = *device ? 0 : create_device(device, kernel, path, mali);
    if (*device)
        (*device)->users++;
    unlock_devices();
    return error;
}

void gf_mali_device_release(struct gf_mali_device *device)
{
    if (!device)
        return;
    struct gf_host_state host = gf_host_state_save();
    lock_devices();
    if (--device->users == 0) {
        struct gf_mali_device **place = &devices;
        while (*place != device)
            place = &(*place)->next;
        *place = device->next;
        close_link(&device->link);
        free(device);
    }
    unlock_devices();
    gf_host_state_restore(host);
}

static bool update(struct gf_mali_device *device)
{
    if (!device->link.path || device->failures_in_a_row == MAX_FAILURES_IN_A_ROW)
        return false;
    int error = take_sample(device);
    if (!error) {
        device->totals.readings++;
        device->failures_in_a_row = 0;
    } else if (error != EINTR && ++device->failures_in_a_row == MAX_FAILURES_IN_A_ROW) {
        gf_error("%s: no more counters, as %s", gf_backend_names[device->kernel->backend],
                 error == ETIMEDOUT ? "the GPU has stopped answering requests for them"
                 : error == EBUSY   ? "another program has taken them"
                                    : "the kernel refuses to read them");
    }
    return !error;
}

bool gf_mali_device_read(struct gf_mali_device *device, struct gf_mali_totals *totals)
{
    struct gf_host_state host = gf_host_state_save();
    lock_devices();
    bool is_updated = update(device);
    *totals = device->totals;
    unlock_devices();
    gf_host_state_restore(host);
    return is_updated;
}

bool gf_mali_owns_descriptor(int fd)
{
    lock_devices();
    const struct gf_mali_device *device = devices;
    while (device && device->link.node.fd != fd)
        device = device->next;
    unlock_devices();
    return device != NULL;
}
