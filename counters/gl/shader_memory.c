#include "counters/gl/shader_memory.h"

#include "counters/gl/glsl_tokens.h"
#include "util/map.h"

/* By the start of a word; the first match counts. */
static const struct {
    const char *prefix;
    enum gf_shader_use use;
} words[] = {
    {"samplerBuffer", GF_USES_BUFFERS}, {"sampler", GF_USES_TEXTURES},
    {"gl_FragCoord", GF_USES_POSITION}, {"gl_NumWorkGroups", GF_USES_CALL_SHAPE},
    {"gl_DrawID", GF_USES_CALL_SHAPE},  {"atomic", GF_USES_ATOMICS},
    {"imageAtomic", GF_USES_ATOMICS},   {"coherent", GF_USES_ATOMICS},
    {"volatile", GF_USES_ATOMICS},
};

struct scan {
    struct gf_shader_memory *memory;
    struct gf_map macros;
    const char *macro_end;
    int braces, brackets;
    bool is_read_only; /* the declaration in hand */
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

/* What a macro or a struct declares may go by any name. A parameter is no new memory. */
static void note_declaration(struct scan *scan, struct token type)
{
    if (type.text < scan->macro_end || scan->braces > 0)
        scan->memory->written = UINT64_MAX;
    if (scan->is_read_only || scan->brackets > 0)
        return;
    for (struct token name = after(type); name.length && !strchr(";{", *name.text);
         name = after(name)) {
        if (is_name_character(*name.text))
            scan->memory->written |=
                gf_map_find(&scan->macros, hash_of(name)) ? UINT64_MAX : filter_bit(name);
    }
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
    struct scan scan = {memory, GF_MAP_OF(bool), source};
    for (struct token token = after((struct token){source}); token.length; token = after(token)) {
        memory->uses[is_fragment_stage] |= use_of(token);
        if (is(token, "buffer") || declares_image(token)) {
            memory->uses[is_fragment_stage] |= GF_USES_BUFFERS;
            note_declaration(&scan, token);
        } else if (is(token, "define")) {
            note_macro(&scan, after(token));
        } else if (token.text >= scan.macro_end) {
            scan.braces += is(token, "{") - is(token, "}");
            scan.brackets += is(token, "(") - is(token, ")");
            scan.is_read_only =
                is(token, "readonly") || (scan.is_read_only && !strchr(";{}#", *token.text));
        }
    }
    /* Branches of the preprocessor have left the count in doubt. */
    if (scan.braces || scan.brackets)
        memory->written = UINT64_MAX;
    gf_map_clear(&scan.macros);
}

void gf_shader_memory_merge(struct gf_shader_memory *whole, const struct gf_shader_memory *part)
{
    whole->uses[0] |= part->uses[0];
    whole->uses[1] |= part->uses[1];
    whole->written |= part->written;
}

bool gf_shader_may_write(const struct gf_shader_memory *memory, const char *name)
{
    return memory->written & filter_bit(after((struct token){name, 0}));
}
