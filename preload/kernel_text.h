/* Reads the small files of /proc and /sys. */
#pragma once

#include <stddef.h>

/* Reads what fits of the file, and ends it with a NUL. Returns the length, or 0 on failure. */
size_t gf_read_kernel_text(const char *path, char *text, size_t size);
