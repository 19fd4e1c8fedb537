/* Takes entries to the file, through the slow-frame filter and rotation. One thread at a time. */
#pragma once

#include "output/definitions.h"
#include "output/encode.h"
#include "output/entry.h"
#include "output/file.h"
#include "output/slow_filter.h"

struct gf_writer {
    struct gf_file file;
    struct gf_encoder encoder;
    struct gf_definitions definitions;
    struct gf_slow_filter slow_filter;
    struct gf_map open_frames; /* the contexts that have lines of an unfinished frame in the file */
    bool is_after_frame;       /* the last line was a frame */
    int64_t repeated_bytes;    /* at the start of this part */
    int64_t frames;
    int64_t frames_in_part;
    int64_t dropped;
    int64_t dropped_reported;
};

/* Opens the file and writes the `run` line. `writer` starts zeroed and cannot be moved. */
void gf_writer_init(struct gf_writer *writer, const struct gf_entry *run);

void gf_writer_add(struct gf_writer *writer, const struct gf_entry *entry);

/* Adds the `end` line. `dropped` counts records lost since the last frame entry. */
void gf_writer_end(struct gf_writer *writer, int64_t dropped);

/* Closes the file and tells the user how it went. */
void gf_writer_finish(struct gf_writer *writer);
