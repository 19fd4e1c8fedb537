/*
 * Shows the GL state that a call changed. State is compared within one run, not between runs,
 * because the names that glGen* returns may differ under the library.
 */
#pragma once

/* Finds every enum that the current context answers to. Leaves no error behind. */
void snapshot_discover(void);
void snapshot_take(void);
void snapshot_show_changes(const char *call);

#define WATCH(call) (snapshot_take(), (call), snapshot_show_changes(#call))
