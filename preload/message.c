#include "preload/message.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <unistd.h>

#include "preload/host_state.h"
#include "preload/process.h"

#define PREFIX "gpuframe: "
#define STALLED_READER_MS 100

static atomic_bool is_quiet;

/* Takes back a signal that a failed write raised, unless the host had one coming anyway. */
static void retract(int signal_number, const sigset_t *pending_before)
{
    if (sigismember(pending_before, signal_number))
        return;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    sigtimedwait(&only, NULL, &(struct timespec){0});
}

static void write_without_signals(const char *line, size_t length)
{
    sigset_t all, host_mask, pending;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host_mask);
    sigpending(&pending);

    struct pollfd room = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (poll(&room, 1, STALLED_READER_MS) > 0 && write(STDERR_FILENO, line, length) < 0) {
        if (errno == EPIPE || errno == EFBIG)
            retract(errno == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
    }
    pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    struct gf_host_state host = gf_host_state_save();
    char line[PIPE_BUF] = PREFIX;
    vsnprintf(line + strlen(PREFIX), sizeof(line) - strlen(PREFIX), format, arguments);

    /* Quoted text must not break the line or steer the terminal. */
    size_t length = strlen(line);
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)line[i] < ' ' || line[i] == '\x7f')
            line[i] = '?';
    }
    line[length++] = '\n';

    if (gf_descriptor_is_ours(&gf_process()->standard_error))
        write_without_signals(line, length);
    gf_host_state_restore(host);
}

void gf_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void gf_notices_silence(bool quiet)
{
    is_quiet = quiet;
}

void gf_notice(const char *format, ...)
{
    if (is_quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}
