/*
 * Whether the host uses a GL counter extension itself. A process's contexts share the hardware, so
 * its use in any of them holds for all.
 */
#pragma once

#include <stdbool.h>

void gf_claim_counters_for_host(void);
bool gf_host_has_claimed_counters(void);

/* Tells the user, once, that a backend has let go. */
void gf_claim_announce(const char *backend);
