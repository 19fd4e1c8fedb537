#include "counters/capture/frame_end.h"

#include "util/util.h"

/* A kind that was used only this often, and then not for so long, was part of starting up. */
#define SETTLED_AFTER_FRAMES 3
#define ABANDONED_AFTER_NS GF_NS_PER_S

#define TIMEOUT_NS (2 * GF_NS_PER_S)
/* Fewer calls than this are a program that is loading, not one that runs without frames. */
#define TIMEOUT_CALLS 64

bool gf_frame_ends_accept(struct gf_frame_ends *ends, enum gf_frame_end kind, int64_t open_ns)
{
    bool abandoned = !gf_frame_ends_are_settled(ends) && open_ns > ABANDONED_AFTER_NS;
    if (gf_frame_ends_are_tentative() ? kind < ends->strongest && !abandoned
                                      : kind != gf_settings()->frame_end)
        return false;
    *ends = (struct gf_frame_ends){kind, kind == ends->strongest ? ends->count + 1 : 1};
    return true;
}

bool gf_frame_ends_are_tentative(void)
{
    return gf_settings()->frame_end == GF_END_AUTO;
}

bool gf_frame_ends_accept_swap(struct gf_frame_ends *ends)
{
    if (!gf_frame_ends_are_tentative() && gf_settings()->frame_end != GF_END_SWAP)
        return false;
    ends->strongest = GF_END_SWAP;
    return true;
}

bool gf_frame_ends_are_settled(const struct gf_frame_ends *ends)
{
    return ends->strongest == GF_END_SWAP || ends->count >= SETTLED_AFTER_FRAMES;
}

bool gf_frame_ends_time_out(const struct gf_frame_ends *ends, int64_t open_ns, int64_t calls)
{
    return !gf_frame_ends_are_settled(ends) && open_ns > TIMEOUT_NS && calls >= TIMEOUT_CALLS;
}
