#include "tools/render/metrics/print.h"

#define NAME_COLUMNS 31

static struct gf_brief value_text(const struct gf_figure *figure)
{
    if (isnan(figure->value) || strcmp(figure->unit, "bytes") == 0)
        return gf_text_bytes(figure->value);
    if (strcmp(figure->unit, "ratio") == 0)
        return gf_text_percent(figure->value);
    if (strcmp(figure->unit, "ns") == 0)
        return gf_text_ns(figure->value);
    if (strcmp(figure->unit, "GiB/s") != 0 && strcmp(figure->unit, "per cycle") != 0)
        return gf_text_count(figure->value);
    return gf_brief("%.2f", figure->value);
}

struct gf_brief gf_figure_text(const struct gf_figure *figure)
{
    bool has_mark = figure->is_estimate && !isnan(figure->value);
    return gf_brief("%s%.30s", has_mark ? "~" : "", value_text(figure).text);
}

const char *gf_figure_legend(const struct gf_figure *figure)
{
    if (figure->meaning)
        return figure->meaning;
    return strcmp(figure->unit, "ns") == 0 ? "" : figure->unit;
}

void gf_figures_print(FILE *out, const struct gf_figure *figures, size_t count)
{
    bool has_estimate = false;
    for (const struct gf_figure *figure = figures; figure < figures + count; figure++) {
        if (isnan(figure->value))
            continue;
        has_estimate |= figure->is_estimate;
        int used = fprintf(out, "  ") + gf_text_print(out, figure->name, GF_COLUMNS / 2);
        fprintf(out, " %*s  %-13s ", GF_MAX(NAME_COLUMNS + 9 - used, 0),
                gf_figure_text(figure).text, gf_basis_names[figure->basis]);
        gf_text_print(out, gf_figure_legend(figure), GF_COLUMNS / 2);
        fputc('\n', out);
    }
    if (has_estimate)
        fputs(GF_ESTIMATE_NOTE, out);
}

void gf_figures_add_json(struct json_object *object, const char *key,
                         const struct gf_figure *figures, size_t count)
{
    struct json_object *all = NULL;
    for (const struct gf_figure *figure = figures; figure < figures + count; figure++) {
        if (isnan(figure->value))
            continue;
        if (!all)
            all = gf_json_add(object, key, gf_json_object());
        struct json_object *one = gf_json_add(all, figure->name, gf_json_object());
        gf_json_add_number(one, "value", figure->value);
        gf_json_add_text(one, "unit", figure->unit);
        gf_json_add_text(one, "basis", gf_basis_names[figure->basis]);
        gf_json_add_flag(one, "estimate", figure->is_estimate);
    }
}
