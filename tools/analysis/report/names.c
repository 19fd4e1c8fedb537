#include "tools/analysis/report/names.h"

#include <fnmatch.h>

/* Resolving a stack is slow, so only those of the heaviest draws are compared. */
#define SURVEYED_SECTIONS 64
#define SURVEYED_ROWS 32
#define SHADER_BYTES 40
#define FUNCTION_BYTES 40

enum purpose {
    DRAWING,
    LINKING,
};

/* What the surveyed stacks show of a function. */
struct use {
    uint64_t caller; /* The first */
    bool has_other_callers;
    size_t last_section; /* From 1 */
    size_t sections;
};

struct gf_naming {
    const struct gf_profile *profile;
    const struct gf_clues *clues;
    struct gf_sites *sites;
    bool is_surveyed;
    struct gf_map uses;           /* By a hash of a stack's purpose and the function's name */
    size_t sections[LINKING + 1]; /* Surveyed ones in which a function has a name */
};

struct gf_naming *gf_naming_create(const struct gf_profile *profile, const struct gf_clues *clues,
                                   struct gf_sites *sites)
{
    struct gf_naming *naming = gf_new(1, sizeof(*naming));
    *naming = (struct gf_naming){profile, clues, sites, .uses = GF_MAP_OF(struct use)};
    return naming;
}

void gf_naming_destroy(struct gf_naming *naming)
{
    if (naming)
        gf_map_clear(&naming->uses);
    free(naming);
}

static struct json_object *stack_of(struct gf_naming *naming, const struct gf_section *section,
                                    uint32_t site)
{
    return gf_sites_resolve(naming->sites, gf_run_site(section->context->run, site));
}

/* NULL past the end too. */
static const char *function_at(const struct json_object *stack, size_t depth)
{
    const struct json_object *call = json_object_array_get_idx(stack, depth);
    const char *function = gf_json_text(call, "function");
    return function ? function : gf_json_text(call, "class");
}

/* Returns whether any function has a name. */
static bool survey_stack(struct gf_naming *naming, size_t section, uint32_t site,
                         enum purpose purpose)
{
    struct json_object *stack = stack_of(naming, naming->profile->sections[section], site);
    bool has_name = false;
    for (size_t depth = 0; depth < gf_json_length(stack); depth++) {
        const char *function = function_at(stack, depth), *caller = function_at(stack, depth + 1);
        if (!function)
            continue;
        struct use *use =
            gf_need(gf_map_insert(&naming->uses, gf_hash_text(GF_HASH_SEED + purpose, function)));
        uint64_t hash = caller && strcmp(caller, function) != 0 ? gf_hash_text(GF_HASH_SEED, caller)
                                                                : use->caller;
        use->has_other_callers |= use->caller && use->caller != hash;
        use->caller = hash;
        use->sections += use->last_section != section + 1;
        use->last_section = section + 1;
        has_name = true;
    }
    json_object_put(stack);
    return has_name;
}

static uint32_t link_site(const struct gf_naming *naming, const struct gf_section *section)
{
    return gf_clues_link_site(naming->clues, section->context->run->serial,
                              section->context->serial);
}

static void survey(struct gf_naming *naming)
{
    naming->is_surveyed = true;
    for (size_t i = 0; i < GF_MIN(naming->profile->section_count, SURVEYED_SECTIONS); i++) {
        const struct gf_section *section = naming->profile->sections[i];
        bool has_name = false;
        for (size_t row = 0; row < GF_MIN(section->row_count, SURVEYED_ROWS); row++)
            has_name |= survey_stack(naming, i, section->rows[row]->site, DRAWING);
        naming->sections[DRAWING] += has_name;
        naming->sections[LINKING] += survey_stack(naming, i, link_site(naming, section), LINKING);
    }
}

static struct use use_of(struct gf_naming *naming, const char *function, enum purpose purpose)
{
    if (!naming->is_surveyed)
        survey(naming);
    const struct use *use =
        gf_map_find(&naming->uses, gf_hash_text(GF_HASH_SEED + purpose, function));
    return use ? *use : (struct use){0};
}

/* The function at that depth, unless it is a library's. */
static const char *own_function(const struct json_object *stack, size_t depth)
{
    static const char libraries[] = "lib@(GL|EGL|epoxy|SDL|glfw|glut|stdc++)*";
    const char *function = function_at(stack, depth);
    const char *module = gf_json_text(json_object_array_get_idx(stack, depth), "module");
    if (!function || (module && fnmatch(libraries, basename(module), FNM_EXTMATCH) == 0))
        return NULL;
    return strstr(function, "std::") == function ? NULL : function;
}

/* With no template arguments, no suffix of the compiler's, and at most one scope. */
static struct gf_phrase shortened(const char *function)
{
    struct gf_phrase name = {0};
    size_t length = 0, last_scope = 0, start = 0;
    for (int depth = 0; *function && (depth || *function != '.') && length < sizeof(name.text) - 1;
         function++) {
        depth += *function == '<';
        if (!depth)
            name.text[length++] = *function;
        if (!depth && length > 1 && strcmp(name.text + length - 2, "::") == 0) {
            start = last_scope;
            last_scope = length;
        }
        depth -= depth && *function == '>';
    }
    return gf_phrase("%s", name.text + start);
}

static void add_cut(struct gf_phrase *phrase, const char *joint, const char *text, size_t bytes)
{
    if (strlen(text) > bytes)
        gf_phrase_add(phrase, joint, "%.*s...", (int)gf_text_whole_bytes(text, bytes - 3), text);
    else if (*text)
        gf_phrase_add(phrase, joint, "%s", text);
}

/* A wrapper has a name that says nothing, or draws for several callers. */
static struct gf_phrase drawing_function(struct gf_naming *naming, const struct gf_row *row)
{
    struct json_object *stack = stack_of(naming, row->section, row->site);
    const char *chosen = NULL;
    for (size_t depth = 0; depth < gf_json_length(stack); depth++) {
        const char *function = own_function(stack, depth);
        if (!function || gf_is_commonplace(function))
            continue;
        chosen = function;
        if (!use_of(naming, function, DRAWING).has_other_callers)
            break;
    }
    struct gf_phrase name = shortened(chosen ? chosen : "");
    json_object_put(stack);
    return name;
}

struct gf_phrase gf_name_of_draw(struct gf_naming *naming, const struct gf_row *row)
{
    struct gf_phrase name = {0};
    const char *label = gf_profile_program_label(naming->profile, row->program);
    if (row->label || label)
        return gf_phrase("%s", row->label ? row->label : label);
    add_cut(&name, "", gf_clues_name_program(naming->clues, row->program).text, SHADER_BYTES);
    add_cut(&name, " in ", drawing_function(naming, row).text, FUNCTION_BYTES);
    return name;
}

/* Of a method, its class. */
static struct gf_phrase scope_of(const char *function)
{
    struct gf_phrase whole = shortened(function);
    struct gf_phrase scope = gf_phrase("%.*s", (int)strcspn(whole.text, ":"), whole.text);
    return gf_is_commonplace(scope.text) && !gf_is_commonplace(whole.text) ? whole : scope;
}

/* The outermost that most other sections lack or, if that is not asked, whose name says anything.
 */
static struct gf_phrase scene_function(struct gf_naming *naming, const struct gf_section *section,
                                       uint32_t site, enum purpose purpose, bool must_differ)
{
    struct json_object *stack = stack_of(naming, section, site);
    struct gf_phrase name = {0};
    for (size_t depth = gf_json_length(stack); depth-- > 0 && !*name.text;) {
        const char *function = own_function(stack, depth);
        size_t users = function ? use_of(naming, function, purpose).sections : 0;
        bool differs = users && 2 * users <= naming->sections[purpose];
        if (function && (must_differ ? differs : !gf_is_commonplace(function)))
            name = scope_of(function);
    }
    json_object_put(stack);
    return name;
}

struct gf_phrase gf_name_of_section(struct gf_naming *naming, const struct gf_section *section)
{
    const struct gf_row *row = NULL;
    struct gf_phrase name = {0}, cut = {0};
    for (size_t i = 0; !row && i < section->row_count; i++)
        row = section->rows[i]->kind == GF_ROW_DRAW ? section->rows[i] : NULL;
    if (row && row->label)
        name = gf_phrase("%.*s", (int)strcspn(row->label, "/"), row->label);
    for (int turn = 0; turn < 4 && !*name.text; turn++) {
        enum purpose purpose = turn % 2 ? LINKING : DRAWING;
        uint32_t site = purpose == LINKING ? link_site(naming, section) : row ? row->site : 0;
        name = scene_function(naming, section, site, purpose, turn < 2);
    }
    if (!*name.text && row)
        name = gf_name_of_draw(naming, row);
    add_cut(&cut, "", name.text, FUNCTION_BYTES);
    return cut;
}
