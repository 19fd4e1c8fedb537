/*
 * A fake GPU on top of llvmpipe, to be preloaded after libgpuframe.so. It stands in for the GL
 * driver's strings and counter extensions, and for the kernel's device, fdinfo and sysfs.
 *
 * $FAKE_GPU names a folder that stands for /. Its file `gpu.tsv` describes the GPU, a fact on each
 * line; tests/hardware/fakes.py writes it. The fake appends what a real system would have noticed
 * to the file `events`.
 *
 * The GPU is a tiler. Draws wait in their context until a flush or swap submits them, and are
 * finished by glFinish or by the next submission. Every counter is a weighted sum of work.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tests/measuring/fake_gpu/clock.h"

#define FAKE_MAX_FIELDS 10
#define FAKE_MAX_CONTEXTS 16
#define FAKE_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum fake_work_kind {
    FAKE_LIGHT_DRAW,
    FAKE_HEAVY_DRAW, /* one of GL_TRIANGLE_FAN */
    FAKE_BATCH,      /* a submission, which loads and stores the tiles */
    FAKE_WORK_KINDS,
};

struct fake_work {
    uint64_t of[FAKE_WORK_KINDS];
};

/* description.c */

struct fake_fact {
    const char *key;
    const char *fields[FAKE_MAX_FIELDS];
};

/* The next fact with this key; NULL starts and ends the walk. */
const struct fake_fact *fake_next(const char *key, const struct fake_fact *previous);
#define FAKE_FOR_EACH(fact, key)                                                                   \
    for (const struct fake_fact *(fact) = fake_next(key, NULL); (fact);                            \
         (fact) = fake_next(key, fact))

/* The first field of the first such fact; NULL or 0 if there is none. */
const char *fake_text(const char *key);
uint64_t fake_number(const char *key);
uint64_t fake_field(const struct fake_fact *fact, int field);

/* The work between two totals, weighted by the fact's fields from `first_field` on. */
uint64_t fake_weigh(const struct fake_fact *fact, int first_field, struct fake_work from,
                    struct fake_work to);

/* Where an absolute path of the fake system really is. Valid until the thread's next call. */
const char *fake_path(const char *path);
void fake_event(const char *text);
void *fake_real(const char *name);

/* gl.c */

struct fake_function {
    const char *name;
    void *address;
};

/* The current context's draws, and how many of them the GPU has finished. */
struct fake_work fake_issued(void);
bool fake_has_finished(struct fake_work issued);
void fake_flush(void);
void fake_finish(void);
/* The current context's number, below FAKE_MAX_CONTEXTS. */
size_t fake_context(void);
/* Since a glFinish last left the GPU with nothing to do; INT64_MAX while it is at work. */
int64_t fake_idle_ns(void);
/* Of all contexts. */
struct fake_work fake_finished(void);
void fake_raise_invalid_operation(void);

/* Each ends with a NULL name. */
extern const struct fake_function fake_perfmon_functions[];
extern const struct fake_function fake_intel_functions[];
extern const struct fake_function fake_intel_timer_functions[];

/* intel.c */
void fake_intel_note_progress(void);
void fake_intel_destroy_context(size_t context);
/* Returns an errno value. */
int fake_i915_ioctl(uint32_t request, const void *argument);

/* kbase.c and kbase_readers.c: an ioctl returns its result, or a negated errno value. */
#define FAKE_KBASE_IOCTL 0x80
#define FAKE_VINSTR_IOCTL 0xBE
#define FAKE_PRFCNT_IOCTL 0xBF
int fake_kbase_ioctl(int fd, uint32_t request, void *argument);
int fake_kbase_reader_ioctl(int fd, uint32_t request, void *argument);
/* The errno value with which this step is refused, or 0. */
int fake_kbase_denial(const char *step);

/* panfrost.c: returns 0 or an errno value. */
int fake_panfrost_ioctl(int fd, unsigned long request, void *argument);
