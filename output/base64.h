/* Bytes as text, for the pictures in a log. Results are the caller's to free, or NULL. */
#pragma once

#include "util/util.h"

char *gf_base64_encode(const uint8_t *bytes, size_t size);

/* Stops at the first character that is no digit. */
uint8_t *gf_base64_decode(const char *text, size_t *size);
