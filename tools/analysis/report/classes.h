/*
 * Finds the C++ class of a virtual function in a module that has no symbols. Stripping leaves the
 * tables of virtual functions, and each of those names its class.
 */
#pragma once

#include <libelf.h>
#include <stdint.h>

struct gf_classes *gf_classes_create(Elf *elf);
void gf_classes_destroy(struct gf_classes *classes);

/* The mangled name of the type, which lives as long as `elf`. NULL if it is not known. */
const char *gf_classes_find(const struct gf_classes *classes, uint64_t address);
