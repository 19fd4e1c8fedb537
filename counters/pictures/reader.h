/* Reads the target that is bound for drawing, whatever the host's state. Needs a guard. */
#pragma once

#include "counters/experiment/scratch.h"

#define GF_NO_MEMORY "there was not enough memory"

/* Gets a row of the box as RGBA, which it may alter. */
typedef void gf_row_handler(void *data, int y, uint8_t *rgba);

/* Both return why they cannot, or NULL. A window's size is its own, not the viewport's. */
const char *gf_reader_find_size(const struct gf_device *device, GLint size[2]);
const char *gf_reader_read(const struct gf_device *device, struct gf_box box,
                           gf_row_handler *handle, void *data);
