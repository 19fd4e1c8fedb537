#include "counters/backends/mali/kbase_device.h"

#include <fcntl.h>
#include <unistd.h>

struct get_properties {
    uint64_t buffer;
    uint32_t bytes;
    uint32_t flags;
};

#define VERSION_CHECK_JOB_MANAGER _IOWR(GF_KBASE_IOCTL, 0, struct gf_kbase_version)
#define VERSION_CHECK_CSF _IOWR(GF_KBASE_IOCTL, 52, struct gf_kbase_version)
#define SET_FLAGS _IOW(GF_KBASE_IOCTL, 1, uint32_t)
#define GET_PROPERTIES _IOW(GF_KBASE_IOCTL, 3, struct get_properties)
#define FLAG_MONITOR_ONLY 2

#define T600_RAW_PRODUCT 0x6956
#define T600_PRODUCT 0x0600

enum {
    PROPERTY_L2_SLICES = 15,
    PROPERTY_SHADER_PRESENT = 25,
    PROPERTY_L2_PRESENT = 27,
    PROPERTY_L2_FEATURES = 29,
    PROPERTY_CORE_FEATURES = 30,
    PROPERTY_GPU_ID = 55,
    PROPERTY_THREAD_FEATURES = 59,
    PROPERTY_LIMIT,
};

bool gf_kbase_is_present(const struct gf_gl *gl)
{
    return strcmp(gl->vendor, "ARM") == 0 || access(GF_KBASE_NODE, F_OK) == 0;
}

int gf_kbase_call(const struct gf_descriptor *file, unsigned long request, void *argument)
{
    return ioctl(file->fd, request, argument) < 0 ? errno : 0;
}

/* Each kind of driver refuses the other's handshake. Offering 0.0 gets the true version back. */
int gf_kbase_open(struct gf_descriptor *node, struct gf_kbase_version *version)
{
    *version = (struct gf_kbase_version){0};
    if (!gf_descriptor_open(node, GF_KBASE_NODE, O_RDONLY))
        return errno;
    bool has_answered = gf_kbase_call(node, VERSION_CHECK_JOB_MANAGER, version) == 0 ||
                        gf_kbase_call(node, VERSION_CHECK_CSF, version) == 0;
    if (!has_answered ||
        (version->major != GF_KBASE_MAJOR_JOB_MANAGER && version->major != GF_KBASE_MAJOR_CSF))
        return EPROTONOSUPPORT;

    /* Some versions set the file up at the handshake and refuse this. Later calls will tell. */
    gf_kbase_call(node, SET_FLAGS, &(uint32_t){FLAG_MONITOR_ONLY});
    return 0;
}

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
    uint64_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

/* A record is a 32-bit key and a value. The key's low two bits give the value's size. */
static void parse_properties(const unsigned char *records, size_t bytes, uint64_t *values)
{
    for (size_t at = 0; at + sizeof(uint32_t) <= bytes;) {
        uint64_t key = little_endian(records + at, sizeof(uint32_t));
        size_t value_bytes = (size_t)1 << (key & 3);
        at += sizeof(uint32_t) + value_bytes;
        if (at <= bytes && key >> 2 < PROPERTY_LIMIT)
            values[key >> 2] = little_endian(records + at - value_bytes, value_bytes);
    }
}

/* In the form of mali_models.tsv. An id of 64 bits has 0xf where the architecture used to be. */
static uint64_t product_of(uint64_t gpu_id)
{
    uint64_t product = (gpu_id >> 16) & 0xffff;
    if (product >> 12 == 0xf)
        return (gpu_id >> 56) << 12 | ((gpu_id >> 32) & 0xff);
    return product == T600_RAW_PRODUCT ? T600_PRODUCT : product;
}

int gf_kbase_read_registers(const struct gf_descriptor *node, struct gf_mali_registers *registers)
{
    int bytes = ioctl(node->fd, GET_PROPERTIES, &(struct get_properties){0});
    unsigned char *records = bytes < 0 ? NULL : calloc(bytes + 1, 1);
    if (!records)
        return errno;
    int error =
        gf_kbase_call(node, GET_PROPERTIES, &(struct get_properties){(uintptr_t)records, bytes});
    uint64_t values[PROPERTY_LIMIT] = {0};
    parse_properties(records, bytes, values);
    free(records);

    *registers = (struct gf_mali_registers){
        .product = product_of(values[PROPERTY_GPU_ID]),
        .shader_present = values[PROPERTY_SHADER_PRESENT],
        .l2_present = values[PROPERTY_L2_PRESENT],
        .l2_features = values[PROPERTY_L2_FEATURES],
        .core_features = values[PROPERTY_CORE_FEATURES],
        .l2_slices = values[PROPERTY_L2_SLICES],
        .thread_features = values[PROPERTY_THREAD_FEATURES],
    };
    if (!error && !(registers->shader_present && registers->l2_slices))
        return EPROTO;
    return error;
}

int gf_kbase_open_reader(struct gf_mali_link *link, unsigned long request, void *argument)
{
    int fd = ioctl(link->node.fd, request, argument);
    if (fd < 0)
        return errno;
    int error = gf_descriptor_duplicate(&link->reader, fd) ? 0 : errno;
    close(fd);
    return error;
}

/*
 * Within 200 us of another client's sample, the kernel hands over what was counted up to that one.
 * The next sample is then a new one, or ends at one of theirs that is later than this call.
 */
int gf_kbase_catch_up(struct gf_mali_link *link, struct gf_mali_counts *sums,
                      gf_kbase_sampler sample)
{
    uint64_t asked_ns = gf_clock_ns(CLOCK_MONOTONIC_RAW);
    uint64_t end_ns = 0;
    int error = sample(link, sums, &end_ns);
    return error || end_ns >= asked_ns ? error : sample(link, sums, &end_ns);
}
