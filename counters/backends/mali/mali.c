#include "counters/backends/mali/mali.h"

#include "mali_counters.tsv.h"
#include "mali_models.tsv.h"

#define V4_BLOCKS_PER_GROUP 8
#define V4_CORES_IN_GROUP 0xf
#define MAX_L2_SLICES 32
#define MIDGARD_BUS_BYTES 16
/* Days of cycles. More is a 64-bit sum at its limit. */
#define MAX_COUNT (UINT64_C(1) << 48)
#define SMALL_VARIANT_THREAD_REGISTERS 0x2000

const struct gf_mali_model gf_mali_models[] = {MALI_MODELS_ROWS{NULL}};

static const struct gf_mali_counter all_counters[] = {MALI_COUNTERS_ROWS};

const struct gf_mali_model *gf_mali_model_named(const char *name)
{
    return name ? GF_FIND_NAMED(gf_mali_models, GF_COUNT(gf_mali_models) - 1, name) : NULL;
}

bool gf_mali_is_csf(const struct gf_mali_model *model)
{
    return strcmp(model->family, "csf") == 0;
}

size_t gf_mali_list_counters(const struct gf_mali_model *model,
                             const struct gf_mali_counter **counters)
{
    size_t count = 0;
    for (size_t i = 0; i < GF_COUNT(all_counters) && count < GF_MALI_MAX_COUNTERS; i++) {
        if (gf_words_include(all_counters[i].layouts, model->layout) ||
            gf_words_include(all_counters[i].layouts, model->family))
            counters[count++] = &all_counters[i];
    }
    return count;
}

struct gf_offer gf_mali_offer(const struct gf_mali_counter *counter)
{
    const char *scope = counter->one_unit ? "unit" : "gpu";
    return (struct gf_offer){
        .info = {.name = counter->name, .unit = counter->unit, .scope = scope},
        .in_memory_set = counter->in_memory_set,
    };
}

const struct gf_mali_counter *gf_mali_find_counter(const char *name)
{
    return GF_FIND_NAMED(all_counters, GF_COUNT(all_counters), name);
}

static const struct gf_mali_model *find_model(uint64_t product)
{
    /* From Bifrost on, the middle digits are a revision of the architecture. */
    if (product & 0xf000)
        product &= 0xf00f;
    for (const struct gf_mali_model *model = gf_mali_models; model->name; model++) {
        if (model->product == product)
            return model;
    }
    return NULL;
}

/* GL runs on the first core group only: the cores below the second L2's bit. */
static uint64_t powered_cores(const struct gf_mali_registers *registers)
{
    uint64_t later_groups = registers->l2_present & (registers->l2_present - 1);
    return registers->shader_present & ((later_groups & -later_groups) - 1);
}

static int units_per_core(const struct gf_mali *mali, const struct gf_mali_registers *registers)
{
    if (mali->model->has_small_variant && mali->info.cores == 1 &&
        (registers->thread_features & 0xffff) == SMALL_VARIANT_THREAD_REGISTERS)
        return 1;
    if (mali->model->units)
        return mali->model->units;

    /* With a job manager the field is the number itself. */
    static const int units_of_csf_variant[16] = {1, 1, 2, 2, 2, 1, 1};
    int variant = (int)(registers->core_features & 0xf);
    return gf_mali_is_csf(mali->model) ? units_of_csf_variant[variant] : variant;
}

static int bus_bytes(const struct gf_mali_model *model, const struct gf_mali_registers *registers)
{
    if (strcmp(model->family, "midgard") == 0)
        return MIDGARD_BUS_BYTES;
    unsigned log2_bits = (registers->l2_features >> 24) & 0xff;
    return log2_bits < 16 ? (1 << log2_bits) / 8 : 0;
}

/* The kernel takes no length, and writes all of this. */
static size_t dump_blocks(const struct gf_mali *mali, const struct gf_mali_registers *registers)
{
    if (mali->model->dump_version == 4)
        return GF_MAX(__builtin_popcountll(registers->l2_present), 1) * V4_BLOCKS_PER_GROUP;
    return 2 + mali->info.l2_slices + 64 - __builtin_clzll(registers->shader_present | 1);
}

bool gf_mali_init(struct gf_mali *mali, const struct gf_mali_registers *registers)
{
    const struct gf_mali_model *model = find_model(registers->product);
    if (!model)
        return false;
    bool is_v4 = model->dump_version == 4;
    mali->model = model;
    mali->core_mask = powered_cores(registers) & (is_v4 ? V4_CORES_IN_GROUP : UINT64_MAX);
    mali->info = (struct gf_gpu_info){
        .model = model->name,
        .cores = __builtin_popcountll(mali->core_mask),
        .l2_slices = is_v4 ? 1 : (int)GF_CLAMP(registers->l2_slices, 1, MAX_L2_SLICES),
        .bus_bytes = bus_bytes(model, registers),
        .warp_width = model->warp_width,
    };
    mali->info.units_per_core = units_per_core(mali, registers);
    mali->dump_bytes = dump_blocks(mali, registers) * model->block_words * sizeof(uint32_t);
    mali->counter_count = gf_mali_list_counters(model, mali->counters);
    return true;
}

static size_t first_block(const struct gf_mali *mali, enum gf_mali_block block)
{
    static const size_t v4[] = {
        [GF_MALI_SHADER] = 0, [GF_MALI_TILER] = 4, [GF_MALI_L2] = 5, [GF_MALI_FRONTEND] = 7};
    const size_t v5[] = {[GF_MALI_FRONTEND] = 0,
                         [GF_MALI_TILER] = 1,
                         [GF_MALI_L2] = 2,
                         [GF_MALI_SHADER] = 2 + mali->info.l2_slices};
    return (mali->model->dump_version == 4 ? v4 : v5)[block];
}

/* Bit i is set if the i-th block from the first is in use. */
static uint64_t instances(const struct gf_mali *mali, enum gf_mali_block block)
{
    if (block == GF_MALI_SHADER)
        return mali->core_mask;
    return block == GF_MALI_L2 ? (UINT64_C(1) << mali->info.l2_slices) - 1 : 1;
}

void gf_mali_add_block(const struct gf_mali *mali, enum gf_mali_block block, const void *values,
                       size_t value_bytes, struct gf_mali_counts *sums)
{
    for (size_t i = 0; i < mali->counter_count; i++) {
        const struct gf_mali_counter *counter = mali->counters[i];
        if (counter->block != block)
            continue;
        uint64_t value = value_bytes == sizeof(uint32_t)
                             ? ((const uint32_t *)values)[counter->word]
                             : ((const uint64_t *)values)[counter->word];
        bool is_possible = value < MAX_COUNT;
        sums->overflows[i] += value == UINT32_MAX || !is_possible;
        sums->counts[i] += is_possible ? (int64_t)(value << counter->shift) : 0;
    }
}

void gf_mali_add_dump(const struct gf_mali *mali, const uint32_t *dump, struct gf_mali_counts *sums)
{
    for (enum gf_mali_block block = 0; block < GF_MALI_BLOCK_COUNT; block++) {
        for (uint64_t mask = instances(mali, block); mask; mask &= mask - 1) {
            size_t place = first_block(mali, block) + __builtin_ctzll(mask);
            gf_mali_add_block(mali, block, dump + place * mali->model->block_words, sizeof(*dump),
                              sums);
        }
    }
}
