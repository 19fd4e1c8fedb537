/* Turns measured spans into the log's lines, and adds them up to their pass and their frame. */
#pragma once

#include "counters/backends/sources.h"
#include "counters/experiment/experiment.h"
#include "counters/sampling/sampler.h"

/* A draw or op as its line will name it. */
struct gf_work {
    struct gf_work_record record;
    char label[GF_LABEL_SIZE];
};

/* A span, and what is to be logged of it. */
struct gf_logged_span {
    struct gf_span span;
    struct gf_ticket ticket;
    bool has_line;
    struct gf_work work;
    struct gf_trial *trial;  /* owned, or NULL */
    struct gf_work *members; /* owned: those of a pooled run, which each get a line */
    size_t member_count;
};

struct gf_total {
    struct gf_sample sample;
    int64_t counts[GF_MAX_COUNTERS];
    bool has_spans;
};

/* Start with the first two set. */
struct gf_lines {
    const struct gf_sources *sources;
    struct gf_sampler *sampler; /* is told each span's time */
    struct gf_total pass, frame;
};

/* Frees what the span owns. */
void gf_lines_log_span(struct gf_lines *lines, struct gf_logged_span *span);

/* The line gets the sums of the spans since the last one of its kind. */
void gf_lines_log_pass(struct gf_lines *lines, struct gf_pass_record pass);
void gf_lines_log_frame(struct gf_lines *lines, struct gf_frame_record frame);
