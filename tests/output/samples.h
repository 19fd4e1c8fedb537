/* Records for the tests to submit. */
#pragma once

#include "output/log.h"

/* One line of each type with every key, in context 1. */
void submit_everything(void);

/* One line of each type with nothing measured, in context 1. */
void submit_nothing_measured(void);

/* A program, a shader with a source of this size, and a site, all numbered `serial`. */
void submit_definitions(uint32_t serial, size_t source_bytes);

/* With nothing measured. */
struct gf_work_record sample_draw(uint32_t context, int64_t frame, int64_t index);
struct gf_frame_record sample_frame(uint32_t context, int64_t frame);
