#include "output/entry.h"

#include <pthread.h>

#include "output/queue.h"

#define MAX_POINTERS 15

/* Where a record can point to more. Most do not, and this shows it without a walk of the layout. */
static struct pointers {
    uint16_t count; /* of which only so many have an offset here */
    uint16_t offsets[MAX_POINTERS];
} pointers_by_type[GF_LINE_CONTEXT_GONE + 1];

/* With no `block`, packing only adds up the size. */
struct packer {
    unsigned char *block;
    size_t size;
    const struct gf_text_keeper *keeper;
    enum gf_field_kind first_kind; /* Earlier ones need nothing in this pass. */
};

static void *append(struct packer *packer, const void *bytes, size_t size)
{
    void *copy = packer->block ? memcpy(packer->block + packer->size, bytes, size) : NULL;
    packer->size += (size + GF_QUEUE_ALIGNMENT - 1) / GF_QUEUE_ALIGNMENT * GF_QUEUE_ALIGNMENT;
    return copy;
}

static unsigned char *advance(unsigned char *copy, size_t offset)
{
    return copy ? copy + offset : NULL;
}

static bool is_struct(const struct gf_field *field)
{
    return field->kind == GF_FIELD_OBJECT || field->kind == GF_FIELD_INLINE;
}

/* NOLINTBEGIN(misc-no-recursion): the layouts are a few levels deep, whatever the input. */
static void pack_members(struct packer *packer, const struct gf_layout *layout, const void *record,
                         unsigned char *copy);

static void *pack_items(struct packer *packer, const struct gf_layout *layout,
                        const unsigned char *items, size_t count)
{
    if (!items)
        return NULL;
    unsigned char *copy = append(packer, items, count * layout->size);
    bool is_flat = true;
    for (size_t i = 0; is_flat && i < layout->field_count; i++)
        is_flat = layout->fields[i].kind < packer->first_kind;
    for (size_t at = 0; !is_flat && at < count * layout->size; at += layout->size)
        pack_members(packer, layout, items + at, advance(copy, at));
    return copy;
}

/* Appends what `record` points to, and points `copy` there. */
static void pack_members(struct packer *packer, const struct gf_layout *layout, const void *record,
                         unsigned char *copy)
{
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        if (field->kind < packer->first_kind)
            continue;
        if (is_struct(field)) {
            pack_members(packer, field->layout, gf_field_in(field, record),
                         advance(copy, field->offset));
            continue;
        }

        const void *target;
        memcpy(&target, gf_field_in(field, record), sizeof(target));
        if (field->layout)
            target = pack_items(packer, field->layout, target, gf_field_item_count(field, record));
        else if (target && packer->keeper)
            target = packer->keeper->keep(packer->keeper->data, target, field->kind);
        else if (target)
            target = append(packer, target, strlen(target) + 1);
        if (copy)
            memcpy(copy + field->offset, &target, sizeof(target));
    }
}

static void find_pointers(struct pointers *found, const struct gf_layout *layout, size_t offset)
{
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        if (is_struct(field))
            find_pointers(found, field->layout, offset + field->offset);
        else if (field->kind >= GF_FIELD_TEXT && found->count++ < MAX_POINTERS)
            found->offsets[found->count - 1] = offset + field->offset;
    }
}
/* NOLINTEND(misc-no-recursion) */

static void find_all_pointers(void)
{
    for (size_t type = 0; type < GF_COUNT(pointers_by_type); type++)
        find_pointers(&pointers_by_type[type], gf_line_layouts[type].layout, 0);
}

static bool points_to_nothing(enum gf_line_type type, const unsigned char *record)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_all_pointers);
    const struct pointers *pointers = &pointers_by_type[type];
    const void *target = NULL;
    for (size_t i = 0; !target && i < GF_MIN(pointers->count, MAX_POINTERS); i++)
        memcpy(&target, record + pointers->offsets[i], sizeof(target));
    return !target && pointers->count <= MAX_POINTERS;
}

static size_t pack(struct gf_entry *entry, enum gf_line_type type, const void *record,
                   const struct gf_text_keeper *keeper)
{
    struct packer packer = {(unsigned char *)entry, sizeof(*entry), keeper, GF_FIELD_TEXT};
    if (keeper)
        packer.first_kind = entry ? GF_FIELD_LASTING : GF_FIELD_OBJECT;
    const struct gf_layout *layout = gf_line_layouts[type].layout;
    if (!keeper && points_to_nothing(type, record))
        append(&packer, record, layout->size);
    else
        pack_items(&packer, layout, record, 1);
    return packer.size;
}

size_t gf_entry_size(enum gf_line_type type, const void *record,
                     const struct gf_text_keeper *keeper)
{
    return pack(NULL, type, record, keeper);
}

void gf_entry_init(struct gf_entry *entry, enum gf_line_type type, const void *record,
                   const struct gf_text_keeper *keeper)
{
    entry->type = type;
    entry->size = pack(entry, type, record, keeper);
}

uint32_t gf_record_context(enum gf_line_type type, const void *record)
{
    switch (type) {
    case GF_LINE_CONTEXT:
        return ((const struct gf_context_record *)record)->context;
    case GF_LINE_DRAW:
    case GF_LINE_OP:
        return ((const struct gf_work_record *)record)->context;
    case GF_LINE_PASS:
        return ((const struct gf_pass_record *)record)->context;
    case GF_LINE_FRAME:
        return ((const struct gf_frame_line *)record)->record.context;
    case GF_LINE_PICTURE:
        return ((const struct gf_picture_record *)record)->context;
    case GF_LINE_CONTEXT_GONE:
        return *(const uint32_t *)record;
    default:
        return 0;
    }
}
