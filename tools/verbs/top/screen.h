/* The terminal's other screen, which is left again however the command ends or is suspended. */
#pragma once

#include <stdbool.h>

/* Standard output must be a terminal. With `takes_keys`, they come at once and are not echoed. */
void gf_screen_enter(bool takes_keys);
/* Does nothing unless it has been entered. */
void gf_screen_leave(void);

int gf_screen_rows(void);

/* Puts these lines in place of the last. What does not fit is cut off. */
void gf_screen_show(const char *text);
