#include "preload/what_if_plan.h"

#include <unistd.h>

#include "preload/host_state.h"

#define SEPARATORS ", \r\n"
#define ID_DIGITS 8

#define NAME(name, text, takes_draws) text,
#define TAKES_DRAWS(name, text, takes_draws) takes_draws,
const char *const gf_change_names[] = {GF_CHANGES(NAME) NULL};
const bool gf_change_takes_draws[GF_CHANGE_COUNT] = {GF_CHANGES(TAKES_DRAWS)};

struct gf_test_text gf_test_text(const struct gf_test *test)
{
    struct gf_test_text words;
    char *end = stpcpy(words.text, gf_change_names[test->change]);
    for (size_t i = 0; i < test->id_count; i++)
        end += sprintf(end, "%c%08" PRIx32, i ? '+' : ':', test->ids[i]);
    return words;
}

bool gf_test_parse(const char **text, struct gf_test *test)
{
    size_t length = strcspn(*text, SEPARATORS ":");
    const char *name;
    for (*test = (struct gf_test){0}; (name = gf_change_names[test->change]); test->change++) {
        if (strlen(name) == length && strncmp(name, *text, length) == 0)
            break;
    }
    for (*text += length; name && **text == (test->id_count ? '+' : ':'); *text += 1 + ID_DIGITS) {
        if (strspn(*text + 1, "0123456789abcdefABCDEF") != ID_DIGITS ||
            test->id_count == GF_MAX_TESTED_DRAWS || !gf_change_takes_draws[test->change])
            return false;
        test->ids[test->id_count++] = strtoul(*text + 1, NULL, 16);
    }
    return name && strchr(SEPARATORS, **text);
}

bool gf_test_has_draw(const struct gf_test *test, uint32_t id)
{
    for (size_t i = 0; i < test->id_count; i++) {
        if (test->ids[i] == id)
            return true;
    }
    return false;
}

/* Moves past "PID.CONTEXT/", if that is there. Returns false if it names another. */
static bool is_addressed_to(const char **text, uint32_t context)
{
    char own[32];
    size_t length = strspn(*text, "0123456789.");
    if ((*text)[length++] != '/')
        return true;
    snprintf(own, sizeof(own), "%d.%" PRIu32 "/", (int)getpid(), context);
    *text += length;
    return strncmp(*text - length, own, length) == 0;
}

static void withdraw(struct gf_plan *plan, const struct gf_test *test)
{
    for (size_t i = plan->count; i-- > 0;) {
        if (strcmp(gf_test_text(&plan->tests[i]).text, gf_test_text(test).text) == 0)
            plan->tests[i] = plan->tests[--plan->count];
    }
}

bool gf_plan_parse(const char *text, uint32_t context, struct gf_plan *plan)
{
    plan->count = 0;
    while (*(text += strspn(text, SEPARATORS))) {
        struct gf_test test;
        bool is_ours = is_addressed_to(&text, context), is_withdrawn = *text == '-';
        text += is_withdrawn;
        if (!gf_test_parse(&text, &test))
            return false;
        if (is_ours)
            withdraw(plan, &test);
        if (is_ours && !is_withdrawn && plan->count < GF_MAX_TESTS)
            plan->tests[plan->count++] = test;
    }
    return true;
}

/* What follows the last line break may be half written. The caller frees it. */
static char *read_whole_lines(const char *path)
{
    char *text = NULL, *end = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "re");
    if (file && getdelim(&text, &size, '\0', file) > 0 && (end = strrchr(text, '\n')))
        *end = '\0';
    if (file)
        fclose(file);
    if (!end)
        free(text);
    return end ? text : NULL;
}

void gf_plan_read(const char *setting, uint32_t context, struct gf_plan *plan)
{
    struct gf_host_state host = gf_host_state_save();
    char *lines = *setting == '/' ? read_whole_lines(setting) : NULL;
    if (!gf_plan_parse(lines ? lines : setting, context, plan))
        plan->count = 0;
    free(lines);
    gf_host_state_restore(host);
}
