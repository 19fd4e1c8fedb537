/* The lines of a file, a pipe or their gzip, with progress on a terminal. */
#pragma once

#include "tools/util/cli.h"

#define GF_INPUT_MAX_LINE_MIB 8

enum gf_input_status {
    GF_INPUT_LINE,
    GF_INPUT_UNFINISHED_LINE, /* The input ends without a newline */
    GF_INPUT_END,
    GF_INPUT_TOO_LONG,
    GF_INPUT_ERROR,
};

/* "-" is standard input. Returns NULL with errno set. */
struct gf_input *gf_input_open(const char *path);
void gf_input_close(struct gf_input *input);

/* A line comes without its newline, and is valid until the next call. */
enum gf_input_status gf_input_next(struct gf_input *input, const char **text, size_t *size);

/* What went wrong, after GF_INPUT_ERROR. */
const char *gf_input_error(struct gf_input *input);

/* Makes way for a message. */
void gf_input_hide_progress(struct gf_input *input);
