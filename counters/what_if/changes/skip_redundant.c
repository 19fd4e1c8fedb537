/*
 * Leaves out an upload or a mipmap build whose result is there already. Every byte is compared,
 * every time, so the host's objects hold what they would have held.
 */
#include "counters/what_if/changes/change.h"

#define MAX_DEEDS 256

/* A write that nothing has overwritten since. */
struct deed {
    enum gf_event_kind kind;
    struct gf_write write;
    const char *call;
    int64_t bytes;
    uint64_t hash; /* of the bytes, or of the levels that were built */
};

struct state {
    struct deed deeds[MAX_DEEDS];
    size_t count;
};

static bool is_same_call(const struct deed *a, const struct deed *b)
{
    const struct gf_write *one = &a->write, *other = &b->write;
    return a->call == b->call && a->bytes == b->bytes && one->name == other->name &&
           one->target == other->target && one->format == other->format &&
           one->type == other->type && one->storage == other->storage &&
           memcmp(one->place, other->place, sizeof(one->place)) == 0 &&
           memcmp(one->size, other->size, sizeof(one->size)) == 0;
}

static bool are_apart(const struct deed *a, const struct deed *b, int axis)
{
    bool is_buffer = a->write.kind == GL_BUFFER;
    int64_t start = a->write.place[1 + axis], other_start = b->write.place[1 + axis];
    int64_t length = is_buffer ? a->bytes : a->write.size[axis];
    int64_t other_length = is_buffer ? b->bytes : b->write.size[axis];
    return length && other_length &&
           (start + length <= other_start || other_start + other_length <= start);
}

static bool spoils(const struct deed *next, const struct deed *old)
{
    const struct gf_write *write = &next->write;
    if (write->kind != old->write.kind || write->name != old->write.name)
        return false;
    if (next->kind == GF_EVENT_MIPMAPS && old->kind == GF_EVENT_UPLOAD)
        return old->write.place[0] > 0;
    if (next->kind != GF_EVENT_UPLOAD || old->kind != GF_EVENT_UPLOAD)
        return true;
    bool is_other_face = write->kind == GL_TEXTURE && write->target && old->write.target &&
                         write->target != old->write.target;
    if (write->place[0] != old->write.place[0] || is_other_face)
        return false;
    return write->storage ||
           !(are_apart(next, old, 0) || are_apart(next, old, 1) || are_apart(next, old, 2));
}

static uint64_t hash_level_range(const struct gf_gl *gl, const struct gf_write *write)
{
    static const GLenum names[] = {GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL};
    uint64_t hash = GF_HASH_SEED;
    for (size_t i = 0; (!gl->is_es || gl->has[GF_GL_VERSION_3]) && i < GF_COUNT(names); i++) {
        GLfloat level = 0;
        if (!write->target)
            return 0;
        gl->GetTexParameterfv(write->target, names[i], &level);
        hash = gf_hash_number(hash, (uint64_t)level);
    }
    return hash;
}

/* 0 if what it writes cannot be known, or another hand may write there too. */
static uint64_t hash_of(const struct gf_device *device, const struct deed *deed)
{
    const struct gf_write *write = &deed->write;
    if (gf_is_exposed(write->kind, write->name) ||
        (write->kind == GL_TEXTURE && !gf_write_is_to_own_image(device, write)))
        return 0;
    if (deed->kind == GF_EVENT_MIPMAPS)
        return hash_level_range(device->gl, write);
    struct gf_rows rows = deed->kind == GF_EVENT_UPLOAD
                              ? gf_write_rows(device->gl, write, deed->bytes)
                              : (struct gf_rows){0};
    return rows.bytes > 0 && rows.count > 0 ? gf_rows_hash(rows) : 0;
}

static struct deed deed_of(const struct gf_device *device, const struct gf_occurrence *occurrence)
{
    struct deed deed = {occurrence->kind, occurrence->write, device->host->call,
                        occurrence->write.format ? 0 : occurrence->bytes};
    deed.write.name = gf_write_object(device->gl, &deed.write);
    return deed;
}

/* The bytes are read only for a call that GL has accepted before, and so would read itself. */
static bool repeats(void *data, const struct gf_device *device,
                    const struct gf_occurrence *occurrence)
{
    const struct state *state = data;
    struct deed deed = deed_of(device, occurrence);
    for (size_t i = 0; i < state->count; i++) {
        if (is_same_call(&state->deeds[i], &deed))
            return hash_of(device, &deed) == state->deeds[i].hash;
    }
    return false;
}

static void note(void *data, const struct gf_device *device, const struct gf_occurrence *occurrence)
{
    struct state *state = data;
    if (!occurrence) {
        state->count = 0;
        return;
    }
    struct deed deed = deed_of(device, occurrence);
    for (size_t i = state->count; i-- > 0;) {
        if (spoils(&deed, &state->deeds[i]))
            state->deeds[i] = state->deeds[--state->count];
    }
    if (deed.write.name && state->count < MAX_DEEDS && (deed.hash = hash_of(device, &deed)))
        state->deeds[state->count++] = deed;
}

const struct gf_change gf_skip_redundant_change = {
    .state_bytes = sizeof(struct state), .repeats = repeats, .note = note};
