#include "tools/log/input.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "tools/util/text.h"

#define MAX_LINE_BYTES ((size_t)GF_INPUT_MAX_LINE_MIB << 20)
#define CHUNK_BYTES (64 << 10)
#define PROGRESS_PERIOD_NS (250 * GF_NS_PER_MS)

struct gf_input {
    gzFile file;
    int fd;
    bool has_stray_tail;
    int64_t file_bytes;       /* 0 for a pipe */
    int64_t next_progress_ns; /* INT64_MAX when nobody watches */
    bool shows_progress;
    size_t start; /* Of the bytes not yet handed out */
    size_t end;
    char buffer[MAX_LINE_BYTES + CHUNK_BYTES];
};

struct gf_input *gf_input_open(const char *path)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct gf_input *input = gf_need(malloc(sizeof(*input)));
    memset(input, 0, offsetof(struct gf_input, buffer));
    struct stat status;
    if (fstat(fd, &status) == 0)
        input->file_bytes = status.st_size;
    input->fd = fd;
    input->file = gf_need(gzdopen(fd, "r"));
    input->next_progress_ns = isatty(STDERR_FILENO) ? gf_now_ns() + PROGRESS_PERIOD_NS : INT64_MAX;
    return input;
}

void gf_input_close(struct gf_input *input)
{
    gf_input_hide_progress(input);
    gzclose(input->file);
    free(input);
}

void gf_input_hide_progress(struct gf_input *input)
{
    if (input->shows_progress)
        fputs("\r\033[K", stderr);
    input->shows_progress = false;
}

static void show_progress(struct gf_input *input)
{
    if (gf_now_ns() < input->next_progress_ns)
        return;
    input->next_progress_ns = gf_now_ns() + PROGRESS_PERIOD_NS;
    gf_input_hide_progress(input);
    fprintf(stderr, "Reading: %s",
            input->file_bytes
                ? gf_text_percent((double)gzoffset(input->file) / (double)input->file_bytes).text
                : gf_text_bytes((double)gztell(input->file)).text);
    input->shows_progress = true;
}

/* zlib stops without a word where something else follows gzip data, and leaves it unread. */
static bool has_stray_tail(const struct gf_input *input)
{
    int code;
    char byte;
    gzerror(input->file, &code);
    return code == Z_OK && !gzdirect(input->file) && read(input->fd, &byte, 1) == 1;
}

/* Returns the number of bytes added: 0 at the end, and less on an error. */
static int refill(struct gf_input *input)
{
    if (input->start)
        memmove(input->buffer, input->buffer + input->start, input->end - input->start);
    input->end -= input->start;
    input->start = 0;
    show_progress(input);
    int added = gzread(input->file, input->buffer + input->end, CHUNK_BYTES);
    input->end += GF_MAX(added, 0);
    input->has_stray_tail = added == 0 && has_stray_tail(input);
    return input->has_stray_tail ? -1 : added;
}

enum gf_input_status gf_input_next(struct gf_input *input, const char **text, size_t *size)
{
    size_t searched = 0;
    int added = 1;
    for (;;) {
        *text = input->buffer + input->start;
        size_t waiting = input->end - input->start;
        const char *newline = memchr(*text + searched, '\n', waiting - searched);
        *size = newline ? (size_t)(newline - *text) : waiting;
        if (*size > MAX_LINE_BYTES)
            return GF_INPUT_TOO_LONG;
        if (newline) {
            input->start += *size + 1;
            return GF_INPUT_LINE;
        }
        if (added <= 0)
            break;
        searched = waiting;
        added = refill(input);
    }
    input->start = input->end;
    if (added < 0)
        return GF_INPUT_ERROR;
    return *size ? GF_INPUT_UNFINISHED_LINE : GF_INPUT_END;
}

const char *gf_input_error(struct gf_input *input)
{
    if (input->has_stray_tail)
        return "plain data follows the gzip data; give the logs as separate files";
    int code;
    /* zlib opens its messages with a name for the descriptor. */
    const char *message = gzerror(input->file, &code);
    const char *cause = strstr(message, ": ");
    return cause ? cause + 2 : message;
}
