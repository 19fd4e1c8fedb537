#include "counters/gl/shader_scan.h"

#include "counters/gl/glsl_tokens.h"
#include "util/map.h"

/* Each round follows values back through one more function or loop. */
#define MAX_ROUNDS 6

struct name_facts {
    bool from_texels;
    bool is_uniform;
    bool discards_on_texels; /* a function */
};

/* The kinds of statement that a token may be inside. */
enum region {
    LOOP,
    TEXEL_IF,             /* with its else */
    TEXEL_BRANCH,         /* that, or a switch */
    TEXEL_BRANCH_IN_LOOP, /* one that a loop takes anew in each turn */
    AFTER_TEXEL_CONTINUE, /* the rest of a loop, which such a branch may skip */
    REGION_COUNT,
};

struct scan {
    struct gf_map names;
    struct gf_map *origins; /* names that are followed in place of texels, or NULL */
    bool learnt;
    struct gf_shader_traits *traits;
    struct token function; /* the one being read */
    int depth;
    const char *region_ends[REGION_COUNT]; /* of the outermost of each kind; NULL before any */
};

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
    bool is_origin = scan->origins ? gf_map_find(scan->origins, hash_of(token)) != NULL
                                   : names_a_lookup && is(after(token), "(");
    return is_origin || facts_of(scan, token).from_texels;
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

static void note_macro(struct scan *scan, struct token keyword)
{
    struct token name = after(keyword);
    const char *line_end = name.text + strcspn(name.text, "\n");
    for (struct token token = after(name); token.length && token.text < line_end;
         token = after(token)) {
        if (comes_from_texels(scan, token) || starts_with(token, "texture"))
            mark_from_texels(scan, name);
    }
}

static void note_uniforms(struct scan *scan, struct token keyword)
{
    for (struct token token = after(keyword); token.length && !strchr(";{", *token.text);
         token = after(token)) {
        struct name_facts *facts = gf_map_insert(&scan->names, hash_of(token));
        if (facts)
            facts->is_uniform = true;
    }
}

static void note_fetch(struct scan *scan, struct token function)
{
    struct token sampler = after(after(function));
    /* A function's parameter could stand for any sampler. */
    scan->traits->fetched_samplers |=
        facts_of(scan, sampler).is_uniform ? filter_bit(sampler) : UINT64_MAX;
}

/* Where the statement that begins with `token` ends, with any else that follows it. */
static const char *statement_end(struct token token)
{
    for (int depth = 0; token.length; token = after(token)) {
        depth += (is(token, "(") || is(token, "{")) - (is(token, ")") || is(token, "}"));
        if (depth <= 0 && strchr(";}", *token.text) && !is(after(token), "else"))
            break;
    }
    return token.text;
}

static bool is_in(const struct scan *scan, enum region region, struct token token)
{
    return scan->region_ends[region] && token.text < scan->region_ends[region];
}

static void enter(struct scan *scan, enum region region, struct token keyword)
{
    if (!is_in(scan, region, keyword))
        scan->region_ends[region] = statement_end(keyword);
}

static void note_loop(struct scan *scan, struct token keyword)
{
    enter(scan, LOOP, keyword);
    scan->traits->loops_on_texels |=
        !is(keyword, "do") && uses_texels(scan, after(after(keyword)), "");
}

static void note_branch(struct scan *scan, struct token keyword)
{
    if (!uses_texels(scan, after(after(keyword)), ""))
        return;
    scan->traits->branches_on_texels = true;
    enter(scan, TEXEL_BRANCH, keyword);
    if (is(keyword, "if"))
        enter(scan, TEXEL_IF, keyword);
    if (is_in(scan, LOOP, keyword))
        enter(scan, TEXEL_BRANCH_IN_LOOP, keyword);
}

static void note_break(struct scan *scan, struct token keyword)
{
    scan->traits->loops_on_texels |=
        is_in(scan, TEXEL_IF, keyword) || is_in(scan, AFTER_TEXEL_CONTINUE, keyword);
}

static void note_continue(struct scan *scan, struct token keyword)
{
    if (is_in(scan, TEXEL_BRANCH_IN_LOOP, keyword))
        scan->region_ends[AFTER_TEXEL_CONTINUE] = scan->region_ends[LOOP];
}

/* Whether a texel decides which turns of a loop come to this token. */
static bool turns_on_texels(const struct scan *scan, struct token token)
{
    return is_in(scan, TEXEL_BRANCH_IN_LOOP, token) || is_in(scan, AFTER_TEXEL_CONTINUE, token);
}

static void note_return(struct scan *scan, struct token keyword)
{
    scan->traits->loops_on_texels |= turns_on_texels(scan, keyword);
    if (is_in(scan, TEXEL_BRANCH, keyword) || uses_texels(scan, after(keyword), ";"))
        mark_from_texels(scan, scan->function);
}

static void mark_function_as_discarding(struct scan *scan)
{
    struct name_facts *facts = gf_map_insert(&scan->names, hash_of(scan->function));
    if (facts && !facts->discards_on_texels)
        facts->discards_on_texels = scan->learnt = true;
}

static void note_discard(struct scan *scan, struct token keyword)
{
    scan->traits->loops_on_texels |= turns_on_texels(scan, keyword);
    if (is_in(scan, TEXEL_BRANCH, keyword))
        mark_function_as_discarding(scan);
}

static void note_call(struct scan *scan, struct token name)
{
    if (!facts_of(scan, name).discards_on_texels)
        return;
    scan->traits->loops_on_texels |= is_in(scan, LOOP, name);
    mark_function_as_discarding(scan);
}

static void note_hidden_memory(struct scan *scan, struct token extension)
{
    (void)extension;
    scan->traits->hidden_memory = true;
}

static const struct {
    const char *word;
    void (*note)(struct scan *scan, struct token token);
    bool is_prefix;
} keywords[] = {
    {"for", note_loop},
    {"while", note_loop},
    {"do", note_loop},
    {"if", note_branch},
    {"switch", note_branch},
    {"break", note_break},
    {"continue", note_continue},
    {"return", note_return},
    {"discard", note_discard},
    {"demote", note_discard},
    {"terminateInvocation", note_discard},
    {"define", note_macro},
    {"uniform", note_uniforms},
    {"texelFetch", note_fetch, .is_prefix = true},
    {"GL_ARB_bindless_texture", note_hidden_memory},
    {"GL_NV_bindless_texture", note_hidden_memory},
    {"GL_NV_gpu_shader5", note_hidden_memory},
    {"GL_NV_shader_buffer", note_hidden_memory, .is_prefix = true},
};

static void note_word(struct scan *scan, struct token token)
{
    for (size_t i = 0; i < GF_COUNT(keywords); i++) {
        if ((keywords[i].is_prefix ? starts_with : is)(token, keywords[i].word))
            keywords[i].note(scan, token);
    }
}

/* An assignment, or an increment that is a whole statement. */
static bool changes_variable(struct token token)
{
    return is(token, "=") ||
           ((starts_with(token, "++") || starts_with(token, "--")) && is(after(after(token)), ";"));
}

static void read_once(struct scan *scan, const char *source, bool is_fragment_stage)
{
    struct token variable = {source, 0}; /* the last name outside fields and subscripts */
    struct token previous = variable;
    bool is_declared = false; /* that name follows a type, so it has no value from another turn */
    int subscripts = 0;
    for (struct token token = after(previous); token.length; token = after(previous = token)) {
        subscripts += is(token, "[") - is(token, "]");
        scan->depth += is(token, "{") - is(token, "}");
        if (is_name_character(*token.text)) {
            note_word(scan, token);
            if (!is(previous, ".") && subscripts == 0) {
                variable = token;
                is_declared = is_name_character(*previous.text) && !is(previous, "else");
            }
        } else if (is(token, "=") && uses_texels(scan, after(token), ";,")) {
            mark_from_texels(scan, variable);
            scan->traits->branches_on_texels |= !is_fragment_stage;
        } else if (turns_on_texels(scan, token) && !is_declared && changes_variable(token)) {
            mark_from_texels(scan, variable);
        } else if (is(token, "(") && scan->depth == 0) {
            scan->function = previous;
        } else if (is(token, "(")) {
            note_call(scan, previous);
        }
    }
}

static void follow(const char *source, struct gf_map *origins, bool is_fragment_stage,
                   struct gf_shader_traits *traits)
{
    struct scan scan = {.names = GF_MAP_OF(struct name_facts), .learnt = true};
    for (int round = 0; round < MAX_ROUNDS && scan.learnt; round++) {
        scan = (struct scan){.names = scan.names, .origins = origins, .traits = traits};
        read_once(&scan, source, is_fragment_stage);
    }
    gf_map_clear(&scan.names);
}

void gf_shader_scan(const char *source, bool is_fragment_stage, struct gf_shader_traits *traits)
{
    follow(source, NULL, is_fragment_stage, traits);
}

bool gf_shader_loops_on(const char *source, struct gf_map *names)
{
    struct gf_shader_traits traits = {0};
    follow(source, names, true, &traits);
    return traits.loops_on_texels;
}

bool gf_shader_may_fetch(const struct gf_shader_traits *traits, const char *uniform)
{
    return traits->fetched_samplers & filter_bit(after((struct token){uniform, 0}));
}
