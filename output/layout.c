#include "output/layout.h"

#include <math.h>

/* clang-format off */
#define AT(member) offsetof(RECORD, member)
#define KEYED(key, member, kind) {key, GF_FIELD_##kind, AT(member)}
#define FIELD(member, kind) KEYED(#member, member, kind)
#define WORD(member, names) {#member, GF_FIELD_WORD, AT(member), .words = (names)}
#define NESTED(member, kind, layout) {#member, GF_FIELD_##kind, AT(member), &(layout)}
#define ITEMS(member, kind, layout, count) \
    {#member, GF_FIELD_##kind, AT(member), &(layout), AT(count)}

/* Describes the members of RECORD, which is defined anew for each table. */
#define LAYOUT(name, ...) \
    static const struct gf_field name##_fields[] = {__VA_ARGS__}; \
    static const struct gf_layout name = {sizeof(RECORD), name##_fields, GF_COUNT(name##_fields)}

const char *const gf_detail_names[] = {"none", "pass", "draw", NULL};

static const struct gf_field argument_field = {.kind = GF_FIELD_TEXT};
static const struct gf_layout argument = {sizeof(char *), &argument_field, 1};

#define RECORD struct gf_variable
LAYOUT(variable, FIELD(name, TEXT), KEYED(NULL, value, TEXT));
#undef RECORD

#define RECORD struct gf_origin
LAYOUT(origin, FIELD(s, NUMBER), FIELD(ns, NUMBER));
#undef RECORD

#define RECORD struct gf_system
LAYOUT(system_info,
    FIELD(kernel, TEXT), FIELD(machine, TEXT), FIELD(board, TEXT),
    ITEMS(environment, DICTIONARY, variable, variable_count));
#undef RECORD

#define RECORD struct gf_run_record
LAYOUT(run,
    FIELD(format, NUMBER), FIELD(version, LASTING), FIELD(pid, NUMBER),
    ITEMS(command, LIST, argument, argument_count), FIELD(started, TEXT),
    NESTED(origin, OBJECT, origin), ITEMS(settings, DICTIONARY, variable, setting_count),
    NESTED(system, OBJECT, system_info));
#undef RECORD

#define RECORD struct gf_backend_status
LAYOUT(backend, FIELD(name, TEXT), FIELD(active, BOOLEAN), FIELD(reason, TEXT), FIELD(fix, TEXT));
#undef RECORD

#define RECORD struct gf_counter_info
LAYOUT(counter_info,
    FIELD(name, LASTING), FIELD(unit, LASTING), FIELD(backend, LASTING), FIELD(scope, LASTING),
    FIELD(level, FLAG));
#undef RECORD

#define RECORD struct gf_gpu_info
LAYOUT(gpu,
    FIELD(model, LASTING), FIELD(cores, SIZE), FIELD(units_per_core, SIZE), FIELD(l2_slices, SIZE),
    FIELD(bus_bytes, SIZE), FIELD(warp_width, SIZE));
#undef RECORD

#define RECORD struct gf_context_record
LAYOUT(context,
    FIELD(context, SERIAL), FIELD(api, TEXT), FIELD(winsys, TEXT), FIELD(renderer, TEXT),
    FIELD(gl_version, TEXT), FIELD(tiler, FLAG), FIELD(software, FLAG),
    ITEMS(backends, LIST, backend, backend_count),
    ITEMS(counters, DICTIONARY, counter_info, counter_count), NESTED(gpu, OBJECT, gpu));
#undef RECORD

static const struct gf_field part_field = {.kind = GF_FIELD_HASH};
static const struct gf_layout part = {sizeof(uint64_t), &part_field, 1};

#define RECORD struct gf_program_record
LAYOUT(program,
    FIELD(program, HASH), FIELD(label, TEXT), FIELD(context, SERIAL), FIELD(frame, NUMBER),
    FIELD(compile_ns, NUMBER), FIELD(link_ns, NUMBER), ITEMS(parts, LIST, part, part_count));
#undef RECORD

#define RECORD struct gf_shader_stat
LAYOUT(shader_stat, FIELD(name, TEXT), KEYED(NULL, value, REAL));
#undef RECORD

#define RECORD struct gf_shader_record
LAYOUT(shader,
    FIELD(program, HASH), FIELD(stage, TEXT), FIELD(source, TEXT), FIELD(separable, FLAG),
    FIELD(gles, FLAG), FIELD(variant, TEXT), FIELD(at_draw, FLAG),
    ITEMS(stats, DICTIONARY, shader_stat, stat_count));
#undef RECORD

#define RECORD struct gf_stack_entry
LAYOUT(stack_entry, FIELD(module, TEXT), FIELD(build_id, TEXT), FIELD(offset, ADDRESS));
#undef RECORD

#define RECORD struct gf_site_record
LAYOUT(site, FIELD(site, SERIAL), ITEMS(stack, LIST, stack_entry, depth));
#undef RECORD

#define RECORD struct gf_stall
LAYOUT(measured_stall,
    FIELD(ratio, RATIO), FIELD(ns, NUMBER), FIELD(error, RATIO), FIELD(kind, LASTING),
    FIELD(source, LASTING));
LAYOUT(skipped_stall, FIELD(skipped, LASTING));
#undef RECORD

static const struct gf_layout *choose_stall(const void *value)
{
    const struct gf_stall *stall = value;
    if (stall->skipped)
        return &skipped_stall;
    return stall->kind && isfinite(stall->ratio) && stall->ratio >= 0 ? &measured_stall : NULL;
}

static const struct gf_layout stall = {.choose = choose_stall};

#define RECORD struct gf_count
LAYOUT(count, FIELD(name, LASTING), KEYED(NULL, value, NUMBER));
#undef RECORD

#define RECORD struct gf_measures
LAYOUT(measures,
    FIELD(start_ns, MOMENT), FIELD(gpu_ns, NUMBER),
    ITEMS(counters, DICTIONARY, count, counter_count), FIELD(overflow, FLAG),
    KEYED("aligned", unaligned, DENIAL), NESTED(memory_stall, OBJECT, stall));
#undef RECORD

#define RECORD struct gf_texture_info
LAYOUT(texture,
    FIELD(target, LASTING), FIELD(width, SIZE), FIELD(height, SIZE), FIELD(depth, SIZE),
    FIELD(levels, SIZE), FIELD(format, LASTING), FIELD(min_filter, LASTING),
    FIELD(mag_filter, LASTING), FIELD(bytes, NUMBER));
#undef RECORD

#define RECORD struct gf_work_record
LAYOUT(work,
    FIELD(context, SERIAL), FIELD(frame, NUMBER), FIELD(index, NUMBER), FIELD(id, ID),
    FIELD(call, LASTING), FIELD(vertices, NUMBER), FIELD(instances, NUMBER), FIELD(program, HASH),
    FIELD(pass, NUMBER), FIELD(label, TEXT), FIELD(site, SERIAL), FIELD(method, LASTING),
    FIELD(count, SEVERAL), FIELD(shared, SEVERAL), FIELD(stands_for, SEVERAL),
    FIELD(first_use, FLAG), NESTED(measures, INLINE, measures),
    ITEMS(experiment, DICTIONARY, count, experiment_count), ITEMS(textures, LIST, texture, texture_count));
#undef RECORD

#define RECORD struct gf_target_info
LAYOUT(target,
    FIELD(framebuffer, NUMBER), FIELD(width, NUMBER), FIELD(height, NUMBER), FIELD(format, LASTING),
    FIELD(samples, NUMBER));
#undef RECORD

#define RECORD struct gf_pass_record
LAYOUT(pass,
    FIELD(context, SERIAL), FIELD(frame, NUMBER), FIELD(pass, NUMBER),
    NESTED(target, OBJECT, target), FIELD(draws, NUMBER), NESTED(measures, INLINE, measures));
#undef RECORD

#define RECORD struct gf_frame_record
LAYOUT(frame,
    FIELD(context, SERIAL), FIELD(surface, SERIAL), FIELD(frame, NUMBER),
    WORD(end, gf_frame_end_names), WORD(detail, gf_detail_names), FIELD(draws, NUMBER),
    FIELD(wall_ns, NUMBER), FIELD(idle_ns, NUMBER), FIELD(cpu_ns, NUMBER), FIELD(swap_ns, NUMBER),
    FIELD(sync_ns, NUMBER), FIELD(upload_ns, NUMBER), FIELD(upload_bytes, NUMBER),
    FIELD(compile_ns, NUMBER), FIELD(overhead_ns, NUMBER), FIELD(gpu_hz, NUMBER),
    NESTED(measures, INLINE, measures));
#undef RECORD

#define RECORD struct gf_frame_line
LAYOUT(frame_line, NESTED(record, INLINE, frame), FIELD(dropped, TALLY));
#undef RECORD

#define RECORD struct gf_end_record
LAYOUT(end, FIELD(frames, NUMBER), FIELD(dropped, NUMBER));
#undef RECORD
/* clang-format on */

static const struct gf_layout serial = {.size = sizeof(uint32_t)};

const struct gf_line_layout gf_line_layouts[] = {
    [GF_LINE_RUN] = {"run", &run},
    [GF_LINE_CONTEXT] = {"context", &context},
    [GF_LINE_PROGRAM] = {"program", &program},
    [GF_LINE_SHADER] = {"shader", &shader},
    [GF_LINE_SITE] = {"site", &site},
    [GF_LINE_DRAW] = {"draw", &work},
    [GF_LINE_OP] = {"op", &work},
    [GF_LINE_PASS] = {"pass", &pass},
    [GF_LINE_FRAME] = {"frame", &frame_line},
    [GF_LINE_END] = {"end", &end},
    [GF_LINE_CONTEXT_GONE] = {NULL, &serial},
};
