/*
 * kbase's newer counter interface, kinstr_prfcnt: a ring of samples, each a list of items that
 * point to blocks of 64-bit values. Its first versions misnumber the blocks and lose the sample of
 * a stop, so this reads no block's index and never stops.
 */
#include "counters/backends/mali/kbase_device.h"

enum {
    ITEM_END = 0,
    ITEM_OFFERED_BLOCK = 0, /* that list is read by its count */
    ITEM_MANUAL_MODE = 0x1000,
    ITEM_ENABLE = 0x1001,
    ITEM_SAMPLE = 0x2000,
    ITEM_BLOCK = 0x2002,
};

/* The block types below GF_MALI_BLOCK_COUNT are those of enum gf_mali_block. */
struct item {
    uint16_t type;
    uint16_t version;
    uint32_t pad;
    union {
        struct {
            uint8_t block_type, set;
            uint16_t pad, instances, words;
        } offered;
        struct {
            uint8_t block_type, set, pad[6];
            uint64_t mask[2];
        } enable;
        struct {
            uint8_t block_type, index, set, pad;
            uint32_t state, values_offset;
        } block;
    };
};

struct sample_item {
    uint16_t type;
    uint16_t version;
    uint32_t pad;
    uint64_t start_ns, end_ns, sequence, user_data;
    uint32_t flags;
};

struct enumeration {
    uint32_t item_bytes, count;
    uint64_t items;
};

union setup {
    struct {
        uint32_t count, item_bytes;
        uint64_t items;
    } in;
    struct {
        uint32_t item_bytes, ring_bytes;
    } out;
};

struct command {
    uint16_t code, pad[3];
    uint64_t user_data;
};

struct sample_place {
    uint64_t sequence, offset;
};

#define READER_IOCTL 0xBF
#define ENUMERATE _IOWR(GF_KBASE_IOCTL, 56, struct enumeration)
#define SETUP _IOWR(GF_KBASE_IOCTL, 57, union setup)
#define COMMAND _IOW(READER_IOCTL, 0x00, struct command)
#define GET_SAMPLE _IOR(READER_IOCTL, 0x01, struct sample_place)
#define PUT_SAMPLE _IOW(READER_IOCTL, 0x10, struct sample_place)
#define COMMAND_START 1
#define COMMAND_SAMPLE 3
#define SAMPLE_FAILED (1U << 30)
#define EVERY_BLOCK_TYPE ((1U << GF_MALI_BLOCK_COUNT) - 1)

static bool is_step_for(size_t step_bytes, size_t item_bytes)
{
    return step_bytes >= item_bytes && step_bytes % sizeof(uint64_t) == 0;
}

/* A kernel is built for one set of counters, and the tables describe the first. */
static int check_offer(const struct gf_mali *mali, const unsigned char *items,
                       struct enumeration list)
{
    unsigned offered = 0;
    for (size_t i = 0; i + 1 < list.count; i++) {
        const struct item *item = (const void *)(items + i * list.item_bytes);
        if (item->type != ITEM_OFFERED_BLOCK || item->offered.block_type >= GF_MALI_BLOCK_COUNT)
            continue;
        if (item->offered.set != 0)
            return ENODATA;
        if (item->offered.words >= mali->model->block_words)
            offered |= 1U << item->offered.block_type;
    }
    return offered == EVERY_BLOCK_TYPE ? 0 : EPROTO;
}

static int enumerate(const struct gf_mali_link *link)
{
    struct enumeration list = {0};
    int error = gf_kbase_call(&link->node, ENUMERATE, &list);
    if (error || !list.count || !is_step_for(list.item_bytes, sizeof(struct item)))
        return error ? error : EPROTO;
    unsigned char *items = calloc(list.count, list.item_bytes);
    if (!items)
        return ENOMEM;
    error = gf_kbase_call(&link->node, ENUMERATE,
                          &(struct enumeration){list.item_bytes, list.count, (uintptr_t)items});
    if (!error)
        error = check_offer(&link->mali, items, list);
    free(items);
    return error;
}

static int open_ring(struct gf_mali_link *link)
{
    struct item requests[1 + GF_MALI_BLOCK_COUNT + 1];
    memset(requests, 0, sizeof(requests));
    requests[0].type = ITEM_MANUAL_MODE;
    for (enum gf_mali_block block = 0; block < GF_MALI_BLOCK_COUNT; block++) {
        struct item *request = &requests[1 + block];
        request->type = ITEM_ENABLE;
        request->enable.block_type = block;
        memset(request->enable.mask, 0xff, link->mali.model->block_words / 8);
    }
    union setup setup = {.in = {GF_COUNT(requests), sizeof(*requests), (uintptr_t)requests}};
    int error = gf_kbase_open_reader(link, SETUP, &setup);
    if (error)
        return error;
    link->step_bytes = setup.out.item_bytes;
    if (!is_step_for(link->step_bytes, sizeof(struct sample_item)))
        return EPROTO;
    return gf_mali_link_map(link, setup.out.ring_bytes);
}

static int start(struct gf_mali_link *link)
{
    int error = gf_kbase_open(&link->node, &(struct gf_kbase_version){0});
    if (!error)
        error = enumerate(link);
    if (!error)
        error = open_ring(link);
    return error ? error : gf_kbase_call(&link->reader, COMMAND, &(struct command){COMMAND_START});
}

/* NULL unless all of it is in the ring. */
static const void *in_ring(const struct gf_mali_link *link, uint64_t offset, size_t bytes)
{
    bool fits = offset <= link->mapped_bytes && bytes <= link->mapped_bytes - offset;
    return fits && offset % sizeof(uint64_t) == 0 ? link->samples + offset : NULL;
}

static int add_items(const struct gf_mali_link *link, uint64_t offset, struct gf_mali_counts *sums,
                     uint64_t *end_ns)
{
    size_t block_bytes = link->mali.model->block_words * sizeof(uint64_t);
    unsigned added = 0;
    for (const struct item *item;
         (item = in_ring(link, offset, link->step_bytes)) && item->type != ITEM_END;
         offset += link->step_bytes) {
        if (item->type == ITEM_SAMPLE) {
            const struct sample_item *sample = (const void *)item;
            if (sample->flags & SAMPLE_FAILED)
                return EIO;
            *end_ns = sample->end_ns;
        } else if (item->type == ITEM_BLOCK && item->block.block_type < GF_MALI_BLOCK_COUNT) {
            const void *values = in_ring(link, item->block.values_offset, block_bytes);
            if (!values)
                return EPROTO;
            gf_mali_add_block(&link->mali, item->block.block_type, values, sizeof(uint64_t), sums);
            added |= 1U << item->block.block_type;
        }
    }
    return added == EVERY_BLOCK_TYPE ? 0 : EPROTO;
}

static int sample_once(struct gf_mali_link *link, struct gf_mali_counts *sums, uint64_t *end_ns)
{
    struct sample_place place = {0};
    int error = gf_kbase_call(&link->reader, COMMAND, &(struct command){COMMAND_SAMPLE});
    if (!error)
        error = gf_kbase_call(&link->reader, GET_SAMPLE, &place);
    if (!error)
        error = add_items(link, place.offset, sums, end_ns);
    return error ? error : gf_kbase_call(&link->reader, PUT_SAMPLE, &place);
}

static int sample(struct gf_mali_link *link, struct gf_mali_counts *sums)
{
    return gf_kbase_catch_up(link, sums, sample_once);
}

const struct gf_mali_interface gf_kbase_prfcnt = {GF_BACKEND_kbase, start, sample};
