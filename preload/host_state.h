/* Brackets system calls on a host's thread: errno is kept, and none is a cancellation point. */
#pragma once

#include <errno.h>
#include <pthread.h>

struct gf_host_state {
    int error;
    int cancel_state;
};

static inline struct gf_host_state gf_host_state_save(void)
{
    struct gf_host_state state = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
    return state;
}

static inline void gf_host_state_restore(struct gf_host_state state)
{
    pthread_setcancelstate(state.cancel_state, NULL);
    errno = state.error;
}
