#include "counters/capture/blocks.h"

#include "counters/gl/target.h"

bool gf_blocks_before_call(struct gf_frames *frames, const struct gf_call *call)
{
    const struct gf_device *device = frames->device;
    struct gf_programs programs = {0};
    if (device->host->gl_forbidden) {
        gf_what_if_note_write(frames->what_if, NULL);
        return false;
    }
    if (!gf_call_is_op(call))
        gf_programs_in_use(device, call->kind == GF_CALL_DISPATCH, &programs);
    uint64_t setting =
        gf_draw_setting(device->host, programs.whole.hash, gf_target_framebuffer(device->gl));
    uint32_t id = gf_draw_id(gf_draw_keys_next(&frames->detail.keys, call, setting));
    return gf_what_if_before_call(frames->what_if, call, &programs, id);
}

/* A read-back or a query's result may go to a buffer. */
void gf_blocks_note(struct gf_frames *frames, const struct gf_occurrence *occurrence)
{
    const struct gf_gl *gl = frames->device->gl;
    enum gf_event_kind kind = occurrence->kind;
    if (kind == GF_EVENT_QUERY && gl->has[GF_GL_QUERY_BUFFER])
        gf_what_if_note_write(frames->what_if,
                              &(struct gf_occurrence){kind, .write = {GL_BUFFER, GL_QUERY_BUFFER}});
    else if (kind == GF_EVENT_READBACK ? gl->has[GF_GL_PIXEL_BUFFERS] && occurrence->write.kind
                                       : kind >= GF_EVENT_UPLOAD && kind <= GF_EVENT_MIPMAPS)
        gf_what_if_note_write(frames->what_if, occurrence);
}

int64_t gf_blocks_before_end(struct gf_frames *frames, int64_t away_ns)
{
    if (frames->what_if)
        gf_what_if_tidy(frames->what_if, false);
    if (!gf_what_if_is_in_block(frames->what_if) || !gf_what_if_must_drain(frames->what_if))
        return 0;
    /* Some limiters sleep before the swap, where a frame's `idle_ns` does not look. */
    struct gf_reading now = gf_frame_reading(frames, gf_now_ns(), true);
    int64_t asleep_ns =
        gf_reading_idle_ns(&frames->current.start, &now) - GF_MAX(frames->current.idle_ns, 0);
    gf_what_if_drain(frames->what_if, GF_CLAMP(asleep_ns, 0, away_ns));
    return gf_now_ns() - now.now_ns;
}
