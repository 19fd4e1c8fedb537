#include "counters/gl/shader_title.h"

#include "counters/gl/glsl_tokens.h"

#define BLANKS " \t\r\n"
#define ORNAMENTS BLANKS "/*-=#~_!\"<>"

static bool is_legal_notice(const char *text, const char *end)
{
    static const char *const words[] = {"opyright", "COPYRIGHT", "icense", "icence", "LICENSE"};
    for (size_t i = 0; i < GF_COUNT(words); i++) {
        if (memmem(text, end - text, words[i], strlen(words[i])))
            return true;
    }
    return false;
}

/* The first line that is more than ornament. Of a path, the file's name. */
static bool take_line(const char *text, const char *end, char title[GF_TITLE_SIZE])
{
    text += strspn(text, ORNAMENTS);
    if (text >= end)
        return false;
    end = GF_MIN(end, strchrnul(text, '\n'));
    while (strchr(ORNAMENTS, end[-1]))
        end--;
    const char *slash = memrchr(text, '/', end - text);
    if (slash && !memchr(text, ' ', end - text))
        text = slash + 1;
    snprintf(title, GF_TITLE_SIZE, "%.*s", (int)GF_MIN(end - text, GF_TITLE_SIZE), text);
    return true;
}

/* Line comments in a row are one comment. */
static const char *end_of_comment(const char *text)
{
    if (text[1] == '*') {
        const char *closer = strstr(text + 2, "*/");
        return closer ? closer + 2 : text + strlen(text);
    }
    do
        text = strchrnul(text, '\n');
    while (*text && strncmp(++text, "//", 2) == 0);
    return text;
}

static bool take_directive(const char *text, const char *end, char title[GF_TITLE_SIZE])
{
    struct token word = after((struct token){text, 1}), name = after(word);
    const char *quote = memchr(text, '"', end - text);
    if (is(word, "line") && quote)
        return take_line(quote, end, title);
    return is(word, "define") && is(name, "SHADER_NAME") &&
           take_line(name.text + name.length, end, title);
}

bool gf_shader_title(const char *source, char title[GF_TITLE_SIZE])
{
    for (const char *text = source, *end;; text = end) {
        text += strspn(text, BLANKS);
        end = strchrnul(text, '\n');
        if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
            end = end_of_comment(text);
            if (!is_legal_notice(text, end) && take_line(text, end, title))
                return true;
        } else if (*text == '#') {
            if (take_directive(text, end, title))
                return true;
        } else if (!starts_with((struct token){text}, "precision ")) {
            return false;
        }
    }
}
