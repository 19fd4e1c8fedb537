#include "tools/analysis/report/clues.h"

#include <ctype.h>

#define MAX_UNIFORMS_IN_NAME 2

static const char common_words[] =
    " array arrays base batch buffer call cmd color colour command context do draw element elements"
    " exec execute flush frame geometry gl gles glad epoxy helper impl index indexed instanced"
    " internal inverse invoke issue loop main mat material matrix mesh model modelview mv mvp "
    "normal"
    " object open opengl operator present primitive primitives proj projection quad rect render"
    " renderer run sampler scene shader source std step submit test tex texture transform triangle"
    " triangles uniform update util vao vbo vertex view world wrap wrapper ";

bool gf_is_commonplace(const char *identifier)
{
    for (const unsigned char *at = (const unsigned char *)identifier; *at;) {
        char word[32] = " ";
        size_t length = 0;
        while (*at && *at <= INT8_MAX && !isalpha(*at))
            at++;
        /* A capital begins a word if it has a small letter on either side. */
        for (; isalpha(*at) && length < sizeof(word) - 3; at++) {
            if (length && isupper(*at) && (islower(at[-1]) || islower(at[1])))
                break;
            word[++length] = (char)tolower(*at);
        }
        word[length + 1] = ' ';
        if (*at > INT8_MAX || (length > 1 && !strstr(common_words, word)))
            return false;
    }
    return true;
}

static void add_names(struct gf_clues *clues, struct gf_program_clues *program,
                      const struct gf_program_record *record)
{
    size_t samplers = record->sampler_count, count = samplers + record->uniform_count;
    program->names = gf_store_new(&clues->store, count * sizeof(*program->names));
    for (size_t i = 0; i < count; i++) {
        const char *name = gf_store_label(
            &clues->store, i < samplers ? record->samplers[i] : record->uniforms[i - samplers]);
        if (!name)
            continue;
        program->names[program->name_count++] = name;
        program->sampler_count += i < samplers;
        ++*(size_t *)gf_store_insert(&clues->store, &clues->users, (uintptr_t)name);
    }
}

void gf_clues_add(const struct gf_line *line, void *data)
{
    struct gf_clues *clues = data;
    const struct gf_program_record *record = &line->program;
    if (line->type != GF_LINE_PROGRAM || gf_store_is_full(&clues->store))
        return;
    clues->programs.value_size = sizeof(struct gf_program_clues);
    clues->users.value_size = sizeof(size_t);
    clues->links.value_size = sizeof(uint32_t);
    if (record->site) {
        uint64_t key = (uint64_t)line->run_serial << 32 | record->context;
        uint32_t *site = gf_store_insert(&clues->store, &clues->links, key);
        *site = *site ? *site : record->site;
    }
    if (!record->title && !record->sampler_count && !record->uniform_count)
        return;
    struct gf_program_clues *program =
        gf_store_insert(&clues->store, &clues->programs, record->program);
    if (record->title)
        program->title = gf_store_label(&clues->store, record->title);
    if (!program->name_count)
        add_names(clues, program, record);
}

void gf_clues_finish(struct gf_clues *clues)
{
    gf_map_clear(&clues->programs);
    gf_map_clear(&clues->users);
    gf_map_clear(&clues->links);
    gf_store_finish(&clues->store);
}

const struct gf_program_clues *gf_clues_of_program(const struct gf_clues *clues, uint64_t program)
{
    return clues ? gf_map_find(&clues->programs, program) : NULL;
}

uint32_t gf_clues_link_site(const struct gf_clues *clues, uint32_t run, uint32_t context)
{
    const uint32_t *site = clues ? gf_map_find(&clues->links, (uint64_t)run << 32 | context) : NULL;
    return site ? *site : 0;
}

static size_t users_of(const struct gf_clues *clues, const char *name)
{
    return gf_is_commonplace(name) ? SIZE_MAX
                                   : *(const size_t *)gf_map_find(&clues->users, (uintptr_t)name);
}

struct gf_phrase gf_clues_name_program(const struct gf_clues *clues, uint64_t hash)
{
    const struct gf_program_clues *program = gf_clues_of_program(clues, hash);
    struct gf_phrase phrase = {0};
    if (!program || program->title)
        return program ? gf_phrase("%s", program->title) : phrase;
    size_t fewest = SIZE_MAX - 1, taken = 0;
    for (size_t i = 0; i < program->name_count; i++)
        fewest = GF_MIN(fewest, users_of(clues, program->names[i]));
    for (size_t i = 0; i < program->name_count && taken < MAX_UNIFORMS_IN_NAME; i++) {
        if (users_of(clues, program->names[i]) == fewest) {
            gf_phrase_add(&phrase, "+", "%s", program->names[i]);
            taken++;
        }
    }
    return phrase;
}
