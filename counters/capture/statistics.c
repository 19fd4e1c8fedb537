#include "counters/capture/statistics.h"

#include <stdio.h>

#define DIGITS "0123456789"

/* What drivers call each stage, in lower case and without "MESA_SHADER_". */
static const struct {
    const char *words[4];
    enum gf_stage stage;
    const char *variant;
} stage_words[] = {
    {{"vs", "vert", "vertex"}, GF_STAGE_VERTEX, ""},
    {{"position"}, GF_STAGE_VERTEX, "position"},
    {{"varying"}, GF_STAGE_VERTEX, "varying"},
    {{"bvert", "vertex_bin"}, GF_STAGE_VERTEX, "binning"},
    {{"tcs", "tess_ctrl"}, GF_STAGE_TESS_CONTROL, ""},
    {{"tes", "tess_eval"}, GF_STAGE_TESS_EVALUATION, ""},
    {{"gs", "geom", "geometry"}, GF_STAGE_GEOMETRY, ""},
    {{"geometry_bin"}, GF_STAGE_GEOMETRY, "binning"},
    {{"fs", "ps", "frag", "fragment"}, GF_STAGE_FRAGMENT, ""},
    {{"cs", "cl", "compute"}, GF_STAGE_COMPUTE, ""},
};

/* One name for what drivers, or versions of one, spell in several ways. NULL leaves it out. */
static const struct {
    const char *spelling;
    const char *name;
} renames[] = {
    {"inst", "instructions"}, {"instrs", "instructions"}, {"t", "texture"}, {"v", "vary"},
    {"cached", NULL}, /* the size of nouveau's entry in the disk cache */
};

static bool skip(const char **text, const char *prefix)
{
    bool is_there = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

/* Takes the text before any of `ends` as a name: lower case, with underscores for spaces. */
static void take_name(const char **text, const char *ends, char name[GF_STATISTIC_NAME_SIZE])
{
    size_t length = strcspn(*text, ends), kept = GF_MIN(length, GF_STATISTIC_NAME_SIZE - 1);
    for (size_t i = 0; i < kept; i++) {
        char letter = (*text)[i];
        name[i] = (char)(letter == ' ' ? '_' : letter + (letter >= 'A' && letter <= 'Z') * 32);
    }
    name[kept] = '\0';
    *text += length;
}

/* The driver prints in the host's locale, so the decimal mark may be a comma. */
static bool take_number(const char **text, double *number)
{
    double digits = 0, divisor = skip(text, "-") ? -1 : 1;
    const char *next = *text;
    for (size_t count = strspn(next, DIGITS); count > 0; count--)
        digits = digits * 10 + (*next++ - '0');
    if (next == *text)
        return false;
    size_t decimals = *next == '.' || *next == ',' ? strspn(next + 1, DIGITS) : 0;
    for (next += decimals > 0; decimals > 0; decimals--) {
        digits = digits * 10 + (*next++ - '0');
        divisor *= 10;
    }
    *number = digits / divisor;
    *text = next;
    return true;
}

static void add(struct gf_statistics *statistics, const char *name, double value)
{
    for (size_t i = 0; name && i < GF_COUNT(renames); i++) {
        if (strcmp(name, renames[i].spelling) == 0)
            name = renames[i].name;
    }
    if (!name || !*name || statistics->count == GF_MAX_STATISTICS)
        return;
    char *copy = statistics->names[statistics->count];
    snprintf(copy, GF_STATISTIC_NAME_SIZE, "%s", name);
    statistics->stats[statistics->count++] = (struct gf_shader_stat){copy, value};
}

static bool take_stage(const char **text, struct gf_statistics *statistics)
{
    char word[GF_STATISTIC_NAME_SIZE];
    skip(text, "MESA_SHADER_");
    take_name(text, " ,)", word);
    for (size_t i = 0; i < GF_COUNT(stage_words); i++) {
        const char *const *words = stage_words[i].words;
        for (size_t j = 0; j < GF_COUNT(stage_words[i].words) && words[j]; j++) {
            if (strcmp(words[j], word) != 0)
                continue;
            statistics->stage = stage_words[i].stage;
            snprintf(statistics->variant, sizeof(statistics->variant), "%s",
                     stage_words[i].variant);
            return true;
        }
    }
    return false;
}

/* "12 inst" or "0:1 spills:fills". Free text, which starts with no number, adds nothing. */
static void add_value_first_field(const char *text, struct gf_statistics *statistics)
{
    double values[2];
    size_t count = take_number(&text, &values[0]);
    if (count && skip(&text, ":"))
        count += take_number(&text, &values[1]);
    for (size_t i = 0; i < count && skip(&text, i ? ":" : " "); i++) {
        char name[GF_STATISTIC_NAME_SIZE];
        take_name(&text, ":,.\n", name);
        add(statistics, name, values[i]);
    }
}

/* Most drivers: "FS SIMD16 shader: 12 inst, 0.5 cycles, 0:1 spills:fills" */
static bool parse_value_first(const char *text, struct gf_statistics *statistics)
{
    if (!take_stage(&text, statistics))
        return false;
    if (!skip(&text, " shader: ")) {
        skip(&text, " ");
        take_name(&text, " ", statistics->variant);
        if (!skip(&text, " shader: "))
            return false;
    }
    do {
        add_value_first_field(text, statistics);
        text = strstr(text, ", ");
    } while (text && skip(&text, ", "));
    return true;
}

/* "Code Size: 64 LDS: 0", with or without commas. Returns what follows the last pair. */
static const char *add_name_first_fields(const char *text, struct gf_statistics *statistics)
{
    for (;;) {
        text += strspn(text, ", ");
        const char *start = text;
        char name[GF_STATISTIC_NAME_SIZE];
        double value;
        take_name(&text, ":(", name);
        if (!skip(&text, ": ") || !take_number(&text, &value))
            return start;
        add(statistics, name, value);
    }
}

/* "type: 4, local: 0, gpr: 5", where the type counts stages in the order of the pipeline */
static bool parse_nouveau(const char *text, struct gf_statistics *statistics)
{
    double type;
    if (!take_number(&text, &type) || type < 0 || type >= GF_STAGE_COUNT)
        return false;
    statistics->stage = (enum gf_stage)type;
    add_name_first_fields(text, statistics);
    return true;
}

/* "Shader Stats: SGPRS: 16 Code Size: 64 (PS, W64)" */
static bool parse_radeonsi(const char *text, struct gf_statistics *statistics)
{
    text = add_name_first_fields(text, statistics);
    if (!skip(&text, "(") || !take_stage(&text, statistics))
        return false;
    double wave_size;
    if (skip(&text, ", W") && take_number(&text, &wave_size))
        add(statistics, "wave_size", wave_size);
    return true;
}

bool gf_statistics_parse(const char *message, struct gf_statistics *statistics)
{
    statistics->count = 0;
    statistics->variant[0] = '\0';
    bool is_read = skip(&message, "type: ")          ? parse_nouveau(message, statistics)
                   : skip(&message, "Shader Stats:") ? parse_radeonsi(message, statistics)
                                                     : parse_value_first(message, statistics);
    return is_read && statistics->count > 0;
}
