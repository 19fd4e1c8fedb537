#include "counters/backends/hardware/meter.h"

/* Takes a reading as the new base. Adds the change to `sums`, if that is given and known. */
static bool advance(struct gf_meter *meter, int64_t *sums)
{
    struct gf_meter_reading now;
    bool had_base = meter->has_base;
    meter->has_base = meter->read(meter->data, &now);
    if (!meter->has_base)
        return false;

    bool is_known = had_base && now.epoch == meter->base.epoch;
    for (size_t i = 0; i < meter->count; i++) {
        if (sums && is_known)
            sums[i] += now.totals[i] - meter->base.totals[i];
        meter->base.totals[i] = now.totals[i];
    }
    meter->base.epoch = now.epoch;
    return is_known;
}

void gf_meter_begin(struct gf_meter *meter, const struct gf_span *span)
{
    bool is_detail = span->kind != GF_SPAN_FRAME;
    if (!meter->has_base || span->frame > meter->last_frame + 1) {
        memset(meter->carried, 0, sizeof(meter->carried));
        meter->frames_taken = 0;
        advance(meter, NULL);
    } else if (is_detail && !meter->last_was_detail) {
        advance(meter, meter->carried);
    } else if (meter->measures_detail ? is_detail : meter->last_was_detail && !is_detail) {
        advance(meter, NULL);
    }
    meter->last_frame = span->frame;
    meter->last_was_detail = is_detail;
}

bool gf_meter_take(struct gf_meter *meter, const struct gf_span *span, int64_t *counts)
{
    size_t bytes = meter->count * sizeof(*counts);
    memset(counts, 0, bytes);
    if (span->kind == GF_SPAN_FRAME) {
        memcpy(counts, meter->carried, bytes);
        memset(meter->carried, 0, bytes);
        meter->frames_taken++;
    }
    return advance(meter, counts);
}
