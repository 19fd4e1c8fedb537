/*
 * kbase's two counter interfaces. A reader is a memory file, which holds its ring.
 *
 * `blocks` is how many a dump has and their words. A `block` is the type and place of one that is
 * in use. `word`, `background` and `fault` are as for Panfrost. With `other_client`, someone else
 * samples just before each piece of work finishes. `counter_set` is the one the kernel was built
 * for, and `spare_bytes` lengthen each item, as a later kernel may.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tests/hardware/fake/kbase.h"

#define VINSTR_GET_HWVER 0x8004BE00
#define VINSTR_GET_BUFFER_SIZE 0x8004BE01
#define VINSTR_DUMP 0x4004BE10
#define VINSTR_GET_BUFFER 0x8010BE20
#define VINSTR_PUT_BUFFER 0x4010BE21
#define PRFCNT_CMD 0x4010BF00
#define PRFCNT_GET_SAMPLE 0x8010BF01
#define PRFCNT_PUT_SAMPLE 0x4010BF10

#define MAX_READERS 32
#define MAX_SLOTS 32
#define BLOCK_TYPES 4
#define FIRMWARE_BLOCK 4
#define VINSTR_WORDS 64
#define POWER_DOWN_NS 3000000

static struct reader {
    ino_t inode;
    bool is_vinstr, is_counting, was_cut_short;
    uint64_t masks[BLOCK_TYPES + 1][2]; /* a bit for each word */
    size_t slots, slot_bytes;
    uint64_t written, fetched, returned;
    uint64_t end_ns[MAX_SLOTS];
    struct fake_work counted;
} readers[MAX_READERS];
static size_t reader_count;
static uint64_t dumps;
static bool has_enumerated;

static size_t block_count(void)
{
    return fake_number("blocks");
}

static size_t block_words(void)
{
    return fake_field(fake_next("blocks", NULL), 1);
}

static size_t item_bytes(size_t least)
{
    return least + fake_number("spare_bytes");
}

/* The sample, its clocks, the blocks and the end. */
static size_t metadata_bytes(void)
{
    return (block_count() + 3) * item_bytes(48);
}

static int add_reader(struct reader reader)
{
    int fd = memfd_create("reader", MFD_CLOEXEC);
    struct stat file;
    if (reader_count == MAX_READERS || fstat(fd, &file) != 0 ||
        ftruncate(fd, (off_t)(reader.slots * reader.slot_bytes)) != 0)
        abort();
    fake_event(reader.is_vinstr ? "vinstr" : "prfcnt");
    reader.inode = file.st_ino;
    reader.counted = fake_finished();
    readers[reader_count++] = reader;
    return fd;
}

int fake_vinstr_setup(const unsigned char *request)
{
    static const int type_of_mask[] = {0, 3, 1, 2};
    struct reader reader = {.is_vinstr = true, .is_counting = true, .slots = fake_get(request, 4)};
    if (__builtin_popcountll(reader.slots) != 1 || reader.slots > MAX_SLOTS)
        return -EINVAL;
    for (size_t i = 0; i < BLOCK_TYPES; i++) {
        for (int word = 0; word < VINSTR_WORDS; word++)
            reader.masks[type_of_mask[i]][0] |= (fake_get(request + 4 + 4 * i, 4) >> word / 4 & 1)
                                                << word;
    }
    reader.slot_bytes = block_count() * VINSTR_WORDS * sizeof(uint32_t);
    return add_reader(reader);
}

/* Two requests, the clocks, the block types and the end, whose type is that of a block. */
int fake_prfcnt_enumerate(unsigned char *request)
{
    const size_t types = BLOCK_TYPES + fake_kbase_is_csf(), count = 3 + types + 1;
    unsigned char *items = fake_pointer(request + 8);
    has_enumerated = true;
    if (!items) {
        fake_put(request, 4, item_bytes(32));
        fake_put(request + 4, 4, count);
        return 0;
    }
    if (!fake_get(request, 4) || fake_get(request + 4, 4) != count)
        return -EINVAL;
    memset(items, 0, count * item_bytes(32));
    for (size_t i = 0; i < 3 + types; i++) {
        unsigned char *item = items + i * item_bytes(32);
        fake_put(item, 2, i < 2 ? 1 : i == 2 ? 2 : 0);
        fake_put(item + 8, 1, i < 3 ? i : i - 3);
        fake_put(item + 9, 1, i < 3 ? 0 : fake_number("counter_set"));
        fake_put(item + 12, 2, 1);
        fake_put(item + 14, 2, i < 3 ? 0 : block_words());
    }
    return 0;
}

int fake_prfcnt_setup(unsigned char *request)
{
    size_t count = fake_get(request, 4), step = fake_get(request + 4, 4);
    const unsigned char *items = fake_pointer(request + 8);
    if (!has_enumerated || count < 3 || step < 32 || fake_get(items + (count - 1) * step, 4))
        return -EINVAL;
    struct reader reader = {.slots = MAX_SLOTS};
    bool is_manual = false;
    for (const unsigned char *item = items; item < items + (count - 1) * step; item += step) {
        if (fake_get(item, 4) == 0x1000)
            is_manual = item[8] == 0;
        else if (fake_get(item, 4) == 0x1001 && item[8] < BLOCK_TYPES &&
                 item[9] == fake_number("counter_set"))
            memcpy(reader.masks[item[8]], item + 16, sizeof(reader.masks[0]));
        else
            return -EINVAL;
    }
    if (!is_manual)
        return -EINVAL;
    reader.slot_bytes = metadata_bytes() + (block_count() * block_words() + 2) * sizeof(uint64_t);
    fake_put(request, 4, item_bytes(48));
    fake_put(request + 4, 4, reader.slots * reader.slot_bytes);
    return add_reader(reader);
}

/* A block that is not in use has whatever was put there. */
static bool is_enabled(const struct reader *reader, size_t place, size_t word)
{
    FAKE_FOR_EACH(fact, "block")
    {
        if (fake_field(fact, 1) == place)
            return reader->masks[fake_field(fact, 0)][word / 64] >> word % 64 & 1;
    }
    return true;
}

static void write_values(const struct reader *reader, unsigned char *values, struct fake_work to)
{
    to.of[FAKE_HEAVY_DRAW] += fake_number("background");
    FAKE_FOR_EACH(fact, "word")
    {
        size_t place = fake_field(fact, 0) / block_words();
        size_t word = fake_field(fact, 0) % block_words();
        uint64_t count = fake_weigh(fact, 1, reader->counted, to);
        if (!is_enabled(reader, place, word))
            continue;
        if (!reader->is_vinstr)
            fake_put(values + fake_field(fact, 0) * 8, 8, count);
        else if (word < VINSTR_WORDS)
            fake_put(values + (place * VINSTR_WORDS + word) * 4, 4,
                     count < UINT32_MAX ? count : UINT32_MAX);
    }
}

/* Early versions number the blocks by their places, holes included. */
static void write_metadata(const struct reader *reader, unsigned char *item, bool has_failed)
{
    size_t slot = reader->written % reader->slots, indices[BLOCK_TYPES + 1] = {0};
    fake_put(item, 2, 0x2000);
    fake_put(item + 16, 8, reader->end_ns[slot]);
    fake_put(item + 24, 8, reader->written);
    fake_put(item + 40, 4, has_failed ? 1U << 30 : 0);
    item += item_bytes(48);
    fake_put(item, 2, 0x2001);
    fake_put(item + 8, 4, 2);
    FAKE_FOR_EACH(fact, "block")
    {
        size_t type = fake_field(fact, 0), place = fake_field(fact, 1);
        if (!reader->masks[type][0] && type != FIRMWARE_BLOCK)
            continue;
        item += item_bytes(48);
        fake_put(item, 2, 0x2002);
        item[8] = type;
        item[9] = fake_kbase_is_from(37, 17) ? indices[type]++ : place;
        fake_put(item + 16, 4,
                 slot * reader->slot_bytes + metadata_bytes() + place * block_words() * 8);
    }
}

static int fault(void)
{
    FAKE_FOR_EACH(fact, "fault")
    {
        if (dumps >= fake_field(fact, 0) && dumps <= fake_field(fact, 1))
            return (int)fake_field(fact, 2);
    }
    return 0;
}

/* Returns the work that the sample reaches, and sets when it ends. */
static struct fake_work reach(struct reader *reader)
{
    struct fake_work to = fake_finished();
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    reader->was_cut_short = fake_number("other_client") && !reader->was_cut_short &&
                            memcmp(&to, &reader->counted, sizeof(to)) != 0;
    /* The other client's sample has none of the work, so it is no later than this one's last. */
    reader->end_ns[reader->written % reader->slots] =
        reader->was_cut_short
            ? reader->end_ns[(reader->written + reader->slots - 1) % reader->slots]
            : now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
    return reader->was_cut_short ? reader->counted : to;
}

/* kinstr_prfcnt reports a failed dump only by a flag, on a sample of rubbish. */
static int dump(int fd, struct reader *reader)
{
    if (!reader->is_counting)
        return -EINVAL;
    if (reader->written - reader->returned == reader->slots - !reader->is_vinstr)
        return -EBUSY;
    fake_event("dump");
    if (fake_kbase_is_csf() && fake_idle_ns() < POWER_DOWN_NS)
        fake_event("dump in power-down");
    dumps++;
    if (fault() && reader->is_vinstr)
        return -fault();

    struct fake_work to = reach(reader), shown = to;
    shown.of[FAKE_HEAVY_DRAW] += fault() != 0;
    unsigned char *sample = calloc(1, reader->slot_bytes);
    write_values(reader, sample + (reader->is_vinstr ? 0 : metadata_bytes()), shown);
    if (!reader->is_vinstr)
        write_metadata(reader, sample, fault());
    off_t offset = (off_t)(reader->written++ % reader->slots * reader->slot_bytes);
    if (pwrite(fd, sample, reader->slot_bytes, offset) < 0)
        abort();
    free(sample);
    reader->counted = to;
    return 0;
}

/* The 16 bytes by which each interface names the oldest sample. */
static void name_sample(const struct reader *reader, unsigned char *name)
{
    size_t slot = reader->returned % reader->slots;
    fake_put(name, 8, reader->is_vinstr ? reader->end_ns[slot] : reader->returned);
    fake_put(name + 8, 8, reader->is_vinstr ? (uint64_t)slot << 32 : slot * reader->slot_bytes);
}

static int get_sample(struct reader *reader, unsigned char *name)
{
    if (reader->fetched == reader->written)
        return reader->is_vinstr ? -EAGAIN : -EINVAL;
    if (reader->fetched != reader->returned)
        return -EBUSY;
    name_sample(reader, name);
    reader->fetched++;
    return 0;
}

static int put_sample(struct reader *reader, const unsigned char *name)
{
    unsigned char expected[16];
    name_sample(reader, expected);
    if (reader->fetched == reader->returned || memcmp(name, expected, sizeof(expected)) != 0)
        return -EINVAL;
    reader->returned++;
    return 0;
}

static int command(int fd, struct reader *reader, uint64_t code)
{
    if (code != 1)
        return code == 3 ? dump(fd, reader) : -EINVAL;
    if (!reader->is_counting)
        reader->counted = fake_finished();
    reader->is_counting = true;
    return 0;
}

static int serve(int fd, struct reader *reader, uint32_t request, unsigned char *argument)
{
    switch (request) {
    case VINSTR_GET_HWVER:
        fake_put(argument, 4, fake_number("layout_version"));
        return 0;
    case VINSTR_GET_BUFFER_SIZE:
        fake_put(argument, 4, reader->slot_bytes);
        return 0;
    case VINSTR_DUMP:
        return dump(fd, reader);
    case PRFCNT_CMD:
        return command(fd, reader, fake_get(argument, 2));
    case VINSTR_GET_BUFFER:
    case PRFCNT_GET_SAMPLE:
        return get_sample(reader, argument);
    case VINSTR_PUT_BUFFER:
    case PRFCNT_PUT_SAMPLE:
        return put_sample(reader, argument);
    default:
        return -EINVAL;
    }
}

int fake_kbase_reader_ioctl(int fd, uint32_t request, void *argument)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return -EBADF;
    bool is_vinstr = (request >> 8 & 0xff) == FAKE_VINSTR_IOCTL;
    for (size_t i = reader_count; i-- > 0;) {
        if (readers[i].inode == file.st_ino && readers[i].is_vinstr == is_vinstr)
            return serve(fd, &readers[i], request, argument);
    }
    fake_event("foreign ioctl");
    return -ENOTTY;
}
