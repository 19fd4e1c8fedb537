#include "counters/gl/shader_scan.h"

#include "util/map.h"
#include "util/util.h"

/* Each round follows values back through one more function or loop. */
#define MAX_ROUNDS 6
#define MAX_NESTING 64

struct token {
    const char *text;
    size_t length; /* 0 at the end of the source */
};

struct name_facts {
    bool from_texels;
    bool is_uniform;
};

struct scan {
    struct gf_map names;
    bool learnt;
    struct gf_shader_traits *traits;
    struct token function; /* the one being read */
    int depth;
    uint64_t texel_blocks; /* a bit for each open block that a texel let us into */
    bool after_texel_branch;
};

static const char *skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\\");
        if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
            return text;
        const char *closer = text[1] == '/' ? "\n" : "*/";
        const char *end = strstr(text + 2, closer);
        text = end ? end + strlen(closer) : text + strlen(text);
    }
}

static bool is_name_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static struct token after(struct token token)
{
    struct token next = {skip_blanks(token.text + token.length), 0};
    while (is_name_character(next.text[next.length]))
        next.length++;
    if (!next.length && *next.text)
        next.length = strchr("=!<>", next.text[0]) && next.text[1] == '=' ? 2 : 1;
    return next;
}

static bool starts_with(struct token token, const char *prefix)
{
    return *token.text == *prefix && strncmp(token.text, prefix, strlen(prefix)) == 0;
}

static bool is(struct token token, const char *word)
{
    return starts_with(token, word) && token.length == strlen(word);
}

static uint64_t hash_of(struct token token)
{
    return gf_hash_bytes(GF_HASH_SEED, token.text, token.length);
}

static uint64_t filter_bit(struct token name)
{
    return UINT64_C(1) << (hash_of(name) % 64);
}

static struct name_facts facts_of(const struct scan *scan, struct token name)
{
    const struct name_facts *facts = gf_map_find(&scan->names, hash_of(name));
    return facts ? *facts : (struct name_facts){0};
}

static void mark_from_texels(struct scan *scan, struct token name)
{
    struct name_facts *facts = name.length ? gf_map_insert(&scan->names, hash_of(name)) : NULL;
    if (facts && !facts->from_texels)
        facts->from_texels = scan->learnt = true;
}

static bool comes_from_texels(const struct scan *scan, struct token token)
{
    bool names_a_lookup = starts_with(token, "texture") || starts_with(token, "texelFetch") ||
                          starts_with(token, "shadow1D") || starts_with(token, "shadow2D");
    return (names_a_lookup && is(after(token), "(")) || facts_of(scan, token).from_texels;
}

/* Reads an expression up to its closing bracket, or to one of `enders` outside brackets. */
static bool uses_texels(const struct scan *scan, struct token token, const char *enders)
{
    for (int depth = 0; token.length; token = after(token)) {
        depth += is(token, "(") - is(token, ")");
        if (depth < 0 || is(token, "{") || (depth == 0 && strchr(enders, *token.text)))
            return false;
        if (comes_from_texels(scan, token))
            return true;
    }
    return false;
}

static void note_macro(struct scan *scan, struct token name)
{
    const char *line_end = name.text + strcspn(name.text, "\n");
    for (struct token token = after(name); token.length && token.text < line_end;
         token = after(token)) {
        if (comes_from_texels(scan, token) || starts_with(token, "texture"))
            mark_from_texels(scan, name);
    }
}

static void note_uniforms(struct scan *scan, struct token token)
{
    for (; token.length && !strchr(";{", *token.text); token = after(token)) {
        struct name_facts *facts = gf_map_insert(&scan->names, hash_of(token));
        if (facts)
            facts->is_uniform = true;
    }
}

static void note_fetch(struct scan *scan, struct token sampler)
{
    /* A function's parameter could stand for any sampler. */
    scan->traits->fetched_samplers |=
        facts_of(scan, sampler).is_uniform ? filter_bit(sampler) : UINT64_MAX;
}

static void note_block(struct scan *scan, struct token brace)
{
    if (is(brace, "{"))
        scan->depth++;
    uint64_t bit = UINT64_C(1) << GF_CLAMP(scan->depth, 0, MAX_NESTING - 1);
    if (is(brace, "}")) {
        scan->texel_blocks &= ~bit;
        scan->depth--;
    } else if (scan->after_texel_branch) {
        scan->texel_blocks |= bit;
    }
    scan->after_texel_branch = false;
}

static void note_keyword(struct scan *scan, struct token token)
{
    struct gf_shader_traits *traits = scan->traits;
    if (is(token, "for") || is(token, "while")) {
        traits->loops_on_texels |= uses_texels(scan, after(after(token)), "");
    } else if (is(token, "if") || is(token, "switch")) {
        bool on_texels = uses_texels(scan, after(after(token)), "");
        traits->branches_on_texels |= on_texels;
        scan->after_texel_branch |= on_texels && is(token, "if");
    } else if (is(token, "break")) {
        traits->loops_on_texels |= scan->after_texel_branch || scan->texel_blocks;
    } else if (is(token, "return") && uses_texels(scan, after(token), ";")) {
        mark_from_texels(scan, scan->function);
    } else if (is(token, "define")) {
        note_macro(scan, after(token));
    } else if (is(token, "uniform")) {
        note_uniforms(scan, after(token));
    } else if (starts_with(token, "texelFetch")) {
        note_fetch(scan, after(after(token)));
    } else if (is(token, "GL_ARB_bindless_texture") || is(token, "GL_NV_bindless_texture") ||
               is(token, "GL_NV_gpu_shader5") || starts_with(token, "GL_NV_shader_buffer")) {
        traits->hidden_memory = true;
    }
}

static void read_once(struct scan *scan, const char *source, bool is_fragment_stage)
{
    struct token variable = {source, 0}; /* the last name outside fields and subscripts */
    struct token previous = variable;
    int subscripts = 0;
    for (struct token token = after(previous); token.length; token = after(previous = token)) {
        subscripts += is(token, "[") - is(token, "]");
        if (is_name_character(*token.text)) {
            note_keyword(scan, token);
            if (!is(previous, ".") && subscripts == 0)
                variable = token;
        } else if (is(token, "=") && uses_texels(scan, after(token), ";,")) {
            mark_from_texels(scan, variable);
            scan->traits->branches_on_texels |= !is_fragment_stage;
        } else if (is(token, "(") && scan->depth == 0) {
            scan->function = previous;
        } else if (is(token, "{") || is(token, "}")) {
            note_block(scan, token);
        } else if (is(token, ";")) {
            scan->after_texel_branch = false;
        }
    }
}

void gf_shader_scan(const char *source, bool is_fragment_stage, struct gf_shader_traits *traits)
{
    struct scan scan = {.names = GF_MAP_OF(struct name_facts), .learnt = true};
    for (int round = 0; round < MAX_ROUNDS && scan.learnt; round++) {
        scan = (struct scan){.names = scan.names, .traits = traits};
        read_once(&scan, source, is_fragment_stage);
    }
    gf_map_clear(&scan.names);
}

bool gf_shader_may_fetch(const struct gf_shader_traits *traits, const char *uniform)
{
    return traits->fetched_samplers & filter_bit(after((struct token){uniform, 0}));
}
