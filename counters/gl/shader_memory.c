#include "counters/gl/shader_memory.h"

#include "counters/gl/glsl_tokens.h"
#include "counters/gl/shader_scan.h"
#include "util/map.h"

/* By the start of a word; the first match counts. */
static const struct {
    const char *prefix;
    enum gf_shader_use use;
} words[] = {
    {"samplerBuffer", GF_USES_BUFFERS},    {"sampler", GF_USES_TEXTURES},
    {"gl_FragCoord", GF_USES_POSITION},    {"gl_NumWorkGroups", GF_USES_CALL_SHAPE},
    {"gl_DrawID", GF_USES_CALL_SHAPE},     {"atomic", GF_USES_ATOMICS},
    {"imageAtomic", GF_USES_ATOMICS},      {"coherent", GF_USES_ATOMICS},
    {"volatile", GF_USES_ATOMICS},         {"gl_Instance", GF_USES_INSTANCE},
    {"gl_BaseInstance", GF_USES_INSTANCE},
};

struct scan {
    struct gf_shader_memory *memory;
    struct gf_map macros;
    struct gf_map rewritten; /* the variables that it may both read and write */
    const char *macro_end;
    int braces, brackets;
    int macro_brackets;               /* how many are open just inside a macro's arguments, or 0 */
    bool is_read_only, is_write_only; /* the declaration in hand */
    unsigned *uses;
};

/* Types for integers are those for floats, with an i or a u in front. */
static bool is_or_is_type(struct token token, const char *prefix)
{
    return starts_with(token, prefix) ||
           (strchr("iu", *token.text) && starts_with((struct token){token.text + 1}, prefix));
}

static bool declares_image(struct token token)
{
    return is_or_is_type(token, "image1D") || is_or_is_type(token, "image2D") ||
           is_or_is_type(token, "image3D") || is_or_is_type(token, "imageCube") ||
           is_or_is_type(token, "imageBuffer") || is_or_is_type(token, "i64image") ||
           starts_with(token, "u64image");
}

static void note_macro(struct scan *scan, struct token name)
{
    const char *end = name.text;
    do
        end = strchrnul(end + !!*end, '\n');
    while (*end && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')));
    scan->macro_end = end;
    if (is(name, "readonly") || !gf_map_insert(&scan->macros, hash_of(name)))
        scan->memory->written = UINT64_MAX;
}

static bool is_macro(struct scan *scan, struct token token)
{
    return gf_map_find(&scan->macros, hash_of(token));
}

/* A block's members and instance, or the images of a declaration. */
static void note_rewritten(struct scan *scan, struct token token)
{
    for (int braces = 0; token.length && (braces > 0 || !is(token, ";")); token = after(token)) {
        braces += is(token, "{") - is(token, "}");
        if (is_name_character(*token.text) && strchr("[,;", *after(token).text) &&
            !gf_map_insert(&scan->rewritten, hash_of(token)))
            scan->memory->loops_on_writes = true;
    }
}

/* What a macro or a struct declares may go by any name. A parameter is no new memory. */
static void note_declaration(struct scan *scan, struct token type)
{
    struct gf_shader_memory *memory = scan->memory;
    if (type.text < scan->macro_end || scan->braces > 0 || scan->macro_brackets)
        memory->written = UINT64_MAX;
    if (scan->brackets > 0)
        return;
    for (struct token name = after(type); name.length && !strchr(";{", *name.text);
         name = after(name)) {
        if (is(name, "#") || (!scan->is_read_only && is_macro(scan, name)))
            memory->written = UINT64_MAX;
        else if (is_name_character(*name.text))
            *(scan->is_read_only ? &memory->read_only : &memory->written) |= filter_bit(name);
    }
    if (!scan->is_read_only && !scan->is_write_only)
        note_rewritten(scan, after(type));
}

/* Words that are pasted together, split over lines or included from elsewhere may be any. */
static void note_unseen_words(struct scan *scan, struct token previous, struct token token)
{
    const char *gap = previous.text + previous.length;
    bool is_split = token.text >= scan->macro_end && (memmem(gap, token.text - gap, "\\\n", 2) ||
                                                      memmem(gap, token.text - gap, "\\\r", 2));
    if (is_split || (is(previous, "#") && (is(token, "#") || is(token, "include")))) {
        scan->memory->written = UINT64_MAX;
        *scan->uses |= GF_USES_ATOMICS;
    }
}

/* A macro may end the declaration that a qualifier began, or drop one that it is given. */
static void follow_syntax(struct scan *scan, struct token previous, struct token token)
{
    scan->braces += is(token, "{") - is(token, "}");
    scan->brackets += is(token, "(") - is(token, ")");
    if (scan->brackets < scan->macro_brackets)
        scan->macro_brackets = 0;
    else if (!scan->macro_brackets && is(token, "(") && is_macro(scan, previous))
        scan->macro_brackets = scan->brackets;
    if (scan->brackets)
        return;
    if (strchr(";{}#", *token.text) || is_macro(scan, token))
        scan->is_read_only = scan->is_write_only = false;
    scan->is_read_only |= is(token, "readonly");
    scan->is_write_only |= is(token, "writeonly");
}

static unsigned use_of(struct token token)
{
    for (size_t i = 0; i < GF_COUNT(words); i++) {
        if (is_or_is_type(token, words[i].prefix))
            return words[i].use;
    }
    return is(token, "uniform") && is(after(after(token)), "{") ? GF_USES_BUFFERS : 0;
}

void gf_shader_memory_scan(const char *source, bool is_fragment_stage,
                           struct gf_shader_memory *memory)
{
    struct scan scan = {memory, GF_MAP_OF(bool), GF_MAP_OF(bool), source,
                        .uses = &memory->uses[is_fragment_stage]};
    struct token previous = {source};
    for (struct token token = after(previous); token.length; token = after(previous = token)) {
        *scan.uses |= use_of(token);
        note_unseen_words(&scan, previous, token);
        if (is(token, "buffer") || declares_image(token)) {
            *scan.uses |= GF_USES_BUFFERS;
            note_declaration(&scan, token);
        } else if (is(token, "define")) {
            note_macro(&scan, after(token));
        } else if (token.text >= scan.macro_end) {
            follow_syntax(&scan, previous, token);
        }
    }
    /* Branches of the preprocessor have left the count in doubt. */
    if (scan.braces || scan.brackets)
        memory->written = UINT64_MAX;
    if (scan.rewritten.count)
        memory->loops_on_writes |= gf_shader_loops_on(source, &scan.rewritten);
    gf_map_clear(&scan.macros);
    gf_map_clear(&scan.rewritten);
}

void gf_shader_memory_merge(struct gf_shader_memory *whole, const struct gf_shader_memory *part)
{
    whole->uses[0] |= part->uses[0];
    whole->uses[1] |= part->uses[1];
    whole->written |= part->written;
    whole->read_only |= part->read_only;
    whole->loops_on_writes |= part->loops_on_writes;
}

bool gf_shader_may_write(const struct gf_shader_memory *memory, const char *name)
{
    return (memory->written | ~memory->read_only) & filter_bit(after((struct token){name, 0}));
}
