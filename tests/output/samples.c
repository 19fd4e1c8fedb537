#include "tests/output/samples.h"

#include <math.h>
#include <stdlib.h>

#include "preload/process.h"

#define ITEMS(array) array, GF_COUNT(array)
#define NONE GF_ABSENT
#define PROGRAM UINT64_C(0x03f0c2d4a1e87755)

static const struct gf_measures unmeasured = {.start_ns = NONE, .gpu_ns = NONE};

struct gf_work_record sample_draw(uint32_t context, int64_t frame, int64_t index)
{
    return (struct gf_work_record){.context = context,
                                   .frame = frame,
                                   .index = index,
                                   .vertices = NONE,
                                   .instances = NONE,
                                   .pass = NONE,
                                   .count = 1,
                                   .measures = unmeasured};
}

struct gf_frame_record sample_frame(uint32_t context, int64_t frame)
{
    return (struct gf_frame_record){context, 0,    frame, GF_END_SWAP, GF_DETAIL_NONE, false,
                                    NONE,    NONE, NONE,  NONE,        NONE,           NONE,
                                    NONE,    NONE, NONE,  NONE,        NONE,           unmeasured};
}

void submit_definitions(uint32_t serial, size_t source_bytes)
{
    char *source = calloc(source_bytes + 1, 1);
    memset(source, 'x', source_bytes);
    gf_log_program(&(struct gf_program_record){serial, "named", 0, NONE, NONE, NONE});
    gf_log_program(&(struct gf_program_record){serial, NULL, 1, 0, 10, 20});
    gf_log_shader(&(struct gf_shader_record){serial, "vertex", source});
    gf_log_site(&(struct gf_site_record){.site = serial});
    free(source);
}

void submit_nothing_measured(void)
{
    gf_log_context(&(struct gf_context_record){.context = 1});
    struct gf_work_record work = sample_draw(1, 0, 0);
    work.measures.memory_stall = (struct gf_stall){"bus", "panfrost", .ratio = NAN};
    gf_log_work(&work);
    work.measures.memory_stall = (struct gf_stall){"bus", "panfrost", NULL, 0, -1, NONE};
    gf_log_work(&work);
    work.measures.memory_stall = (struct gf_stall){.skipped = "display list"};
    work.is_op = true;
    gf_log_work(&work);
    gf_log_pass(&(struct gf_pass_record){1, 0, 0, {NONE, NONE, NONE, NONE}, NONE, unmeasured});
    struct gf_frame_record frame = sample_frame(1, 0);
    gf_log_frame(&frame);
}

static void submit_full_definitions(void)
{
    const struct gf_backend_status backends[] = {{"timer", true},
                                                 {"panfrost", false, "why", "how"}};
    const struct gf_counter_info counters[] = {{"memory", "bytes", "fdinfo", "gpu", true}};
    gf_log_context(&(struct gf_context_record){1,
                                               "gles",
                                               "egl",
                                               "Mali-G52",
                                               "3.1",
                                               true,
                                               true,
                                               ITEMS(backends),
                                               ITEMS(counters),
                                               {"G52", 2, 3, 1, 16, 8}});
    const uint64_t parts[] = {PROGRAM, PROGRAM};
    gf_log_program(&(struct gf_program_record){PROGRAM, "sky", 1, 2, 3, 4, ITEMS(parts)});
    const struct gf_shader_stat stats[] = {
        {"instructions", 1234567}, {"cycles", 2.25}, {"odd", INFINITY}};
    gf_log_shader(&(struct gf_shader_record){PROGRAM, "fragment", "void main()\n{}", true, true,
                                             "SIMD8", true, ITEMS(stats)});
    const struct gf_stack_entry stack[] = {{"/bin/game", "ab12", 4096}, {.offset = UINT64_MAX}};
    gf_log_site(&(struct gf_site_record){3, ITEMS(stack)});
}

void submit_everything(void)
{
    submit_full_definitions();
    const struct gf_count counts[] = {{"fragments", INT64_C(1) << 40}, {"unread", NONE}};
    const struct gf_measures measures = {gf_process()->origin_ns + 5,
                                         6,
                                         ITEMS(counts),
                                         true,
                                         true,
                                         {"texture", "experiment", NULL, 0.8123456, 0.02, 7}};
    const struct gf_texture_info textures[] = {
        {"2d", "RGBA8", "linear", "nearest", 64, 32, 1, 7, 8192}};
    const struct gf_count trial[] = {{"as_is_ns", 9}, {"cached_ns", 10}, {"geometry_ns", 11}};
    char label[] = "terrain/far";
    gf_log_work(&(struct gf_work_record){false,
                                         1,
                                         12,
                                         8,
                                         0x0c1e9a07,
                                         "glDrawArrays",
                                         4,
                                         1,
                                         PROGRAM,
                                         0,
                                         label,
                                         3,
                                         "finish",
                                         2,
                                         3,
                                         4,
                                         true,
                                         measures,
                                         ITEMS(trial),
                                         ITEMS(textures)});
    label[0] = '!';
    gf_log_pass(&(struct gf_pass_record){1, 12, 0, {0, 800, 600, 4, "RGBA8"}, 9, measures});
    gf_log_count_dropped(2);
    gf_log_frame(&(struct gf_frame_record){1, 2, 12, GF_END_READBACK, GF_DETAIL_DRAW, false, 20, 21,
                                           22, 23, 24, 25, 26, 27, 28, 29, 30, measures});
    gf_log_count_dropped(1);
}
