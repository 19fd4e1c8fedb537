#include "counters/backends/fdinfo/fdinfo_text.h"

#define BLANKS " \t"

/* The first match wins, as some prefixes begin with others. */
static const struct {
    const char *prefix;
    enum gf_fdinfo_kind kind;
    bool is_ignored;
} keys[] = {
    {"drm-client-id", GF_FDINFO_CLIENT_ID},    {"drm-engine-capacity-", .is_ignored = true},
    {"drm-engine-", GF_FDINFO_BUSY_NS},        {"drm-cycles-", GF_FDINFO_CYCLES},
    {"drm-total-cycles-", GF_FDINFO_CYCLES},   {"drm-total-", GF_FDINFO_MEMORY_BYTES},
    {"drm-resident-", GF_FDINFO_MEMORY_BYTES}, {"drm-memory-", GF_FDINFO_MEMORY_BYTES},
    {"drm-curfreq-", GF_FDINFO_CLOCK_HZ},
};

static const struct {
    const char *name;
    int64_t factor;
} units[] = {
    {"", 1},   {"ns", 1},     {"KiB", 1 << 10}, {"MiB", 1 << 20},
    {"Hz", 1}, {"KHz", 1000}, {"MHz", 1000000},
};

static bool parse_value(const char *text, int64_t *value)
{
    char *unit;
    long long number = strtoll(text, &unit, 10);
    if (unit == text || number < 0)
        return false;
    unit += strspn(unit, BLANKS);
    for (size_t i = 0; i < GF_COUNT(units); i++) {
        if (strcmp(unit, units[i].name) == 0)
            return !__builtin_mul_overflow(number, units[i].factor, value);
    }
    return false;
}

static bool parse_line(char *line, struct gf_fdinfo_entry *entry)
{
    entry->key = strsep(&line, ":");
    for (size_t i = 0; line && i < GF_COUNT(keys); i++) {
        if (strncmp(entry->key, keys[i].prefix, strlen(keys[i].prefix)) == 0) {
            entry->kind = keys[i].kind;
            return !keys[i].is_ignored && parse_value(line, &entry->value);
        }
    }
    return false;
}

bool gf_fdinfo_next(char **text, struct gf_fdinfo_entry *entry)
{
    /* A last line with no newline was cut short. */
    while (strchr(*text, '\n')) {
        if (parse_line(strsep(text, "\n"), entry))
            return true;
    }
    return false;
}
