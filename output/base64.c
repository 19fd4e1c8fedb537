#include "output/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *gf_base64_encode(const uint8_t *bytes, size_t size)
{
    char *text = calloc((size + 2) / 3 * 4 + 1, 1), *end = text;
    for (size_t at = 0; text && at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    return text;
}

uint8_t *gf_base64_decode(const char *text, size_t *size)
{
    size_t length = strspn(text, digits);
    uint8_t *bytes = malloc(length + 1);
    uint32_t group = 0;
    *size = 0;
    for (size_t i = 0; bytes && i < length; i++) {
        group = group << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        if (i % 4)
            bytes[(*size)++] = group >> (6 - 2 * (i % 4));
    }
    return bytes;
}
