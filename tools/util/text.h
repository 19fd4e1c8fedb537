/* Numbers and the host's text, as a person reads them on a terminal. */
#pragma once

#include "util/util.h"

/* Reports fit in this many columns. */
#define GF_COLUMNS 100

/* Returned by value, so that `gf_text_ns(time).text` can be an argument of printf. */
struct gf_brief {
    char text[32];
};

struct gf_brief gf_brief(const char *format, ...) GF_PRINTF(1);

/* Three significant digits and a unit: "6.59 ms", "256 MiB", "1.20 M". NAN gives "-". */
struct gf_brief gf_text_ns(double ns);
struct gf_brief gf_text_bytes(double bytes);
struct gf_brief gf_text_count(double count);
/* 0.853 gives "85%". */
struct gf_brief gf_text_percent(double ratio);
/* The same, or "≥85%" for a lower bound. */
struct gf_brief gf_text_at_least(double ratio, bool is_lower_bound);
/* printf pads by bytes. This is the field width that gives text with a "≥" so many columns. */
int gf_text_field(int columns, const char *text);

/* "" for one and "s" for any other count. */
const char *gf_text_plural(double count);

/* How many of the first `bytes` of `text` hold whole characters. `text[bytes]` must exist. */
size_t gf_text_whole_bytes(const char *text, size_t bytes);

/* A line of text that is built in pieces. Start from {0}. What does not fit is left out. */
struct gf_phrase {
    char text[1024];
};

struct gf_phrase gf_phrase(const char *format, ...) GF_PRINTF(1);

/* Appends the formatted text, after `joint` unless the phrase is empty. */
void gf_phrase_add(struct gf_phrase *phrase, const char *joint, const char *format, ...)
    GF_PRINTF(3);

/*
 * Prints text from a log with '?' for anything that could steer a terminal, cut with "..." if it
 * is wider than `columns`. Returns the columns used.
 */
int gf_text_print(FILE *out, const char *text, int columns);
/* The same, as the rest of a line that has `used` columns already. */
void gf_text_end_line(FILE *out, int used, const char *text);
/* Like the first, then padded with spaces to `columns`. */
void gf_text_print_padded(FILE *out, const char *text, int columns);
/* The same, as a paragraph of whole lines. It opens with `lead`, and keeps that much indent. */
void gf_text_print_wrapped(FILE *out, const char *lead, const char *text);
