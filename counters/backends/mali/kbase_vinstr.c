/* kbase's older counter interface: a ring of dumps, laid out as the hardware writes them. */
#include "counters/backends/mali/kbase_device.h"

/* Each sample is put back before the next is asked for. */
#define RING_SAMPLES 2

struct setup {
    uint32_t samples;
    uint32_t enable_masks[GF_MALI_BLOCK_COUNT];
};

struct sample_place {
    uint64_t end_ns;
    uint32_t event;
    uint32_t index;
};

#define READER_IOCTL 0xBE
#define SETUP _IOW(GF_KBASE_IOCTL, 8, struct setup)
#define GET_LAYOUT_VERSION _IOR(READER_IOCTL, 0x00, uint32_t)
#define GET_SAMPLE_BYTES _IOR(READER_IOCTL, 0x01, uint32_t)
#define DUMP _IOW(READER_IOCTL, 0x10, uint32_t)
#define GET_SAMPLE _IOR(READER_IOCTL, 0x20, struct sample_place)
#define PUT_SAMPLE _IOW(READER_IOCTL, 0x21, struct sample_place)

static int start(struct gf_mali_link *link)
{
    struct setup setup = {RING_SAMPLES, {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    uint32_t layout_version = 0;
    uint32_t sample_bytes = 0;
    int error = gf_kbase_open(&link->node, &(struct gf_kbase_version){0});
    if (!error)
        error = gf_kbase_open_reader(link, SETUP, &setup);
    if (!error)
        error = gf_kbase_call(&link->reader, GET_LAYOUT_VERSION, &layout_version);
    if (!error)
        error = gf_kbase_call(&link->reader, GET_SAMPLE_BYTES, &sample_bytes);
    if (error)
        return error;
    if (layout_version != link->mali.model->dump_version || sample_bytes < link->mali.dump_bytes)
        return EPROTO;
    link->step_bytes = sample_bytes;
    return gf_mali_link_map(link, RING_SAMPLES * link->step_bytes);
}

static int sample_once(struct gf_mali_link *link, struct gf_mali_counts *sums, uint64_t *end_ns)
{
    struct sample_place place = {0};
    int error = gf_kbase_call(&link->reader, DUMP, NULL);
    if (!error)
        error = gf_kbase_call(&link->reader, GET_SAMPLE, &place);
    if (error)
        return error;
    if (place.index >= RING_SAMPLES)
        return EPROTO;
    gf_mali_add_dump(&link->mali, (const void *)(link->samples + place.index * link->step_bytes),
                     sums);
    *end_ns = place.end_ns;
    return gf_kbase_call(&link->reader, PUT_SAMPLE, &place);
}

static int sample(struct gf_mali_link *link, struct gf_mali_counts *sums)
{
    return gf_kbase_catch_up(link, sums, sample_once);
}

const struct gf_mali_interface gf_kbase_vinstr = {GF_BACKEND_kbase, start, sample};
