#include <stdarg.h>

#include "counters/backends/backend.h"
#include "util/intern.h"

int gf_setup_add_counter(struct gf_setup *setup, struct gf_counter_info counter)
{
    counter.name = gf_intern(counter.name);
    counter.backend = setup->backend;
    if (!counter.name || setup->counter_count == GF_MAX_COUNTERS)
        return -1;
    setup->counters[setup->counter_count] = counter;
    return (int)setup->counter_count++;
}

void gf_setup_caveat(struct gf_setup *setup, const char *caveat, ...)
{
    size_t length = strlen(setup->reason);
    if (length)
        snprintf(setup->reason + length, sizeof(setup->reason) - length, "; ");
    length = strlen(setup->reason);

    va_list arguments;
    va_start(arguments, caveat);
    vsnprintf(setup->reason + length, sizeof(setup->reason) - length, caveat, arguments);
    va_end(arguments);
}

bool gf_setup_refuse(struct gf_setup *setup, const char *fix, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(setup->reason, sizeof(setup->reason), reason, arguments);
    va_end(arguments);
    snprintf(setup->fix, sizeof(setup->fix), "%s", fix ? fix : "");
    return false;
}
