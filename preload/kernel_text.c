#include "preload/kernel_text.h"

#include <fcntl.h>
#include <unistd.h>

#include "preload/host_state.h"
#include "util/util.h"

size_t gf_read_kernel_text(const char *path, char *text, size_t size)
{
    struct gf_host_state host = gf_host_state_save();
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    if (fd >= 0)
        close(fd);
    gf_host_state_restore(host);
    text[GF_MAX(length, 0)] = '\0';
    return GF_MAX(length, 0);
}
