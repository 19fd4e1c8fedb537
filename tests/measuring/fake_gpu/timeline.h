/*
 * When the fake GPU does its work. Commands gather in a batch, which starts once it is flushed and
 * the one before it is done. So the GPU runs beside the CPU, and is idle when it has no batch.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A place among the commands. */
struct timeline_mark {
    int64_t batch;
    int64_t offset_ns;
};

void timeline_add(int64_t work_ns);
struct timeline_mark timeline_mark(void);
void timeline_flush(void);
/* Flushes, and sleeps until all is done. */
void timeline_finish(void);

/* These flush the mark's batch if it is still open, as GL does when asked about a query. */
int64_t timeline_time_ns(struct timeline_mark mark);
bool timeline_has_reached(struct timeline_mark mark);
void timeline_wait_for(struct timeline_mark mark);
