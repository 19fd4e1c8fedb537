#include "output/layout.h"

/* clang-format off */
/*
 * A row may end with the field's presence, then with ONE_OF or a `.schema`. After a change, run
 * build/tests/output/print_schema > docs/log.schema.json
 */
#define AT(member) offsetof(RECORD, member)
#define KEYED(key, member, kind, ...) {key, AT(member), GF_FIELD_##kind, __VA_ARGS__}
#define FIELD(member, ...) KEYED(#member, member, __VA_ARGS__)
#define ONE_OF(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define NESTED(member, kind, of) FIELD(member, kind, .layout = &(of))
#define ITEMS(member, kind, count, of, ...) \
    FIELD(member, kind, .layout = &(of), .count_offset = AT(count), __VA_ARGS__)

/* A list of bare values, and a dictionary of items that have a `name` and a `value`. */
#define ITEM(member) __typeof__(*((RECORD *)0)->member)
#define VALUES(member, count, kind) \
    ITEMS(member, LIST, count, ((const struct gf_layout){sizeof(ITEM(member)), \
        &(const struct gf_field){NULL, 0, GF_FIELD_##kind}, 1}))
#define NAMED(member, count, name_kind, kind, ...) \
    ITEMS(member, DICTIONARY, count, ((const struct gf_layout){sizeof(ITEM(member)), \
        (const struct gf_field[]){{"name", offsetof(ITEM(member), name), GF_FIELD_##name_kind}, \
                                  {NULL, offsetof(ITEM(member), value), GF_FIELD_##kind}}, 2}), \
        __VA_ARGS__)

/* Describes the members of RECORD, which is defined anew for each table. */
#define LAYOUT(name, ...) \
    static const struct gf_field name##_fields[] = {__VA_ARGS__}; \
    static const struct gf_layout name = {sizeof(RECORD), name##_fields, GF_COUNT(name##_fields)}

const char *const gf_detail_names[] = {"none", "pass", "draw", NULL};

#define RECORD struct gf_origin
LAYOUT(origin, FIELD(s, NUMBER, GF_ALWAYS), FIELD(ns, NUMBER, GF_ALWAYS));
#undef RECORD

#define RECORD struct gf_system
LAYOUT(system_info,
    FIELD(kernel, TEXT), FIELD(machine, TEXT), FIELD(board, TEXT),
    NAMED(environment, variable_count, TEXT, TEXT));
#undef RECORD

#define RECORD struct gf_run_record
LAYOUT(run,
    FIELD(format, NUMBER, GF_VITAL, .schema = "'const': 1"), FIELD(version, LASTING, GF_ALWAYS),
    FIELD(pid, NUMBER, GF_ALWAYS, .schema = "'minimum': 1"), VALUES(command, argument_count, TEXT),
    FIELD(started, TEXT, .schema = "'pattern': '^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z$'"),
    NESTED(origin, OBJECT, origin), NAMED(settings, setting_count, TEXT, TEXT),
    NESTED(system, OBJECT, system_info));
#undef RECORD

#define RECORD struct gf_backend_status
LAYOUT(backend,
    FIELD(name, TEXT, GF_ALWAYS), FIELD(active, BOOLEAN, GF_ALWAYS), FIELD(reason, TEXT),
    FIELD(fix, TEXT));
#undef RECORD

#define RECORD struct gf_counter_info
LAYOUT(counter_info,
    FIELD(name, LASTING), FIELD(unit, LASTING, GF_ALWAYS), FIELD(backend, LASTING, GF_ALWAYS),
    FIELD(scope, LASTING, ONE_OF("gpu", "unit")), FIELD(level, FLAG));
#undef RECORD

#define RECORD struct gf_gpu_info
LAYOUT(gpu,
    FIELD(model, LASTING), FIELD(cores, SIZE), FIELD(units_per_core, SIZE), FIELD(l2_slices, SIZE),
    FIELD(bus_bytes, SIZE), FIELD(warp_width, SIZE));
#undef RECORD

#define RECORD struct gf_context_record
LAYOUT(context,
    FIELD(context, SERIAL, GF_VITAL), FIELD(api, TEXT, ONE_OF("gl", "gles")),
    FIELD(winsys, TEXT, ONE_OF("egl", "glx")), FIELD(renderer, TEXT), FIELD(gl_version, TEXT),
    FIELD(tiler, FLAG), FIELD(software, FLAG), ITEMS(backends, LIST, backend_count, backend),
    ITEMS(counters, DICTIONARY, counter_count, counter_info), NESTED(gpu, OBJECT, gpu));
#undef RECORD

#define RECORD struct gf_program_record
LAYOUT(program,
    FIELD(program, HASH, GF_ALWAYS), FIELD(label, TEXT), FIELD(context, SERIAL),
    FIELD(frame, NUMBER), FIELD(compile_ns, NUMBER), FIELD(link_ns, NUMBER),
    VALUES(parts, part_count, HASH), FIELD(title, TEXT), FIELD(site, SERIAL),
    VALUES(samplers, sampler_count, TEXT), VALUES(uniforms, uniform_count, TEXT));
#undef RECORD

#define RECORD struct gf_shader_record
LAYOUT(shader,
    FIELD(program, HASH, GF_ALWAYS),
    FIELD(stage, TEXT, GF_ALWAYS,
          ONE_OF("vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute")),
    FIELD(source, TEXT), FIELD(separable, FLAG), FIELD(gles, FLAG), FIELD(variant, TEXT),
    FIELD(at_draw, FLAG), NAMED(stats, stat_count, TEXT, REAL));
#undef RECORD

#define RECORD struct gf_stack_entry
LAYOUT(stack_entry, FIELD(module, TEXT), FIELD(build_id, TEXT), FIELD(offset, ADDRESS, GF_ALWAYS));
#undef RECORD

#define RECORD struct gf_site_record
LAYOUT(site, FIELD(site, SERIAL, GF_VITAL), ITEMS(stack, LIST, depth, stack_entry));
#undef RECORD

#define RECORD struct gf_stall
LAYOUT(measured_stall,
    FIELD(ratio, RATIO, GF_ALWAYS, .schema = "'maximum': 1"), FIELD(ns, NUMBER),
    FIELD(error, RATIO), FIELD(kind, STALL_KIND, GF_ALWAYS), FIELD(source, LASTING, GF_ALWAYS),
    NAMED(parts, part_count, LASTING, RATIO), VALUES(untested, untested_count, STALL_KIND));
LAYOUT(skipped_stall, FIELD(skipped, LASTING, GF_ALWAYS));
#undef RECORD

static const struct gf_layout *choose_stall(const void *value)
{
    const struct gf_stall *stall = value;
    if (stall->skipped)
        return &skipped_stall;
    return stall->kind && isfinite(stall->ratio) && stall->ratio >= 0 ? &measured_stall : NULL;
}

static const struct gf_field stall_forms[] = {
    {.kind = GF_FIELD_INLINE, .layout = &measured_stall},
    {.kind = GF_FIELD_INLINE, .layout = &skipped_stall},
};
static const struct gf_layout stall = {
    sizeof(struct gf_stall), stall_forms, GF_COUNT(stall_forms), choose_stall};

#define RECORD struct gf_measures
LAYOUT(measures,
    FIELD(start_ns, MOMENT), FIELD(gpu_ns, NUMBER),
    NAMED(counters, counter_count, LASTING, READING), FIELD(overflow, FLAG),
    KEYED("aligned", unaligned, DENIAL), NESTED(memory_stall, OBJECT, stall));
#undef RECORD

#define RECORD struct gf_texture_info
LAYOUT(texture,
    FIELD(target, LASTING), FIELD(width, SIZE), FIELD(height, SIZE), FIELD(depth, SIZE),
    FIELD(levels, SIZE), FIELD(format, LASTING), FIELD(min_filter, LASTING),
    FIELD(mag_filter, LASTING), FIELD(bytes, NUMBER), FIELD(anisotropy, SIZE),
    FIELD(fetched, FLAG), FIELD(site, SERIAL), FIELD(anisotropy_site, SERIAL));
#undef RECORD

#define RECORD struct gf_buffer_info
LAYOUT(buffer,
    FIELD(use, LASTING, GF_ALWAYS, ONE_OF("vertex", "index", "uniform", "storage", "image")),
    FIELD(bytes, NUMBER), FIELD(stride, SIZE), FIELD(site, SERIAL));
#undef RECORD

#define RECORD struct gf_draw_state
LAYOUT(state,
    FIELD(primitive, LASTING, ONE_OF("points", "lines", "triangles", "patches")),
    FIELD(viewport_pixels, TALLY), FIELD(blend, FLAG), FIELD(masked, FLAG), FIELD(depth_test, FLAG),
    FIELD(depth_write, FLAG), FIELD(cull, FLAG), FIELD(inset, FLAG));
#undef RECORD

#define RECORD struct gf_work_record
LAYOUT(work,
    FIELD(context, SERIAL, GF_VITAL), FIELD(frame, NUMBER, GF_VITAL),
    FIELD(index, NUMBER, GF_ALWAYS), FIELD(id, ID), FIELD(call, LASTING), FIELD(vertices, NUMBER),
    FIELD(instances, NUMBER), FIELD(program, HASH), FIELD(pass, NUMBER), FIELD(label, TEXT),
    FIELD(site, SERIAL), FIELD(method, LASTING, ONE_OF("query", "flush", "finish")),
    FIELD(count, SEVERAL), FIELD(shared, SEVERAL), FIELD(stands_for, SEVERAL),
    FIELD(first_use, FLAG), NESTED(measures, INLINE, measures),
    NAMED(experiment, experiment_count, LASTING, NUMBER,
          .schema = "'propertyNames': {'pattern': '_ns$'}"),
    ITEMS(textures, LIST, texture_count, texture), ITEMS(buffers, LIST, buffer_count, buffer),
    NESTED(state, OBJECT, state), FIELD(pixels, TALLY));
#undef RECORD

#define RECORD struct gf_target_info
LAYOUT(target,
    FIELD(framebuffer, NUMBER), FIELD(width, NUMBER), FIELD(height, NUMBER), FIELD(format, LASTING),
    FIELD(samples, NUMBER));
#undef RECORD

#define RECORD struct gf_batch
LAYOUT(batch,
    FIELD(draws, TALLY), FIELD(streaks, TALLY), FIELD(call_ns, TALLY), FIELD(site, SERIAL));
#undef RECORD

#define BUFFERS ONE_OF("", "color", "depth", "both")
#define RECORD struct gf_pass_record
LAYOUT(pass,
    FIELD(context, SERIAL, GF_VITAL), FIELD(frame, NUMBER, GF_VITAL), FIELD(pass, NUMBER, GF_VITAL),
    NESTED(target, OBJECT, target), FIELD(draws, NUMBER), FIELD(cleared, WORD, BUFFERS),
    FIELD(invalidated, WORD, BUFFERS), FIELD(private_depth, FLAG), NESTED(batch, OBJECT, batch),
    NESTED(measures, INLINE, measures));
#undef RECORD

#define RECORD struct gf_picture_record
LAYOUT(picture,
    FIELD(context, SERIAL, GF_VITAL), FIELD(frame, NUMBER, GF_VITAL), FIELD(id, ID),
    FIELD(pass, NUMBER), FIELD(width, SIZE), FIELD(height, SIZE), VALUES(box, box_count, NUMBER),
    FIELD(coverage, RATIO, .schema = "'maximum': 1"), FIELD(layers, RATIO), FIELD(unoccluded, FLAG),
    FIELD(skipped, LASTING), FIELD(png, TEXT, .schema = "'pattern': '^[A-Za-z0-9+/]+=*$'"));
#undef RECORD

#define RECORD struct gf_event
LAYOUT(event,
    FIELD(kind, WORD, GF_ALWAYS, ONE_OF("", "wait", "pacing", "readback", "query", "upload",
                                          "map", "copy", "mipmaps", "compile", "warning")),
    FIELD(call, LASTING), FIELD(site, SERIAL), FIELD(object, SERIAL), FIELD(count, SEVERAL),
    FIELD(index, NUMBER), FIELD(ns, NUMBER), FIELD(blocked_ns, NUMBER), FIELD(bytes, TALLY),
    FIELD(content, WORD, ONE_OF("", "same", "changed")), FIELD(message, LASTING));
#undef RECORD

#define RECORD struct gf_gap
LAYOUT(gap, FIELD(ns, TALLY), FIELD(site_before, SERIAL), FIELD(site_after, SERIAL));
#undef RECORD

#define RECORD struct gf_block
LAYOUT(block,
    FIELD(test, LASTING), FIELD(pair, TALLY), FIELD(timed_frames, TALLY), FIELD(calls, TALLY),
    FIELD(chosen, TALLY), FIELD(refused, TALLY), FIELD(refusal, LASTING), FIELD(reads_back, FLAG),
    FIELD(may_keep, FLAG), FIELD(drain_ns, TALLY), FIELD(asleep_ns, TALLY));
#undef RECORD

#define RECORD struct gf_frame_record
LAYOUT(frame,
    FIELD(context, SERIAL, GF_VITAL), FIELD(surface, SERIAL), FIELD(frame, NUMBER, GF_VITAL),
    FIELD(end, WORD, GF_ALWAYS, .words = gf_frame_end_names, .schema = "'not': {'const': 'auto'}"),
    FIELD(detail, WORD, GF_ALWAYS, .words = gf_detail_names), FIELD(draws, NUMBER),
    FIELD(wall_ns, NUMBER), FIELD(idle_ns, NUMBER), FIELD(cpu_ns, NUMBER), FIELD(swap_ns, NUMBER),
    FIELD(sync_ns, NUMBER), FIELD(upload_ns, NUMBER), FIELD(upload_bytes, NUMBER),
    FIELD(compile_ns, NUMBER), FIELD(overhead_ns, NUMBER), FIELD(gpu_hz, NUMBER),
    NESTED(measures, INLINE, measures), FIELD(watched, FLAG),
    ITEMS(events, LIST, event_count, event), NESTED(gap, OBJECT, gap), FIELD(what_if, LASTING),
    NESTED(block, OBJECT, block));
#undef RECORD

#define RECORD struct gf_frame_line
LAYOUT(frame_line, NESTED(record, INLINE, frame), FIELD(dropped, TALLY));
#undef RECORD

#define RECORD struct gf_end_record
LAYOUT(end, FIELD(frames, NUMBER, GF_VITAL), FIELD(dropped, NUMBER, GF_ALWAYS));
#undef RECORD
/* clang-format on */

static const struct gf_layout serial = {.size = sizeof(uint32_t)};

const struct gf_layout *const gf_texture_layout = &texture, *const gf_buffer_layout = &buffer,
                              *const gf_target_layout = &target;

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
    [GF_LINE_PICTURE] = {"picture", &picture},
    [GF_LINE_END] = {"end", &end},
    [GF_LINE_CONTEXT_GONE] = {NULL, &serial},
};
