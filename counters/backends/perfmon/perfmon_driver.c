#include "counters/backends/perfmon/perfmon_driver.h"

#include <fnmatch.h>

#include "perfmon_drivers.tsv.h"
#include "util/intern.h"

#define MAX_NAME_BYTES 128
/* A record is a group, a counter and a value of one or two words. */
#define MAX_RECORD_WORDS 4

static const struct gf_perfmon_habits known_habits[] = {PERFMON_DRIVERS_ROWS};

const struct gf_perfmon_habits *gf_perfmon_habits_of(const char *renderer)
{
    size_t i = 0;
    while (i + 1 < GF_COUNT(known_habits) && fnmatch(known_habits[i].renderer_glob, renderer, 0))
        i++;
    return &known_habits[i];
}

static bool make_room(struct gf_perfmon_driver *driver, size_t more)
{
    size_t capacity = driver->count + more + 1;
    struct gf_offer *offers = reallocarray(driver->offers, capacity, sizeof(*offers));
    if (!offers)
        return false;
    driver->offers = offers;
    struct gf_perfmon_counter *counters =
        reallocarray(driver->counters, capacity, sizeof(*counters));
    if (counters)
        driver->counters = counters;
    return counters != NULL;
}

static void add_counter(struct gf_perfmon_driver *driver, struct gf_perfmon_counter counter)
{
    /* Mesa leaves a name that fills the buffer unterminated. */
    char text[MAX_NAME_BYTES] = "";
    driver->gl->GetPerfMonitorCounterStringAMD(counter.group, counter.id, sizeof(text) - 1, NULL,
                                               text);
    const char *unusable = driver->habits->unusable_glob;
    if (!*text || (unusable && fnmatch(unusable, text, 0) == 0) || driver->count == UINT16_MAX)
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
    driver->offers[driver->count] = offer;
    driver->counters[driver->count++] = counter;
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
        add_counter(driver, (struct gf_perfmon_counter){group, ids[i], .group_capacity = capacity});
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
    free(driver->counters);
}

GLuint gf_perfmon_driver_start(const struct gf_perfmon_driver *driver,
                               const struct gf_perfmon_set *set)
{
    GLuint monitor = 0;
    driver->gl->GenPerfMonitorsAMD(1, &monitor);
    for (size_t i = 0; i < set->count; i++) {
        struct gf_perfmon_counter *counter = &driver->counters[set->members[i]];
        driver->gl->SelectPerfMonitorCountersAMD(monitor, GL_TRUE, counter->group, 1, &counter->id);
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

/* Returns the record's length in words, or 0 if it is none of the set's, or is cut short. */
static size_t read_record(const struct gf_perfmon_driver *driver, const struct gf_perfmon_set *set,
                          const GLuint *record, size_t words_left, int64_t *counts)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct gf_perfmon_counter *counter = &driver->counters[set->members[i]];
        size_t words = counter->type == GL_UNSIGNED_INT64_AMD ? 4 : 3;
        if (words <= words_left && counter->group == record[0] && counter->id == record[1]) {
            counts[driver->offers[set->members[i]].index] =
                decode(driver, counter->type, &record[2]);
            return words;
        }
    }
    return 0;
}

static GLuint ask(const struct gf_perfmon_driver *driver, GLuint monitor, GLenum question)
{
    GLuint answer = 0;
    driver->gl->GetPerfMonitorCounterDataAMD(monitor, question, sizeof(answer), &answer, NULL);
    return answer;
}

bool gf_perfmon_driver_read(const struct gf_perfmon_driver *driver, GLuint monitor,
                            const struct gf_perfmon_set *set, int64_t *counts)
{
    if (!ask(driver, monitor, GL_PERFMON_RESULT_AVAILABLE_AMD))
        return false;
    /* Mesa writes the whole result whatever size it is told. */
    GLuint result[GF_MAX_COUNTERS * MAX_RECORD_WORDS];
    if (ask(driver, monitor, GL_PERFMON_RESULT_SIZE_AMD) > sizeof(result))
        return true;
    GLint bytes = 0;
    driver->gl->GetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AMD, sizeof(result), result,
                                             &bytes);
    size_t words = GF_MIN((size_t)bytes, sizeof(result)) / sizeof(*result);
    for (size_t at = 0, length = 1; length; at += length)
        length = read_record(driver, set, &result[at], words - at, counts);
    return true;
}
