#include "preload/exit_gate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* Longer than any compile, and yet a hung GPU does not stop the process from ending. */
#define PATIENCE_S 20

/* Of this kind, so that a thread that exits from a signal handler does not wait for itself. */
static pthread_mutex_t gate = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static atomic_bool is_closed;

bool gf_exit_gate_enter(void)
{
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
    is_closed = true;
    if (pthread_mutex_timedlock(&gate, &(struct timespec){.tv_sec = time(NULL) + PATIENCE_S}) == 0)
        gf_exit_gate_leave();
}

static void empty_in_child(void)
{
    gate = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void at_load(void)
{
    pthread_atfork(NULL, NULL, empty_in_child);
}
