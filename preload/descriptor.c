#include "preload/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above what most programs reach, and below the usual limit of 1024. */
#define HIGH_FD 700

bool gf_descriptor_watch(struct gf_descriptor *descriptor, int fd)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        descriptor->fd = -1;
        return false;
    }
    *descriptor = (struct gf_descriptor){fd, status.st_dev, status.st_ino};
    return true;
}

bool gf_descriptor_duplicate(struct gf_descriptor *descriptor, int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, HIGH_FD);
    if (copy < 0)
        copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return gf_descriptor_watch(descriptor, copy);
}

bool gf_descriptor_open(struct gf_descriptor *descriptor, const char *path, int flags)
{
    descriptor->fd = -1;
    int fd = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
    if (fd < 0)
        return false;

    bool moved = gf_descriptor_duplicate(descriptor, fd);
    int error = errno;
    close(fd);
    errno = error;
    return moved;
}

bool gf_descriptor_is_ours(const struct gf_descriptor *descriptor)
{
    struct gf_descriptor now;
    return gf_descriptor_watch(&now, descriptor->fd) && now.device == descriptor->device &&
           now.inode == descriptor->inode;
}

void gf_descriptor_close(struct gf_descriptor *descriptor)
{
    if (gf_descriptor_is_ours(descriptor))
        close(descriptor->fd);
    descriptor->fd = -1;
}
