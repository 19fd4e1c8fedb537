#include "counters/experiment/commands.h"

#define MAX_INDIRECT_BYTES (1 << 20)

/* A strip is cut only where its winding starts over. A fan or a loop cannot be cut. */
static const struct {
    int step, overlap;
} modes[] = {
    [GL_POINTS] = {1},
    [GL_LINES] = {2},
    [GL_LINE_STRIP] = {1, 1},
    [GL_TRIANGLES] = {3},
    [GL_TRIANGLE_STRIP] = {2, 2},
    [GL_QUADS] = {4},
    [GL_QUAD_STRIP] = {2, 2},
    [GL_LINES_ADJACENCY] = {4},
    [GL_LINE_STRIP_ADJACENCY] = {1, 3},
    [GL_TRIANGLES_ADJACENCY] = {6},
    [GL_TRIANGLE_STRIP_ADJACENCY] = {4, 4},
};

/* How far `first` moves for each vertex. */
static int first_step(const struct gf_commands *commands)
{
    return commands->type == GL_UNSIGNED_INT ? 4 : commands->type == GL_UNSIGNED_SHORT ? 2 : 1;
}

static bool can_issue(const struct gf_gl *gl, struct gf_command command)
{
    return (command.instances == 1 || gl->has[GF_GL_VERSION_3_1]) &&
           (!command.base_vertex || gl->has[GF_GL_BASE_VERTEX]) &&
           (!command.base_instance || gl->has[GF_GL_BASE_INSTANCE]);
}

static void add(struct gf_commands *commands, struct gf_command command, double stands_for)
{
    if (command.count <= 0 || command.instances <= 0 || !can_issue(commands->gl, command))
        return;
    double size = (double)command.count * (double)command.instances;
    commands->items[commands->count++] = command;
    commands->listed += size;
    commands->whole += size * stands_for;
}

static struct gf_command direct_command(const struct gf_call_arguments *from, GLsizei i)
{
    const void *indices = from->index_lists ? from->index_lists[i] : from->indices;
    return (struct gf_command){
        .count = from->counts ? from->counts[i] : from->count,
        .instances = from->instancecount,
        .first = from->type     ? (intptr_t)indices
                 : from->firsts ? from->firsts[i]
                                : from->first,
        .base_vertex = from->basevertices ? from->basevertices[i] : from->basevertex,
        .base_instance = from->baseinstance,
    };
}

static struct gf_command indirect_command(const struct gf_commands *commands, const GLuint *words)
{
    if (!commands->type)
        return (struct gf_command){words[0], words[1], words[2], 0, words[3]};
    return (struct gf_command){words[0], words[1], (int64_t)words[2] * first_step(commands),
                               (GLint)words[3], words[4]};
}

/* `words` is NULL unless the call is indirect. */
static void add_all(struct gf_commands *commands, const struct gf_call_arguments *from,
                    const GLuint *words, int64_t stride_words)
{
    if (commands->is_dispatch) {
        struct gf_command rows = {words ? words[0] : (GLuint)from->count,
                                  words ? words[1] : (GLuint)from->instancecount};
        GLuint layers = words ? words[2] : (GLuint)from->drawcount;
        if (layers)
            add(commands, rows, layers);
        return;
    }
    int64_t count = GF_MIN(from->drawcount, GF_MAX_COMMANDS);
    for (int64_t n = 0; n < count; n++) {
        GLsizei i = (GLsizei)(n * from->drawcount / count);
        add(commands,
            words ? indirect_command(commands, words + i * stride_words) : direct_command(from, i),
            (double)from->drawcount / (double)count);
    }
}

/* Through a copy, as mapping the host's buffer is state that the host could see. */
static void add_indirect(struct gf_commands *commands, const struct gf_device *device,
                         const struct gf_call_arguments *from)
{
    const struct gf_gl *gl = device->gl;
    GLenum target = commands->is_dispatch ? GL_DISPATCH_INDIRECT_BUFFER : GL_DRAW_INDIRECT_BUFFER;
    int64_t record_bytes = sizeof(GLuint) * (commands->is_dispatch ? 3 : commands->type ? 5 : 4);
    int64_t stride = from->stride ? from->stride : record_bytes;
    int64_t bytes = (from->drawcount - 1) * stride + record_bytes;
    GLuint array = gf_gl_integer(gl, GL_ARRAY_BUFFER_BINDING), copy = 0;
    GLuint source = gf_gl_integer(gl, commands->is_dispatch ? GL_DISPATCH_INDIRECT_BUFFER_BINDING
                                                            : GL_DRAW_INDIRECT_BUFFER_BINDING);
    if (!source || !gl->has[GF_GL_VERSION_3_1] || from->drawcount <= 0 || stride <= 0 ||
        stride % 4 || bytes > MAX_INDIRECT_BYTES ||
        !gf_buffer_can_rebind(device, GL_ARRAY_BUFFER, array))
        return;

    gl->GenBuffers(1, &copy);
    gl->BindBuffer(GL_ARRAY_BUFFER, copy);
    gl->BufferData(GL_ARRAY_BUFFER, bytes, NULL, GL_STREAM_READ);
    gl->CopyBufferSubData(target, GL_ARRAY_BUFFER, from->indirect, 0, bytes);
    const GLuint *words =
        gf_gl_failed(gl) ? NULL : gl->MapBufferRange(GL_ARRAY_BUFFER, 0, bytes, GL_MAP_READ_BIT);
    if (words)
        add_all(commands, from, words, stride / 4);
    gl->BindBuffer(GL_ARRAY_BUFFER, array);
    gl->DeleteBuffers(1, &copy);
}

/* A part of the call would do other work than it does in the whole. */
static bool knows_its_call(const struct gf_call *call, const struct gf_program *program)
{
    bool has_shape = call->kind == GF_CALL_DISPATCH || call->arguments->drawcount > 1;
    return has_shape &&
           (program->traits.unknown || gf_shader_uses(&program->memory, GF_USES_CALL_SHAPE));
}

/* A base instance moves every instanced attribute on by whole elements, and gl_InstanceID by none.
 */
static bool can_skip_instances(const struct gf_gl *gl, const struct gf_program *program,
                               const struct gf_buffers *buffers)
{
    return gl->has[GF_GL_BASE_INSTANCE] && !buffers->shares_attributes &&
           !program->traits.unknown && !gf_shader_uses(&program->memory, GF_USES_INSTANCE);
}

void gf_commands_init(struct gf_commands *commands, const struct gf_device *device,
                      const struct gf_call *call, const struct gf_programs *programs,
                      const struct gf_buffers *buffers)
{
    const struct gf_call_arguments *from = call->arguments;
    *commands = (struct gf_commands){device->gl, call->kind == GF_CALL_DISPATCH};
    if (!from || knows_its_call(call, &programs->whole))
        return;
    commands->skips_instances =
        !commands->is_dispatch && can_skip_instances(device->gl, &programs->whole, buffers);
    commands->mode = from->mode;
    commands->type = from->type;
    if (commands->is_dispatch) {
        commands->step = device->gl->has[GF_GL_COMPUTE];
    } else if (from->mode == GL_PATCHES) {
        commands->step = gf_gl_integer(device->gl, GL_PATCH_VERTICES);
    } else if (from->mode < GF_COUNT(modes)) {
        commands->step = modes[from->mode].step;
        commands->overlap = modes[from->mode].overlap;
    }

    if (commands->step && from->is_indirect)
        add_indirect(commands, device, from);
    else if (commands->step)
        add_all(commands, from, NULL, 0);
}

static int64_t instances_before(const struct gf_command *item, int64_t in_piece, double place)
{
    int64_t skipped = (int64_t)(place / (double)item->count) / in_piece * in_piece;
    return GF_MIN(skipped, item->instances - in_piece);
}

struct gf_command gf_commands_cut(const struct gf_commands *commands, double place, double size)
{
    const struct gf_command *item = commands->items;
    for (; item < commands->items + commands->count - 1; item++) {
        if (place < (double)item->count * (double)item->instances)
            break;
        place -= (double)item->count * (double)item->instances;
    }

    struct gf_command piece = *item;
    piece.instances = (int64_t)GF_CLAMP(size / (double)item->count, 1, (double)item->instances);
    int64_t count = GF_MAX((int64_t)size / commands->step, 1) * commands->step;
    if (count + commands->overlap >= item->count) {
        if (commands->skips_instances)
            piece.base_instance += instances_before(item, piece.instances, place);
        return piece;
    }
    int64_t skipped = (int64_t)(place / (double)item->instances) / count * count;
    skipped = commands->is_dispatch ? 0 : GF_MIN(skipped, item->count - 1) / count * count;
    piece.first += skipped * first_step(commands);
    piece.count = GF_MIN(count + commands->overlap, item->count - skipped);
    return piece;
}

struct gf_command gf_commands_least(const struct gf_commands *commands, struct gf_command of)
{
    of.count = GF_MIN(of.count, commands->step + commands->overlap);
    of.instances = 1;
    return of;
}

static void issue_elements(const struct gf_commands *commands, struct gf_command command)
{
    const struct gf_gl *gl = commands->gl;
    GLenum mode = commands->mode, type = commands->type;
    GLsizei count = (GLsizei)command.count, instances = (GLsizei)command.instances;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL passes an offset as a pointer
    const void *indices = (const void *)(intptr_t)command.first;
    if (command.base_instance)
        gl->DrawElementsInstancedBaseVertexBaseInstance(mode, count, type, indices, instances,
                                                        command.base_vertex, command.base_instance);
    else if (command.base_vertex)
        gl->DrawElementsInstancedBaseVertex(mode, count, type, indices, instances,
                                            command.base_vertex);
    else if (instances > 1)
        gl->DrawElementsInstanced(mode, count, type, indices, instances);
    else
        gl->DrawElements(mode, count, type, indices);
}

void gf_commands_issue(const struct gf_commands *commands, struct gf_command command)
{
    const struct gf_gl *gl = commands->gl;
    GLint first = (GLint)command.first;
    GLsizei count = (GLsizei)command.count, instances = (GLsizei)command.instances;
    if (commands->is_dispatch)
        gl->DispatchCompute(count, instances, 1);
    else if (commands->type)
        issue_elements(commands, command);
    else if (command.base_instance)
        gl->DrawArraysInstancedBaseInstance(commands->mode, first, count, instances,
                                            command.base_instance);
    else if (instances > 1)
        gl->DrawArraysInstanced(commands->mode, first, count, instances);
    else
        gl->DrawArrays(commands->mode, first, count);
}
