/*
 * What the parts of the fake kbase share. Arguments are read and written by byte offset, so that
 * no structure is the product's. A function that stands for an ioctl returns its result, or a
 * negated errno value.
 */
#pragma once

#include <string.h>

#include "tests/hardware/fake/fake.h"

static inline uint64_t fake_get(const void *place, size_t bytes)
{
    uint64_t value = 0;
    memcpy(&value, place, bytes);
    return value;
}

static inline void fake_put(void *place, size_t bytes, uint64_t value)
{
    memcpy(place, &value, bytes);
}

static inline unsigned char *fake_pointer(const void *place)
{
    return (unsigned char *)(uintptr_t)fake_get(place, 8); // NOLINT(performance-no-int-to-ptr)
}

/* kbase.c */
bool fake_kbase_is_csf(void);
bool fake_kbase_is_from(uint64_t job_manager_minor, uint64_t csf_minor);

/* kbase_readers.c */
int fake_vinstr_setup(const unsigned char *request);
int fake_prfcnt_enumerate(unsigned char *request);
int fake_prfcnt_setup(unsigned char *request);
