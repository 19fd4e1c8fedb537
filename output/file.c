#include "output/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/message.h"

#define FLUSH_BYTES ((size_t)64 * 1024)
#define STREAM_WAIT_MS 20
#define CLAIM_ATTEMPTS 8
#define OPEN_FLAGS (O_WRONLY | O_APPEND | O_NONBLOCK)

static void fail(struct gf_file *file, const char *reason)
{
    if (!file->has_failed)
        gf_error("cannot write %s: %s; recording is off", file->path, reason);
    file->has_failed = true;
    file->pending_size = 0;
}

static bool expand(char path[static PATH_MAX], const char *pattern)
{
    size_t length = 0;
    for (; *pattern && length < PATH_MAX; pattern++) {
        int code = pattern[0] == '%' && pattern[1] && strchr("ep%", pattern[1]) ? *++pattern : 0;
        if (code == 'e')
            length +=
                snprintf(path + length, PATH_MAX - length, "%s", program_invocation_short_name);
        else if (code == 'p')
            length += snprintf(path + length, PATH_MAX - length, "%d", getpid());
        else
            length += snprintf(path + length, PATH_MAX - length, "%c", *pattern);
    }
    return length < PATH_MAX;
}

/* Turns log.jsonl into log-PID.jsonl. */
static bool add_pid(char path[static PATH_MAX])
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    int stem = dot && dot != name ? (int)(dot - path) : (int)strlen(path);
    char longer[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(longer, PATH_MAX, "%.*s-%d%s", stem, path, getpid(), path + stem) >= PATH_MAX)
        return false;
    memcpy(path, longer, PATH_MAX);
    return true;
}

/* The host's descriptor that `path` stands for, or -1. */
static int host_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < GF_COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *number = path + strlen(folders[i]);
        char *end;
        long fd = strtol(number, &end, 10);
        if (end != number && !*end && fd >= 0 && fd < INT_MAX)
            return (int)fd;
    }
    /* These two go by many names: /dev/stdout, a link to that, the file it was redirected to. */
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (gf_descriptor_is_ours(&(struct gf_descriptor){fd, status.st_dev, status.st_ino}))
            return fd;
    }
    return -1;
}

/*
 * A host's descriptor is copied, not opened by name: that keeps its place in a file that both
 * write to, and works for a socket.
 */
static bool open_descriptor(struct gf_file *file, int flags)
{
    int fd = file->is_stream ? host_descriptor(file->path) : -1;
    if (fd >= 0)
        return gf_descriptor_duplicate(&file->descriptor, fd);
    return gf_descriptor_open(&file->descriptor, file->path, OPEN_FLAGS | flags);
}

/* A symbolic link stays where it is, and the file behind it is renamed. */
static bool keep_as_old(const char *path)
{
    char real[PATH_MAX];
    char old[PATH_MAX + sizeof(".old")];
    if (!realpath(path, real))
        return false;
    snprintf(old, sizeof(old), "%s.old", real);
    return rename(real, old) == 0;
}

/* A file system without locks counts as free. */
static bool lock(const struct gf_file *file)
{
    return flock(file->descriptor.fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* Gets an empty regular file that no other process writes. Others may be at it too. Sets errno. */
static bool claim(struct gf_file *file)
{
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        gf_descriptor_close(&file->descriptor);
        if (!open_descriptor(file, O_CREAT))
            return false;
        if (!lock(file)) {
            if (!add_pid(file->path))
                return false;
            continue;
        }
        struct stat status;
        if (stat(file->path, &status) != 0 || status.st_ino != file->descriptor.inode)
            continue;
        if (status.st_size == 0)
            return true;
        if (!keep_as_old(file->path))
            return false;
    }
    errno = EBUSY;
    return false;
}

static void open_stream(struct gf_file *file)
{
    bool is_open = open_descriptor(file, 0);
    int error = errno;
    struct stat status;
    file->awaits_reader =
        !is_open && error == ENXIO && stat(file->path, &status) == 0 && S_ISFIFO(status.st_mode);
    if (!is_open && !file->awaits_reader)
        fail(file, strerror(error));
}

void gf_file_open(struct gf_file *file, const char *pattern)
{
    file->descriptor.fd = -1;
    if (!expand(file->path, pattern)) {
        file->path[80] = '\0';
        fail(file, strerror(ENAMETOOLONG));
        return;
    }
    struct stat status;
    file->is_stream = host_descriptor(file->path) >= 0 ||
                      (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode));
    if (file->is_stream)
        open_stream(file);
    else if (!claim(file))
        fail(file, strerror(errno));
}

/* Gets the descriptor back if the host has closed it. */
static bool make_ready(struct gf_file *file)
{
    if (file->awaits_reader) {
        open_stream(file);
        return file->descriptor.fd >= 0;
    }
    if (gf_descriptor_is_ours(&file->descriptor))
        return true;

    struct gf_descriptor lost = file->descriptor;
    if (!open_descriptor(file, 0) || file->descriptor.device != lost.device ||
        file->descriptor.inode != lost.inode)
        fail(file, "the program closed it, and it cannot be opened again");
    else if (!file->is_stream)
        lock(file);
    return !file->has_failed;
}

/*
 * How much of `bytes` a stream takes now. A pipe with room takes PIPE_BUF at once, even in blocking
 * mode, and keeps it apart from what others write; so that much goes, in whole lines if possible.
 */
static size_t stream_portion(const struct gf_file *file, const char *bytes, size_t size)
{
    struct pollfd room = {.fd = file->descriptor.fd, .events = POLLOUT};
    if (poll(&room, 1, STREAM_WAIT_MS) <= 0)
        return 0;
    size = GF_MIN(size, PIPE_BUF);
    const char *newline = memrchr(bytes, '\n', size);
    return newline ? (size_t)(newline + 1 - bytes) : size;
}

/* After a write that failed `sent` bytes into what was pending. */
static void remove_cut_line(const struct gf_file *file, size_t sent)
{
    const char *newline = memrchr(file->pending, '\n', sent);
    size_t whole = newline ? (size_t)(newline + 1 - file->pending) : 0;
    off_t end = lseek(file->descriptor.fd, 0, SEEK_END);
    if (whole < sent && ftruncate(file->descriptor.fd, end - (off_t)(sent - whole)) != 0)
        return; /* Readers accept a cut last line. */
}

/* Returns how many more bytes went out. */
static size_t send_some(struct gf_file *file, size_t sent)
{
    const char *bytes = file->pending + sent;
    size_t size = file->pending_size - sent;
    if (file->is_stream && make_ready(file))
        size = stream_portion(file, bytes, size);
    if (!size || file->has_failed || !make_ready(file))
        return 0;

    ssize_t count = write(file->descriptor.fd, bytes, size);
    if (count >= 0)
        return count;
    /* EBADF: the host closed the descriptor this instant, or gave one that is not for writing. */
    int error = errno;
    if (error == EAGAIN || (error == EBADF && !gf_descriptor_is_ours(&file->descriptor)))
        return 0;
    if (!file->is_stream)
        remove_cut_line(file, sent);
    fail(file, strerror(error));
    return 0;
}

void gf_file_flush(struct gf_file *file)
{
    size_t sent = 0;
    for (size_t count = 1; count && sent < file->pending_size; sent += count)
        count = send_some(file, sent);
    if (!sent || file->has_failed)
        return;

    file->sent_bytes += sent;
    file->pending_size -= sent;
    memmove(file->pending, file->pending + sent, file->pending_size);
}

bool gf_file_append(struct gf_file *file, const char *line, size_t length)
{
    if (file->has_failed)
        return true;
    size_t size = file->pending_size + length + 1;
    if (size > file->pending_capacity) {
        char *larger = realloc(file->pending, size + FLUSH_BYTES);
        if (!larger)
            return false;
        file->pending = larger;
        file->pending_capacity = size + FLUSH_BYTES;
    }
    bool was_backed_up = gf_file_is_backed_up(file);
    *(char *)mempcpy(file->pending + file->pending_size, line, length) = '\n';
    file->pending_size = size;
    file->size += length + 1;
    if (!was_backed_up && size >= FLUSH_BYTES)
        gf_file_flush(file);
    return true;
}

bool gf_file_is_backed_up(const struct gf_file *file)
{
    return file->pending_size >= FLUSH_BYTES;
}

void gf_file_rotate(struct gf_file *file)
{
    gf_file_flush(file);
    if (file->has_failed)
        return;
    /* A log that someone has moved or deleted needs no renaming. */
    if ((!keep_as_old(file->path) && errno != ENOENT) || !claim(file))
        fail(file, strerror(errno));
    file->size = 0;
}

void gf_file_close(struct gf_file *file)
{
    gf_descriptor_close(&file->descriptor);
    free(file->pending);
    file->pending = NULL;
    file->pending_size = file->pending_capacity = 0;
}
