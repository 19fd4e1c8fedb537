#include "output/entry.h"

#include "output/queue.h"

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
        if (field->kind == GF_FIELD_OBJECT || field->kind == GF_FIELD_INLINE) {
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
/* NOLINTEND(misc-no-recursion) */

static size_t pack(struct gf_entry *entry, enum gf_line_type type, const void *record,
                   const struct gf_text_keeper *keeper)
{
    struct packer packer = {(unsigned char *)entry, sizeof(*entry), keeper, GF_FIELD_TEXT};
    if (keeper)
        packer.first_kind = entry ? GF_FIELD_LASTING : GF_FIELD_OBJECT;
    pack_items(&packer, gf_line_layouts[type].layout, record, 1);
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
