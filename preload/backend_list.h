/* The one list of backends. Settings, the library and the command all make their tables from it. */
#pragma once

#include <stdbool.h>

enum gf_backend_trait {
    GF_BACKEND_ESSENTIAL = 1 << 0, /* any GPU could have it, so a report says why it is off */
    GF_BACKEND_REPEATS = 1 << 1,   /* its stalls come from trials, not from counters */
    GF_BACKEND_PORTABLE = 1 << 2,  /* it counts GL's work, and not the hardware's */
    GF_BACKEND_MALI = 1 << 3,      /* its counters are those of the Mali tables */
    GF_BACKEND_AMOUNTS = 1 << 4,   /* its levels hold until the next reading; others' are rates */
};

/* NAME is defined as gf_NAME_backend. Where two give the same figure, the earlier one's stands. */
#define GF_BACKENDS(X)                                                                             \
    X(timer, GF_BACKEND_ESSENTIAL)                                                                 \
    X(pipeline, GF_BACKEND_PORTABLE)                                                               \
    X(experiment, GF_BACKEND_ESSENTIAL | GF_BACKEND_REPEATS)                                       \
    X(panfrost, GF_BACKEND_MALI)                                                                   \
    X(kbase, GF_BACKEND_MALI)                                                                      \
    X(perfmon, 0)                                                                                  \
    X(intel, 0)                                                                                    \
    X(fdinfo, GF_BACKEND_AMOUNTS)

enum gf_backend_id {
#define GF_BACKEND_ID(name, traits) GF_BACKEND_##name,
    GF_BACKENDS(GF_BACKEND_ID) GF_BACKEND_COUNT
#undef GF_BACKEND_ID
};

/* Indexed by enum gf_backend_id, and ended by NULL. */
extern const char *const gf_backend_names[];

/* False for NULL, and for a backend from a later version. */
bool gf_backend_is(const char *name, enum gf_backend_trait trait);
