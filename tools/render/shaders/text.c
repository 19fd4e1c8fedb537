/* --format text. A comparison has shader-db's wording, to go into a commit message. */
#include "tools/render/shaders/format.h"

#define CHANGE_COLUMNS 22
#define STATISTICS_INDENT "         "

static struct gf_brief value_text(double value)
{
    bool is_whole = value == round(value) || fabs(value) >= 1e4;
    return gf_brief("%.*g", is_whole ? 15 : 5, is_whole ? round(value) : value);
}

static struct gf_brief change_text(double change)
{
    return isfinite(change) ? gf_brief(change == 0 ? "%.2f%%" : "%+.2f%%", 100 * change)
                            : gf_brief("-");
}

static void add_program_name(struct gf_phrase *phrase, const struct gf_catalog_program *program)
{
    gf_phrase_add(phrase, " ", "%08" PRIx64, program->hash >> 32);
    if (program->label)
        gf_phrase_add(phrase, " ", "%s", program->label);
}

/* "fragment simd16 at draw #2" */
static void add_binary_name(struct gf_phrase *phrase, const struct gf_binary *binary)
{
    gf_phrase_add(phrase, " ", "%s%s%s%s", gf_stages[binary->stage].in_log,
                  *binary->variant ? " " : "", binary->variant, binary->at_draw ? " at draw" : "");
    if (binary->ordinal > 1)
        gf_phrase_add(phrase, " ", "#%d", binary->ordinal);
}

/* Ends a row whose first `used` columns are printed. */
static void print_name(FILE *out, int used, const struct gf_catalog_program *program)
{
    struct gf_phrase name = {0};
    add_program_name(&name, program);
    if (program->part_count)
        gf_phrase_add(&name, " ", "(a pipeline)");
    gf_text_end_line(out, used, name.text);
}

static void print_rest(FILE *out, size_t top, size_t count)
{
    if (count > top)
        fprintf(out, "and %zu more\n", count - top);
}

static void print_binaries(FILE *out, const struct gf_catalog_program *program)
{
    for (size_t i = 0; i < program->binary_count; i++) {
        const struct gf_binary *binary = &program->binaries[i];
        struct gf_phrase line = {0};
        add_binary_name(&line, binary);
        for (size_t j = 0; j < binary->stat_count; j++)
            gf_phrase_add(&line, j ? ", " : ": ", "%s %s", value_text(binary->stats[j].value).text,
                          binary->stats[j].name);
        if (!binary->repeats_link)
            gf_text_print_wrapped(out, STATISTICS_INDENT, line.text);
    }
}

static void print_program(FILE *out, const struct gf_catalog *catalog,
                          const struct gf_catalog_program *program)
{
    struct gf_brief stall = gf_text_at_least(program->stall.ratio, program->stall.untested);
    int used = fprintf(out, "  %5s %9s %*s %9s %9s  ", gf_text_percent(program->share).text,
                       gf_text_ns(program->frame_ns).text, gf_text_field(5, stall.text), stall.text,
                       gf_text_ns(program->compile_ns).text, gf_text_ns(program->link_ns).text);
    print_name(out, used, program);
    size_t binary_count = 0;
    for (size_t i = 0; i < program->member_count; i++) {
        print_binaries(out, program->members[i]);
        binary_count += program->members[i]->binary_count;
    }
    if (!binary_count && catalog->statistic_count)
        fputs(STATISTICS_INDENT "no statistics were reported\n", out);
}

static void print_heading(FILE *out, const struct gf_catalog *catalog)
{
    size_t count = catalog->program_count, timed = 0;
    double share = 0;
    for (; timed < count && catalog->programs[timed]->cost; timed++)
        share += catalog->programs[timed]->share;
    struct gf_phrase heading = gf_phrase("%zu program%s", count, gf_text_plural((double)count));
    if (catalog->renderer)
        gf_phrase_add(&heading, " on ", "%s", catalog->renderer);
    if (timed)
        gf_phrase_add(&heading, "; ", "%zu timed, with %s of GPU time", timed,
                      gf_text_percent(share).text);
    gf_text_print_wrapped(out, "", heading.text);
}

void gf_catalog_print_text(FILE *out, const struct gf_catalog *catalog, size_t top)
{
    size_t count = catalog->program_count;
    print_heading(out, catalog);
    if (count)
        fputs("\n  share  GPU time stall   compile      link  program\n", out);
    for (size_t i = 0; i < GF_MIN(count, top); i++)
        print_program(out, catalog, catalog->programs[i]);
    print_rest(out, top, count);
    gf_notes_print_list(out, &catalog->notes);
}

/* Prints `line`, ended with ": 40 -> 36 (-10.00%)". */
static void print_amounts(FILE *out, struct gf_phrase line, struct gf_amounts amounts)
{
    double change = gf_amounts_change(amounts);
    gf_phrase_add(&line, ": ", "%s -> %s", value_text(amounts.before).text,
                  value_text(amounts.after).text);
    if (isfinite(change))
        gf_phrase_add(&line, " ", "(%s)", change_text(change).text);
    gf_text_print_wrapped(out, "", line.text);
}

static void add_shader_name(struct gf_phrase *phrase, const struct gf_shader_pair *shader)
{
    add_program_name(phrase, shader->program);
    add_binary_name(phrase, shader->before ? shader->before : shader->after);
}

static void print_changes(FILE *out, size_t top, const char *statistic, const char *verdict,
                          const struct gf_shader_changes *changes)
{
    for (size_t i = 0; i < GF_MIN(changes->count, top); i++) {
        struct gf_phrase line = gf_phrase("%s %-7s", statistic, verdict);
        add_shader_name(&line, changes->of[i].shader);
        print_amounts(out, line, changes->of[i].values);
    }
    print_rest(out, top, changes->count);
    if (changes->count)
        fputc('\n', out);
}

static void print_unmatched(FILE *out, size_t top, const char *verdict,
                            const struct gf_shader_pairs *shaders)
{
    for (size_t i = 0; i < GF_MIN(shaders->count, top); i++) {
        struct gf_phrase line = gf_phrase("%-7s", verdict);
        add_shader_name(&line, &shaders->of[i]);
        gf_text_print_wrapped(out, "", line.text);
    }
    print_rest(out, top, shaders->count);
    if (shaders->count)
        fputc('\n', out);
}

/* Here the change is a part of the programs' own time. */
static void print_effect(FILE *out, const char *programs, const struct gf_effect *effect)
{
    struct gf_brief share = gf_text_percent(effect->share);
    struct gf_brief measured_share = gf_text_percent(effect->measured_share);
    if (isnan(effect->share))
        return;
    fprintf(out, "%s programs had %s of GPU time, ", programs, share.text);
    if (isnan(effect->measured)) {
        fputs("and were not timed again\n", out);
        return;
    }
    if (strcmp(share.text, measured_share.text) != 0)
        fprintf(out, "%s was timed again, ", measured_share.text);
    fprintf(out, "and it changed by %s\n",
            change_text(effect->measured / effect->measured_share).text);
}

static bool has_changed(const struct gf_statistic_change *statistic)
{
    return statistic->helped.count || statistic->hurt.count;
}

static void print_totals(FILE *out, const struct gf_statistic_change *statistic)
{
    print_amounts(out, gf_phrase("total %s in shared programs", statistic->name),
                  statistic->shared);
    if (!has_changed(statistic))
        return;
    print_amounts(out, gf_phrase("%s in affected programs", statistic->name), statistic->affected);
    fprintf(out, "helped: %zu\nHURT: %zu\n", statistic->helped.count, statistic->hurt.count);
    if (!isnan(statistic->effect.share))
        fprintf(out, "weighted by GPU time: %s, measured: %s (affected programs had %s of it)\n",
                change_text(statistic->weighted).text, change_text(statistic->effect.measured).text,
                gf_text_percent(statistic->effect.share).text);
}

static void print_statistics(FILE *out, const struct gf_comparison *comparison)
{
    for (size_t i = 0; i < comparison->statistic_count; i++) {
        const struct gf_statistic_change *statistic = &comparison->statistics[i];
        print_totals(out, statistic);
        if (i + 1 == comparison->statistic_count || has_changed(statistic) ||
            has_changed(statistic + 1))
            fputc('\n', out);
    }
    fprintf(out, "LOST:   %zu\nGAINED: %zu\n", comparison->lost.count, comparison->gained.count);
}

/* The first statistic that changed in it, which on most drivers is the instruction count. */
static struct gf_phrase leading_change(const struct gf_comparison *comparison,
                                       const struct gf_program_change *program)
{
    for (size_t i = 0; i < comparison->statistic_count; i++) {
        const char *name = comparison->statistics[i].name;
        struct gf_amounts sums;
        if (gf_program_change_sum(program, name, &sums))
            return gf_phrase("%8s %s", change_text(gf_amounts_change(sums)).text, name);
    }
    return (struct gf_phrase){0};
}

static void print_program_change(FILE *out, const struct gf_comparison *comparison,
                                 const struct gf_program_change *program)
{
    int used =
        fprintf(out, "  %5s %9s %9s %9s  ", gf_text_percent(program->program->share).text,
                gf_text_ns(program->frame_ns.before).text, gf_text_ns(program->frame_ns.after).text,
                change_text(gf_amounts_change(program->frame_ns)).text);
    gf_text_print_padded(out, leading_change(comparison, program).text, CHANGE_COLUMNS);
    print_name(out, used + CHANGE_COLUMNS + fprintf(out, " "), program->program);
}

static void print_times(FILE *out, size_t top, const struct gf_comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->program_count; i++) {
        const struct gf_program_change *program = &comparison->programs[i];
        if (!program->is_affected || !program->program->cost)
            continue;
        if (!count)
            fputs("\n  share    before     after  measured  compiler               program\n", out);
        if (count++ < top)
            print_program_change(out, comparison, program);
    }
    print_rest(out, top, count);
    if (count || !isnan(comparison->unaffected.share))
        fputc('\n', out);
    print_effect(out, "affected", &comparison->affected);
    print_effect(out, "unaffected", &comparison->unaffected);
}

void gf_comparison_print_text(FILE *out, const struct gf_comparison *comparison, size_t top)
{
    for (size_t i = 0; i < comparison->statistic_count; i++) {
        const struct gf_statistic_change *statistic = &comparison->statistics[i];
        print_changes(out, top, statistic->name, "helped:", &statistic->helped);
        print_changes(out, top, statistic->name, "HURT:", &statistic->hurt);
    }
    print_unmatched(out, top, "LOST:", &comparison->lost);
    print_unmatched(out, top, "GAINED:", &comparison->gained);
    print_statistics(out, comparison);
    print_times(out, top, comparison);
    gf_notes_print_list(out, &comparison->notes);
}
