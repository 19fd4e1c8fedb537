/*
 * The log, as the measuring code sees it. Every function is thread-safe, keeps errno and returns
 * at once: records are copied to a bounded queue and become JSON on another thread. A record that
 * does not fit is dropped and counted.
 *
 * The file is created for the first context record. Programs, shaders and sites that come before
 * it are kept until then, so that a process that never draws leaves nothing behind.
 */
#pragma once

#include "output/record.h"

void gf_log_context(const struct gf_context_record *record);
void gf_log_program(const struct gf_program_record *record);
void gf_log_shader(const struct gf_shader_record *record);
void gf_log_site(const struct gf_site_record *record);
void gf_log_work(const struct gf_work_record *record);
void gf_log_pass(const struct gf_pass_record *record);
void gf_log_picture(const struct gf_picture_record *record);
void gf_log_frame(const struct gf_frame_record *record);

/* No more records will name this context. */
void gf_log_context_gone(uint32_t context);

/* Counts records that were lost before they reached the queue. */
void gf_log_count_dropped(int64_t records);

/* False once the log is closed or cannot be written, when measuring would be wasted. */
bool gf_log_is_usable(void);

/* The CPU time that writing has taken since the last call. */
int64_t gf_log_take_cost_ns(void);

/* Writes what is queued and the `end` line. Waits, but not for a reader that has stalled. */
void gf_log_close(void);
