#include "counters/capture/gaps.h"

#include "counters/capture/sites.h"

/* No shorter gap makes a frame slow. */
#define LEAST_GAP_NS (4 * GF_NS_PER_MS)
#define MEMORY_FRAMES 8

/* The stack of the call before is gone, and unwinding at every call would cost too much. */
void gf_gaps_enter(struct gf_gaps *gaps, int64_t now_ns, const void *caller)
{
    int64_t gap_ns = gaps->caller ? now_ns - gaps->seen_at_ns : 0;
    if (gap_ns > gaps->longest_ns &&
        gap_ns > gaps->usual_ns + GF_MAX(gaps->usual_ns / 2, LEAST_GAP_NS))
        gaps->unusual = (struct gf_gap){gap_ns, gf_site_of_caller(gaps->caller), gf_site_capture()};
    gaps->longest_ns = GF_MAX(gaps->longest_ns, gap_ns);
    gaps->seen_at_ns = now_ns;
    gaps->caller = caller;
}

/* One stutter must not hide the next, so it counts for little. */
void gf_gaps_end_frame(struct gf_gaps *gaps)
{
    int64_t counted_ns = GF_MIN(gaps->longest_ns, 2 * gaps->usual_ns + LEAST_GAP_NS);
    gaps->usual_ns += (counted_ns - gaps->usual_ns) / MEMORY_FRAMES;
    gaps->longest_ns = 0;
    gaps->unusual = (struct gf_gap){0};
}
