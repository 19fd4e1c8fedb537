#include "output/utf8.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

/* The length of the character at `text`, or 0 at the end or at a stray byte. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return text[0] != 0;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;

    size_t length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    int is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_of_length[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static size_t valid_length(const char *text)
{
    size_t total = 0;
    for (size_t length; (length = character_length((const unsigned char *)text + total));)
        total += length;
    return total;
}

const char *gf_utf8_repair(const char *text, char **copy)
{
    if (!text[valid_length(text)])
        return text;
    char *end = *copy = malloc(strlen(text) * strlen(REPLACEMENT) + 1);
    if (!end)
        return NULL;

    while (*text) {
        size_t length = valid_length(text);
        end = length ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
        text += length ? length : 1;
    }
    *end = '\0';
    return *copy;
}
