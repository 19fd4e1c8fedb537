#include "tools/log/reader.h"

#include "tools/log/input.h"
#include "tools/util/text.h"

#define MAX_DEPTH 32
/* json-c spends up to 800 bytes on a value, so a line's size alone does not bound memory. */
#define MAX_VALUES 32768
/* A file is no log if none of this many opening lines belongs in one. */
#define OPENING_LINES 16
#define NAMED_DAMAGED_LINES 5

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define RUN_OPENING "{\"type\":\"run\""

struct reader {
    const char *name;
    struct gf_input *input;
    struct json_tokener *tokener;
    gf_line_handler *handle;
    void *data;
    bool is_log;
    bool is_refused;
    int foreign_lines; /* Seen before it proved to be a log */
    struct gf_log_damage damage;
    char problem[128]; /* With the line that parse() last rejected */
    char first_problem[128];
    struct gf_line line;
};

static void say(struct reader *reader, struct gf_phrase problem)
{
    gf_input_hide_progress(reader->input);
    gf_warn("%s: %s", reader->name, problem.text);
}

static void refuse(struct reader *reader, struct gf_phrase problem)
{
    say(reader, problem);
    reader->is_refused = true;
}

static void refuse_excess(struct reader *reader, int limit, const char *unit)
{
    refuse(reader, gf_phrase("line %" PRId64 " is past the limit of %d %s", reader->line.number,
                             limit, unit));
}

static void name_damage(struct reader *reader, int64_t number, const char *problem)
{
    say(reader, gf_phrase("skipped line %" PRId64 ": %s", number, problem));
}

static void count_damage(struct reader *reader)
{
    if (!reader->damage.lines++) {
        reader->damage.first_line = reader->line.number;
        memcpy(reader->first_problem, reader->problem, sizeof(reader->problem));
    }
    if (reader->is_log && reader->damage.lines <= NAMED_DAMAGED_LINES)
        name_damage(reader, reader->line.number, reader->problem);
}

static bool has_too_many_values(const char *text, size_t size)
{
    if (size <= MAX_VALUES)
        return false;
    size_t values = 0;
    bool in_string = false;
    for (size_t i = 0; i < size; i++) {
        if (in_string && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            in_string = !in_string;
        else if (!in_string)
            values += text[i] == ',' || text[i] == '{' || text[i] == '[';
    }
    return values > MAX_VALUES;
}

static void deliver(struct reader *reader)
{
    struct gf_line *line = &reader->line;
    if (line->type == GF_LINE_RUN && line->run.format > GF_LOG_FORMAT) {
        refuse(reader, gf_phrase("it is in format %" PRId64
                                 ", and this gpuframe reads format %d: upgrade it",
                                 line->run.format, GF_LOG_FORMAT));
        return;
    }
    if (!reader->is_log && reader->damage.lines)
        name_damage(reader, reader->damage.first_line, reader->first_problem);
    /* The tail of a log has no run line, and is a run all the same. */
    line->run_serial += line->type == GF_LINE_RUN || !reader->is_log;
    reader->is_log = true;
    reader->handle(line, reader->data);
}

/* Hands over one JSON object. Returns false, with `problem` set, if it is damaged. */
static bool parse(struct reader *reader, const char *text, size_t size)
{
    struct gf_line *line = &reader->line;
    json_tokener_reset(reader->tokener);
    line->json = json_tokener_parse_ex(reader->tokener, text, (int)size);
    enum json_tokener_error error = json_tokener_get_error(reader->tokener);
    const char *bad_key = NULL;
    reader->problem[0] = '\0';

    if (error == json_tokener_error_depth)
        refuse_excess(reader, MAX_DEPTH, "levels of nesting");
    else if (error != json_tokener_success || json_tokener_get_parse_end(reader->tokener) < size)
        snprintf(reader->problem, sizeof(reader->problem), "it is not JSON (%s)",
                 error > json_tokener_continue ? json_tokener_error_desc(error) : "cut short");
    else if ((bad_key = gf_line_decode(line)))
        snprintf(reader->problem, sizeof(reader->problem), "its \"%s\" is missing or wrong",
                 bad_key);
    else if (line->is_known)
        deliver(reader);
    gf_line_finish(line);
    return !reader->problem[0];
}

/* A power cut leaves zeros at the end of a file. */
static bool is_padding(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\0';
}

static void trim(const char **text, size_t *size)
{
    size_t skipped = *size >= 3 && memcmp(*text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    while (skipped < *size && is_padding((*text)[skipped]))
        skipped++;
    *text += skipped;
    *size -= skipped;
    while (*size && is_padding((*text)[*size - 1]))
        --*size;
}

static void read_line(struct reader *reader, const char *text, size_t size, bool is_finished)
{
    trim(&text, &size);
    if (!size)
        return;
    reader->foreign_lines += !reader->is_log;
    if (has_too_many_values(text, size)) {
        refuse_excess(reader, MAX_VALUES, "values");
        return;
    }
    if (parse(reader, text, size))
        return;

    /* Joining a log to one that lacks its last newline puts a run in the middle of a line. */
    const char *run = memmem(text + 1, size - 1, RUN_OPENING, strlen(RUN_OPENING));
    if (run) {
        parse(reader, text, run - text);
        if (reader->is_refused || parse(reader, run, text + size - run))
            return;
    }
    if (is_finished)
        count_damage(reader);
}

static void read_lines(struct reader *reader)
{
    while (!reader->is_refused && (reader->is_log || reader->foreign_lines < OPENING_LINES)) {
        const char *text;
        size_t size;
        enum gf_input_status status = gf_input_next(reader->input, &text, &size);
        reader->line.number++;
        if (status == GF_INPUT_END)
            return;
        if (status == GF_INPUT_TOO_LONG) {
            refuse_excess(reader, GF_INPUT_MAX_LINE_MIB, "MiB");
        } else if (status == GF_INPUT_ERROR) {
            refuse(reader, gf_phrase("cannot read line %" PRId64 ": %s", reader->line.number,
                                     gf_input_error(reader->input)));
        } else {
            read_line(reader, text, size, status == GF_INPUT_LINE);
        }
    }
}

static void conclude(struct reader *reader)
{
    if (reader->is_refused)
        return;
    if (!reader->foreign_lines)
        refuse(reader, gf_phrase("it is empty"));
    else if (!reader->is_log)
        refuse(
            reader,
            gf_phrase("not a gpuframe log, which is UTF-8 text with one JSON object on each line"));
    else if (reader->damage.lines > NAMED_DAMAGED_LINES)
        say(reader, gf_phrase("skipped %" PRId64 " damaged lines in all", reader->damage.lines));
}

bool gf_log_read(const char *path, gf_line_handler *handle, void *data,
                 struct gf_log_damage *damage)
{
    struct gf_input *input = gf_input_open(path);
    if (!input) {
        gf_warn("%s: %s", path, strerror(errno));
        return false;
    }
    struct reader reader = {strcmp(path, "-") == 0 ? "standard input" : path, input,
                            gf_need(json_tokener_new_ex(MAX_DEPTH)), handle, data};
    json_tokener_set_flags(reader.tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    read_lines(&reader);
    conclude(&reader);
    if (damage)
        *damage = reader.damage;
    json_tokener_free(reader.tokener);
    gf_input_close(input);
    return !reader.is_refused;
}
