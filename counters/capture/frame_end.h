/* Decides which of a context's calls end its frames. */
#pragma once

#include "preload/settings.h"

struct gf_frame_ends {
    enum gf_frame_end strongest; /* the kind in use */
    int64_t count;               /* of frames that it has ended */
};

/* Whether a finish, read-back, fence or flush would end a frame that has been open for so long. */
bool gf_frame_ends_accept(struct gf_frame_ends *ends, enum gf_frame_end kind, int64_t open_ns);

/* Whether such an end holds only if more drawing, or the exit, comes before any swap. */
bool gf_frame_ends_are_tentative(void);

bool gf_frame_ends_accept_swap(struct gf_frame_ends *ends);

/* Whether the host is known to mark its frames. */
bool gf_frame_ends_are_settled(const struct gf_frame_ends *ends);

/* Whether to cut a frame of a host that seems to mark none. */
bool gf_frame_ends_time_out(const struct gf_frame_ends *ends, int64_t open_ns, int64_t calls);
