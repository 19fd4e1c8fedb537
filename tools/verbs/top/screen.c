#include "tools/verbs/top/screen.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "util/util.h"

#define USUAL_ROWS 24
/* The other screen, no cursor and no wrapping; and the reverse. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[?7h\033[?25h\033[?1049l"

static const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,
                              SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGTSTP};

static struct sigaction usual_actions[GF_COUNT(signals)];
static struct termios usual_keys;
static bool has_keys, is_entered;

/* Safe in a signal handler. */
static void set_terminal(bool is_ours)
{
    const char *codes = is_ours ? ENTER : LEAVE;
    struct termios keys = usual_keys;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    if (has_keys)
        tcsetattr(STDIN_FILENO, TCSANOW, is_ours ? &keys : &usual_keys);
    ssize_t written = write(STDOUT_FILENO, codes, strlen(codes));
    (void)written;
}

/* Only a suspension comes back from raise(). */
static void on_signal(int number)
{
    int error = errno;
    struct sigaction ours;
    set_terminal(false);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(number);
    sigaction(number, &ours, NULL);
    set_terminal(true);
    errno = error;
}

void gf_screen_enter(bool takes_keys)
{
    if (is_entered)
        return;
    is_entered = true;
    has_keys = takes_keys && tcgetattr(STDIN_FILENO, &usual_keys) == 0;
    for (size_t i = 0; i < GF_COUNT(signals); i++) {
        sigaction(signals[i], NULL, &usual_actions[i]);
        if (usual_actions[i].sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER}, NULL);
    }
    atexit(gf_screen_leave);
    set_terminal(true);
}

void gf_screen_leave(void)
{
    if (!is_entered)
        return;
    is_entered = false;
    fflush(stdout);
    set_terminal(false);
    for (size_t i = 0; i < GF_COUNT(signals); i++)
        sigaction(signals[i], &usual_actions[i], NULL);
}

int gf_screen_rows(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_row ? size.ws_row : USUAL_ROWS;
}

/* The last row gets no newline, which would scroll. */
void gf_screen_show(const char *text)
{
    fputs("\033[H", stdout);
    for (int rows = gf_screen_rows(); *text && rows-- > 0;) {
        size_t length = strcspn(text, "\n");
        printf("\033[K%.*s%s", (int)length, text, rows ? "\n" : "");
        text += length + (text[length] == '\n');
        if (!*text && rows)
            fputs("\033[J", stdout);
    }
    fflush(stdout);
}
