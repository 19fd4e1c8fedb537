/*
 * Which members of each record go under which keys. Copying, encoding, the command's reader and
 * docs/log.schema.json all follow this.
 */
#pragma once

#include "output/record.h"

enum gf_line_type {
    GF_LINE_RUN,
    GF_LINE_CONTEXT,
    GF_LINE_PROGRAM,
    GF_LINE_SHADER,
    GF_LINE_SITE,
    GF_LINE_DRAW,
    GF_LINE_OP,
    GF_LINE_PASS,
    GF_LINE_FRAME,
    GF_LINE_PICTURE,
    GF_LINE_END,
    GF_LINE_CONTEXT_GONE, /* travels with the lines, but is not written */
};

struct gf_variable {
    const char *name;
    const char *value;
};

struct gf_run_record {
    int64_t format;
    const char *version;
    int64_t pid;
    const char *const *command;
    size_t argument_count;
    const char *started;
    struct gf_origin {
        int64_t s;
        int64_t ns;
    } origin;
    const struct gf_variable *settings;
    size_t setting_count;
    struct gf_system {
        const char *kernel;
        const char *machine;
        const char *board;
        const struct gf_variable *environment;
        size_t variable_count;
    } system;
};

/* A frame, and what only the log knows about it. */
struct gf_frame_line {
    struct gf_frame_record record;
    int64_t dropped;
};

struct gf_end_record {
    int64_t frames;
    int64_t dropped;
};

/* Those that point to more come last, from the strings on. */
enum gf_field_kind {
    GF_FIELD_NUMBER,     /* int64_t, unless negative */
    GF_FIELD_READING,    /* the same, from a counter, so it may fill all 63 bits */
    GF_FIELD_TALLY,      /* int64_t, if positive */
    GF_FIELD_MOMENT,     /* int64_t on CLOCK_BOOTTIME, written from the origin */
    GF_FIELD_SIZE,       /* int, if positive */
    GF_FIELD_SERIAL,     /* uint32_t, unless 0 */
    GF_FIELD_SEVERAL,    /* uint32_t, if above 1 */
    GF_FIELD_ADDRESS,    /* uint64_t */
    GF_FIELD_ID,         /* uint32_t in hex, unless 0 */
    GF_FIELD_HASH,       /* uint64_t in hex, unless 0 */
    GF_FIELD_RATIO,      /* double to four digits, unless negative */
    GF_FIELD_REAL,       /* double */
    GF_FIELD_BOOLEAN,    /* bool */
    GF_FIELD_FLAG,       /* bool, if set */
    GF_FIELD_DENIAL,     /* bool, written as false if set */
    GF_FIELD_WORD,       /* an enum, as its entry in `words`, unless that is empty */
    GF_FIELD_LASTING,    /* a string that need not be copied */
    GF_FIELD_STALL_KIND, /* the same, naming one of gf_stall_kinds */
    GF_FIELD_TEXT,       /* any other string */
    GF_FIELD_OBJECT,     /* a struct, unless it gives no keys */
    GF_FIELD_INLINE,     /* a struct whose keys join its parent's */
    GF_FIELD_LIST,       /* a pointer to items, unless there are none */
    GF_FIELD_DICTIONARY, /* the same, as an object keyed by each item's first member */
};

enum gf_presence {
    GF_OPTIONAL,
    GF_ALWAYS, /* in what this version writes */
    GF_VITAL,  /* the same, and a line that lacks it cannot be read */
};

struct gf_field {
    const char *key;
    size_t offset;
    enum gf_field_kind kind;
    enum gf_presence presence;
    const struct gf_layout *layout; /* of the struct, or of an item */
    size_t count_offset;            /* of the size_t that counts the items */
    const char *const *words;       /* all that it can say, ended by NULL */
    const char *schema;             /* what else holds, as the members of a JSON Schema */
};

/* An item whose last field has no key is written as that field's bare value. */
struct gf_layout {
    size_t size;
    const struct gf_field *fields;
    size_t field_count;
    /* If set, the fields are inline alternatives. Gives the layout of the one to write, or NULL. */
    const struct gf_layout *(*choose)(const void *value);
};

struct gf_line_layout {
    const char *type;
    const struct gf_layout *layout;
};

/* Indexed by enum gf_detail, and ended by NULL. */
extern const char *const gf_detail_names[];

/* Indexed by enum gf_line_type. */
extern const struct gf_line_layout gf_line_layouts[];

/* Parts of lines that a report repeats. */
extern const struct gf_layout *const gf_texture_layout, *const gf_buffer_layout,
                                                            *const gf_target_layout;

static inline const void *gf_field_in(const struct gf_field *field, const void *record)
{
    return (const unsigned char *)record + field->offset;
}

static inline size_t gf_field_item_count(const struct gf_field *field, const void *record)
{
    return *(const size_t *)((const unsigned char *)record + field->count_offset);
}
