#include "tools/util/text.h"

#include <stdarg.h>
#include <wchar.h>

#define ELLIPSIS "..."

struct gf_brief gf_brief(const char *format, ...)
{
    struct gf_brief brief;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(brief.text, sizeof(brief.text), format, arguments);
    va_end(arguments);
    return brief;
}

static struct gf_brief with_unit(double value, double step, const char *const units[4])
{
    if (!isfinite(value))
        return gf_brief("-");
    size_t unit = 0;
    for (; unit < 3 && fabs(value) >= 999.5; unit++)
        value /= step;
    bool is_whole = fabs(value) >= 99.95 || (unit == 0 && value == round(value));
    int decimals = is_whole ? 0 : 1 + (fabs(value) < 9.995);
    return gf_brief("%.*f%s", decimals, value, units[unit]);
}

struct gf_brief gf_text_ns(double ns)
{
    return with_unit(round(ns), 1000, (const char *const[]){" ns", " us", " ms", " s"});
}

struct gf_brief gf_text_bytes(double bytes)
{
    return with_unit(bytes, 1024, (const char *const[]){" B", " KiB", " MiB", " GiB"});
}

struct gf_brief gf_text_count(double count)
{
    return with_unit(count, 1000, (const char *const[]){"", " k", " M", " G"});
}

struct gf_brief gf_text_percent(double ratio)
{
    return isfinite(ratio) ? gf_brief("%.0f%%", 100 * ratio) : gf_brief("-");
}

struct gf_brief gf_text_at_least(double ratio, bool is_lower_bound)
{
    return gf_brief("%s%.16s", is_lower_bound && ratio < 0.995 ? "≥" : "",
                    gf_text_percent(ratio).text);
}

int gf_text_field(int columns, const char *text)
{
    return columns + (strstr(text, "≥") ? (int)strlen("≥") - 1 : 0);
}

const char *gf_text_plural(double count)
{
    return count == 1 ? "" : "s";
}

struct glyph {
    size_t bytes;
    int columns;
    bool is_safe;
};

static bool reorders_text(wchar_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static struct glyph glyph_at(const char *text)
{
    wchar_t code;
    size_t bytes = mbrtowc(&code, text, strnlen(text, 4), &(mbstate_t){0});
    if (bytes > 4)
        return (struct glyph){1, 1, false};
    int columns = reorders_text(code) ? -1 : wcwidth(code);
    return (struct glyph){bytes, columns < 0 ? 1 : columns, columns >= 0};
}

size_t gf_text_whole_bytes(const char *text, size_t bytes)
{
    while (bytes && (text[bytes] & 0xc0) == 0x80)
        bytes--;
    return bytes;
}

static void __attribute__((format(printf, 3, 0)))
append(struct gf_phrase *phrase, const char *joint, const char *format, va_list arguments)
{
    size_t used = strlen(phrase->text);
    snprintf(phrase->text + used, sizeof(phrase->text) - used, "%s", used ? joint : "");
    used = strlen(phrase->text);
    int length = vsnprintf(phrase->text + used, sizeof(phrase->text) - used, format, arguments);
    if (used + length < sizeof(phrase->text))
        return;
    /* The cut may have split a character, and the text may be bound for JSON. */
    phrase->text[gf_text_whole_bytes(phrase->text, sizeof(phrase->text) - 2)] = '\0';
}

struct gf_phrase gf_phrase(const char *format, ...)
{
    struct gf_phrase phrase = {0};
    va_list arguments;
    va_start(arguments, format);
    append(&phrase, "", format, arguments);
    va_end(arguments);
    return phrase;
}

void gf_phrase_add(struct gf_phrase *phrase, const char *joint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(phrase, joint, format, arguments);
    va_end(arguments);
}

/* The end of as much of `text` as fits in `columns`. */
static const char *end_of_fit(const char *text, int columns)
{
    while (*text) {
        struct glyph glyph = glyph_at(text);
        if ((columns -= glyph.columns) < 0)
            break;
        text += glyph.bytes;
    }
    return text;
}

static int print_span(FILE *out, const char *text, const char *end)
{
    int columns = 0;
    while (text < end) {
        struct glyph glyph = glyph_at(text);
        if (glyph.is_safe)
            fwrite(text, 1, glyph.bytes, out);
        else
            fputc('?', out);
        columns += glyph.columns;
        text += glyph.bytes;
    }
    return columns;
}

int gf_text_print(FILE *out, const char *text, int columns)
{
    const char *end = end_of_fit(text, columns);
    if (!*end)
        return print_span(out, text, end);
    int used = print_span(out, text, end_of_fit(text, columns - (int)strlen(ELLIPSIS)));
    return used + fprintf(out, "%.*s", GF_MAX(columns, 0), ELLIPSIS);
}

void gf_text_end_line(FILE *out, int used, const char *text)
{
    gf_text_print(out, text, GF_COLUMNS - used);
    fputc('\n', out);
}

void gf_text_print_padded(FILE *out, const char *text, int columns)
{
    fprintf(out, "%*s", GF_MAX(columns, 0) - gf_text_print(out, text, columns), "");
}

void gf_text_print_wrapped(FILE *out, const char *lead, const char *text)
{
    int indent = (int)strlen(lead);
    for (; *text; lead = "") {
        const char *end = end_of_fit(text, GF_COLUMNS - indent);
        const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;
        if (space && space > text)
            end = space;
        fprintf(out, "%*s", indent, lead);
        print_span(out, text, end);
        fputc('\n', out);
        text = end + strspn(end, " ");
    }
}
