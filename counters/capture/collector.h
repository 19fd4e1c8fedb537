/*
 * Logs one context's shader sources and compiler statistics, each once.
 *
 * A compiler's message names no program, so it is credited to the link or draw in which it
 * arrives. Those that arrive in any other call are about the driver's own shaders.
 */
#pragma once

#include "counters/gl/programs.h"

/* NULL when out of memory. */
struct gf_collector *gf_collector_create(const struct gf_device *device);
void gf_collector_destroy(struct gf_collector *collector);

/* Before a link or draw. One of the two `credit` functions follows it. */
void gf_collector_listen(struct gf_collector *collector);

/* Takes any message of the compiler. Makes no GL call, so a debug callback may call it. */
void gf_collector_hear(struct gf_collector *collector, const char *message);

/* `program` is NULL if the link failed. */
void gf_collector_credit_link(struct gf_collector *collector, const struct gf_program *program);

/* Returns whether the driver compiled anything. */
bool gf_collector_credit_draw(struct gf_collector *collector);

void gf_collector_add_source(struct gf_collector *collector, uint64_t program, GLenum type,
                             const char *source, bool separable);

/* Logs which programs make up a pipeline. Does nothing for a single program. */
void gf_collector_add_pipeline(struct gf_collector *collector, const struct gf_programs *programs);
