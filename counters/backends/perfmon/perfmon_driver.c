#include "counters/backends/perfmon/perfmon_driver.h"

#include <fnmatch.h>

#include "perfmon_drivers.tsv.h"
#include "util/intern.h"

#define MAX_NAME_BYTES 128
/* A record is a group, a counter and a value of one or two words. */
#define MAX_RECORD_WORDS 4
#define MAX_RECORDS (GF_MAX_COUNTERS + 4 * GF_PERFMON_MAX_TERMS)

static const struct gf_perfmon_habits known_habits[] = {PERFMON_DRIVERS_ROWS};

static bool matches_any(const char *globs, const char *renderer)
{
    while (*globs) {
        size_t length = strcspn(globs, "|");
        char glob[MAX_NAME_BYTES];
        snprintf(glob, sizeof(glob), "%.*s", (int)length, globs);
        if (fnmatch(glob, renderer, FNM_CASEFOLD) == 0)
            return true;
        globs += length + (globs[length] == '|');
    }
    return false;
}

const struct gf_perfmon_habits *gf_perfmon_habits_of(const char *renderer)
{
    size_t i = 0;
    while (i + 1 < GF_COUNT(known_habits) && !matches_any(known_habits[i].renderer_globs, renderer))
        i++;
    return &known_habits[i];
}

/* An offer has at least one term, so the three arrays can grow alike. */
static bool make_room(struct gf_perfmon_driver *driver, size_t more_terms)
{
    size_t capacity = driver->term_count + more_terms + 1;
    struct gf_offer *offers = reallocarray(driver->offers, capacity, sizeof(*offers));
    driver->offers = offers ? offers : driver->offers;
    struct gf_perfmon_sum *sums = reallocarray(driver->sums, capacity, sizeof(*sums));
    driver->sums = sums ? sums : driver->sums;
    struct gf_perfmon_term *terms = reallocarray(driver->terms, capacity, sizeof(*terms));
    driver->terms = terms ? terms : driver->terms;
    return offers && sums && terms;
}

static void append(struct gf_perfmon_driver *driver, struct gf_offer offer,
                   struct gf_perfmon_sum sum, const struct gf_perfmon_term *terms)
{
    if (driver->count == UINT16_MAX)
        return;
    sum.first = driver->term_count;
    memcpy(&driver->terms[sum.first], terms, sum.count * sizeof(*terms));
    driver->term_count += sum.count;
    driver->offers[driver->count] = offer;
    driver->sums[driver->count++] = sum;
}

bool gf_perfmon_driver_add_sum(struct gf_perfmon_driver *driver, const char *name,
                               struct gf_perfmon_sum sum, const struct gf_perfmon_term *terms)
{
    if (!make_room(driver, sum.count))
        return false;
    append(driver, gf_offer_for(driver->habits->variant, name), sum, terms);
    return true;
}

static void add_counter(struct gf_perfmon_driver *driver, struct gf_perfmon_term counter)
{
    /* Mesa leaves a name that fills the buffer unterminated. */
    char text[MAX_NAME_BYTES] = "";
    driver->gl->GetPerfMonitorCounterStringAMD(counter.group, counter.id, sizeof(text) - 1, NULL,
                                               text);
    const char *unusable = driver->habits->unusable_glob;
    if (!*text || (unusable && fnmatch(unusable, text, 0) == 0))
        return;
    const char *name = gf_intern(text);
    if (!name)
        return;

    driver->gl->GetPerfMonitorCounterInfoAMD(counter.group, counter.id, GL_COUNTER_TYPE_AMD,
                                             &counter.type);
    struct gf_offer offer = gf_offer_for(driver->habits->variant, name);
    if (counter.type == GL_PERCENTAGE_AMD && !driver->habits->values_are_32_bit) {
        offer.info.unit = "percent";
        offer.info.level = true;
    }
    append(driver, offer, (struct gf_perfmon_sum){.count = 1, .divisor = 1}, &counter);
}

static bool add_group(struct gf_perfmon_driver *driver, GLuint group)
{
    GLint count = 0;
    GLint capacity = 0;
    driver->gl->GetPerfMonitorCountersAMD(group, &count, &capacity, 0, NULL);
    GLuint *ids = calloc(count + 1, sizeof(*ids));
    bool has_room = ids && make_room(driver, count);
    if (has_room)
        driver->gl->GetPerfMonitorCountersAMD(group, &(GLint){0}, &capacity, count, ids);
    for (GLint i = 0; has_room && i < count; i++)
        add_counter(driver, (struct gf_perfmon_term){group, ids[i], .group_capacity = capacity,
                                                     .weight = 1});
    free(ids);
    return has_room;
}

bool gf_perfmon_driver_init(struct gf_perfmon_driver *driver, struct gf_gl *gl)
{
    *driver = (struct gf_perfmon_driver){gl, gf_perfmon_habits_of(gl->renderer)};

    GLint count = 0;
    gl->GetPerfMonitorGroupsAMD(&count, 0, NULL);
    GLuint *groups = calloc(count + 1, sizeof(*groups));
    if (!groups)
        return false;
    gl->GetPerfMonitorGroupsAMD(&(GLint){0}, count, groups);
    bool has_room = true;
    for (GLint i = 0; has_room && i < count; i++)
        has_room = add_group(driver, groups[i]);
    free(groups);
    return has_room;
}

void gf_perfmon_driver_finish(struct gf_perfmon_driver *driver)
{
    free(driver->offers);
    free(driver->sums);
    free(driver->terms);
}

GLuint gf_perfmon_driver_start(const struct gf_perfmon_driver *driver,
                               const struct gf_perfmon_set *set)
{
    GLuint monitor = 0;
    driver->gl->GenPerfMonitorsAMD(1, &monitor);
    for (size_t i = 0; i < set->count; i++) {
        const struct gf_perfmon_sum *sum = &driver->sums[set->members[i]];
        for (size_t j = 0; j < sum->count; j++) {
            struct gf_perfmon_term *term = &driver->terms[sum->first + j];
            driver->gl->SelectPerfMonitorCountersAMD(monitor, GL_TRUE, term->group, 1, &term->id);
        }
    }
    driver->gl->BeginPerfMonitorAMD(monitor);
    if (!gf_gl_failed(driver->gl))
        return monitor;
    driver->gl->DeletePerfMonitorsAMD(1, &monitor);
    return 0;
}

static int64_t decode(const struct gf_perfmon_driver *driver, GLenum type, const GLuint *words)
{
    if (type == GL_UNSIGNED_INT || driver->habits->values_are_32_bit)
        return words[0];
    if (type == GL_UNSIGNED_INT64_AMD) {
        uint64_t value;
        memcpy(&value, words, sizeof(value));
        return value <= INT64_MAX ? (int64_t)value : GF_ABSENT;
    }
    float value;
    memcpy(&value, words, sizeof(value));
    return value >= 0 && value < 0x1p62 ? llroundf(value) : GF_ABSENT;
}

/* A set's sums as the records arrive. */
struct tally {
    int64_t totals[GF_MAX_COUNTERS];
    size_t terms[GF_MAX_COUNTERS]; /* how many had a value */
};

/* Returns the record's length in words, or 0 if it is none of the set's, or is cut short. */
static size_t read_record(const struct gf_perfmon_driver *driver, const struct gf_perfmon_set *set,
                          const GLuint *record, size_t words_left, struct tally *tally)
{
    size_t length = 0;
    for (size_t i = 0; i < set->count; i++) {
        const struct gf_perfmon_sum *sum = &driver->sums[set->members[i]];
        for (size_t j = 0; j < sum->count; j++) {
            const struct gf_perfmon_term *term = &driver->terms[sum->first + j];
            size_t words = term->type == GL_UNSIGNED_INT64_AMD ? 4 : 3;
            if (words > words_left || term->group != record[0] || term->id != record[1])
                continue;
            length = words;
            int64_t value = decode(driver, term->type, &record[2]);
            tally->terms[i] += value != GF_ABSENT &&
                               !__builtin_mul_overflow(value, term->weight, &value) &&
                               !__builtin_add_overflow(tally->totals[i], value, &tally->totals[i]);
        }
    }
    return length;
}

static GLuint ask(const struct gf_perfmon_driver *driver, GLuint monitor, GLenum question)
{
    GLuint answer = 0;
    driver->gl->GetPerfMonitorCounterDataAMD(monitor, question, sizeof(answer), &answer, NULL);
    return answer;
}

static void read_result(const struct gf_perfmon_driver *driver, GLuint monitor,
                        const struct gf_perfmon_set *set, struct tally *tally)
{
    /* Mesa writes the whole result whatever size it is told. */
    GLuint result[MAX_RECORDS * MAX_RECORD_WORDS];
    if (ask(driver, monitor, GL_PERFMON_RESULT_SIZE_AMD) > sizeof(result))
        return;
    GLint bytes = 0;
    driver->gl->GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD, sizeof(result), result,
                                             &bytes);
    size_t words = GF_MIN((size_t)bytes, sizeof(result)) / sizeof(*result);
    for (size_t at = 0, length = 1; length; at += length)
        length = read_record(driver, set, &result[at], words - at, tally);
}

bool gf_perfmon_driver_read(const struct gf_perfmon_driver *driver, GLuint monitor,
                            const struct gf_perfmon_set *set, int64_t *values)
{
    if (!ask(driver, monitor, GL_PERFMON_RESULT_AVAILABLE_AMD))
        return false;
    struct tally tally = {0};
    read_result(driver, monitor, set, &tally);
    for (size_t i = 0; i < set->count; i++) {
        const struct gf_perfmon_sum *sum = &driver->sums[set->members[i]];
        bool is_whole = tally.terms[i] == sum->count && tally.totals[i] >= 0;
        values[i] = is_whole ? tally.totals[i] / sum->divisor : GF_ABSENT;
    }
    return true;
}
