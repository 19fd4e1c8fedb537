#include "counters/backends/hardware/claim.h"

#include <stdatomic.h>

#include "preload/message.h"

static atomic_bool is_claimed;

void gf_claim_counters_for_host(void)
{
    is_claimed = true;
}

bool gf_host_has_claimed_counters(void)
{
    return is_claimed;
}

void gf_claim_announce(const char *backend)
{
    static atomic_flag is_announced = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_announced))
        gf_notice("%s: no more counters, as the program uses them itself", backend);
}
