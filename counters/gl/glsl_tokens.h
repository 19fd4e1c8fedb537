/* GLSL text as tokens, for the scanners in this folder. */
#pragma once

#include <stdbool.h>

#include "util/util.h"

struct token {
    const char *text;
    size_t length; /* 0 at the end of the source */
};

static inline const char *skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\\");
        if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
            return text;
        const char *closer = text[1] == '/' ? "\n" : "*/";
        const char *end = strstr(text + 2, closer);
        text = end ? end + strlen(closer) : text + strlen(text);
    }
}

static inline bool is_name_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static inline struct token after(struct token token)
{
    struct token next = {skip_blanks(token.text + token.length), 0};
    while (is_name_character(next.text[next.length]))
        next.length++;
    if (!next.length && *next.text)
        next.length = strchr("=!<>", next.text[0]) && next.text[1] == '=' ? 2 : 1;
    return next;
}

static inline bool starts_with(struct token token, const char *prefix)
{
    return *token.text == *prefix && strncmp(token.text, prefix, strlen(prefix)) == 0;
}

static inline bool is(struct token token, const char *word)
{
    return starts_with(token, word) && token.length == strlen(word);
}

static inline uint64_t hash_of(struct token token)
{
    return gf_hash_bytes(GF_HASH_SEED, token.text, token.length);
}

/* A name's bit in a Bloom filter of one word. */
static inline uint64_t filter_bit(struct token name)
{
    return UINT64_C(1) << (hash_of(name) % 64);
}
