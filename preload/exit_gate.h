/*
 * Keeps the library's own drawing out of the process's exit. A driver's destructors pull its
 * compiler from under any thread that still uses it, and a trial may compile where the host never
 * would. One thread passes the gate at a time, so trials neither disturb each other nor add up.
 */
#pragma once

#include <stdbool.h>

/* False if another thread is inside, or the process is exiting. */
bool gf_exit_gate_enter(void);
void gf_exit_gate_leave(void);

/* Lets no one in from now on, and waits for whoever is inside. */
void gf_exit_gate_close(void);
