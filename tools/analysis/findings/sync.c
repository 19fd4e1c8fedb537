/* The CPU waits for the GPU in mid-frame. */
#include "tools/analysis/findings/evidence.h"

/* A call that waited for less than this has only fetched what was ready. */
#define LEAST_WAIT_NS (15.0 * GF_NS_PER_US)

/* What a stop and a start cost, where the log has not measured that. */
#define RESTART_NS (30.0 * GF_NS_PER_US)

static const char *const fixes[] = {
    [GF_EVENT_WAIT] =
        "Leave the wait out, or wait for a fence of an earlier frame (glClientWaitSync).",
    [GF_EVENT_READBACK] = "Read into a GL_PIXEL_PACK_BUFFER, and map that a frame or two later.",
    [GF_EVENT_QUERY] = "Ask glGetQueryObjectuiv for GL_QUERY_RESULT_AVAILABLE once, and use an "
                       "earlier frame's result "
                       "until it is true.",
    [GF_EVENT_UPLOAD] =
        "Upload before the frame's first draw with it, to one of two or three objects "
        "in turn; or orphan a buffer first (glBufferData with NULL).",
    [GF_EVENT_MAP] =
        "Use glMapBufferRange with GL_MAP_INVALIDATE_BUFFER_BIT, or two or three buffers in turn, "
        "and read each a frame or two later.",
};

/* A wait between frames is pacing, and a read-back may be what ends them. */
static bool interrupts_frame(const struct gf_section *section, const struct gf_habit *habit)
{
    enum gf_event_kind kind = habit->latest.kind;
    bool is_mid_frame = 2 * habit->mid_frames > habit->frames;
    if (kind == GF_EVENT_READBACK)
        return is_mid_frame || section->frames.end == GF_END_SWAP;
    if (kind == GF_EVENT_QUERY)
        return habit->latest.index > 0;
    return kind == GF_EVENT_WAIT ? is_mid_frame : kind == GF_EVENT_UPLOAD || kind == GF_EVENT_MAP;
}

/* Without the waits the two run side by side, and the GPU no longer stops and starts for each. */
static double gain_ns(const struct gf_section *section, double wait_ns, double waits)
{
    double frame_ns = section->frames.median_ns;
    double gpu_ns = section->gpu_ns - waits * fmax(section->floor_ns, RESTART_NS);
    return frame_ns - fmax(frame_ns - wait_ns, gpu_ns);
}

static void examine(const struct gf_inquiry *inquiry, const struct gf_habit *habit)
{
    const struct gf_section *section = inquiry->section;
    double frames = (double)section->habits.watched_undisturbed;
    double wait_ns = gf_series_mean(&habit->wait_ns) * (double)habit->wait_ns.count / frames;
    double calls = habit->wait_calls / frames;

    if (habit->wait_ns.count < GF_LEAST_SIGHTINGS || !interrupts_frame(section, habit) ||
        wait_ns < LEAST_WAIT_NS)
        return;
    double waits = fmin(calls, wait_ns / LEAST_WAIT_NS);
    struct gf_finding finding = {
        .site = habit->latest.site,
        .cost_ns = fmax(gain_ns(section, wait_ns, waits), 1),
        .is_estimate = true,
        .per_frame = calls,
        .evidence = gf_phrase("%s makes the CPU wait %s a frame for the GPU.",
                              gf_habit_words(habit, calls).text, gf_text_ns(wait_ns).text),
        .fix = gf_phrase("%s", fixes[habit->latest.kind]),
    };
    gf_findings_add(inquiry, finding);
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_for_each_habit(inquiry, examine);
}

const struct gf_finding_rule gf_sync_rule = {"sync", find};
