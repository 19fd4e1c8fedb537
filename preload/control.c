#include "preload/control.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/descriptor.h"
#include "preload/host_state.h"
#include "preload/message.h"
#include "preload/settings.h"

#define READ_INTERVAL_NS (100 * GF_NS_PER_MS)
#define READ_BYTES 4096

static atomic_bool stopped;
static _Atomic uint32_t captures;
static _Atomic int64_t next_read_ns;

/* Whoever sets `busy` owns `fifo`. Other threads do not wait for it. */
static atomic_bool busy;
static struct {
    struct gf_descriptor descriptor;
    char word[32];
    size_t word_length;
    bool has_complained;
} fifo = {.descriptor.fd = -1};

static void end_word(void)
{
    if (!fifo.word_length)
        return;
    fifo.word[fifo.word_length] = '\0';
    fifo.word_length = 0;

    if (strcmp(fifo.word, "start") == 0) {
        stopped = false;
    } else if (strcmp(fifo.word, "stop") == 0) {
        stopped = true;
    } else if (strcmp(fifo.word, "capture") == 0) {
        captures++;
    } else if (!fifo.has_complained) {
        gf_error("ignoring \"%s\": GPUFRAME_CONTROL takes start, stop or capture", fifo.word);
        fifo.has_complained = true;
    }
}

/* One read and at most one complaint at a time, so that a flood cannot hold up the host. */
static void read_commands(void)
{
    char bytes[READ_BYTES];
    ssize_t count = read(fifo.descriptor.fd, bytes, sizeof(bytes));
    fifo.has_complained = false;
    for (ssize_t i = 0; i < count; i++) {
        if ((unsigned char)bytes[i] <= ' ')
            end_word();
        else if (fifo.word_length < sizeof(fifo.word) - 1)
            fifo.word[fifo.word_length++] = bytes[i];
    }
    if (count < READ_BYTES)
        end_word();
}

/* Returns NULL, or why it failed. */
static const char *open_fifo(const char *path)
{
    struct stat status;
    if ((mkfifo(path, 0600) != 0 && errno != EEXIST) || stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISFIFO(status.st_mode))
        return "it is not a FIFO";
    if (!gf_descriptor_open(&fifo.descriptor, path, O_RDONLY | O_NONBLOCK))
        return strerror(errno);
    return NULL;
}

static void after_fork_in_child(void)
{
    gf_descriptor_close(&fifo.descriptor);
    busy = false;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static void visit_fifo(const char *path, int64_t now_ns)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    const char *problem = gf_descriptor_is_ours(&fifo.descriptor) ? NULL : open_fifo(path);
    if (problem)
        gf_error("ignoring GPUFRAME_CONTROL=%s: %s", path, problem);
    else
        read_commands();
    next_read_ns = problem ? INT64_MAX : now_ns + READ_INTERVAL_NS;
}

struct gf_control_state gf_control_poll(int64_t now_ns)
{
    const char *path = gf_settings()->control;
    if (path && now_ns >= next_read_ns && !atomic_exchange(&busy, true)) {
        struct gf_host_state host = gf_host_state_save();
        if (now_ns >= next_read_ns)
            visit_fifo(path, now_ns);
        busy = false;
        gf_host_state_restore(host);
    }
    return (struct gf_control_state){.stopped = stopped, .captures = captures};
}
