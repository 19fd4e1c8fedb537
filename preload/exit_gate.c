#include "preload/exit_gate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* Longer than any compile, and yet a hung GPU does not stop the process from ending. */
#define PATIENCE_S 20

static pthread_mutex_t gate;
static atomic_bool is_closed;

/* Of this kind, so that a thread that exits from a signal handler does not wait for itself. */
static void make_empty(void)
{
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&gate, &kind);
    pthread_mutexattr_destroy(&kind);
}

static void set_up(void)
{
    make_empty();
    pthread_atfork(NULL, NULL, make_empty);
}

/* Another library's constructor may draw, or exit, before this one's have run. */
__attribute__((constructor)) static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
}

bool gf_exit_gate_enter(void)
{
    prepare();
    if (pthread_mutex_trylock(&gate) != 0)
        return false;
    bool is_open = !is_closed;
    if (!is_open)
        gf_exit_gate_leave();
    return is_open;
}

void gf_exit_gate_leave(void)
{
    pthread_mutex_unlock(&gate);
}

void gf_exit_gate_close(void)
{
    prepare();
    is_closed = true;
    if (pthread_mutex_timedlock(&gate, &(struct timespec){.tv_sec = time(NULL) + PATIENCE_S}) == 0)
        gf_exit_gate_leave();
}
