#include "tools/log/follower.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "tools/log/input.h"

#define MAX_LINE_BYTES ((size_t)GF_INPUT_MAX_LINE_MIB << 20)
#define RECENT_BYTES (32 << 20)

struct gf_follower {
    char *path;
    int fd;
    gzFile file;
    struct json_tokener *tokener;
    bool has_sound_line, has_other_line;
    size_t size; /* Of the line so far */
    char line[MAX_LINE_BYTES];
};

/* Opening a FIFO must not wait. */
static bool open_part(struct gf_follower *follower)
{
    struct stat status;
    int fd = open(follower->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(fd);
        errno = 0;
        return false;
    }
    gzclose(follower->file);
    follower->fd = fd;
    follower->file = gf_need(gzdopen(fd, "r"));
    follower->size = 0;
    return true;
}

struct gf_follower *gf_follower_create(const char *path)
{
    struct gf_follower *follower = gf_new(1, sizeof(*follower));
    follower->path = gf_copy(path);
    follower->tokener = gf_need(json_tokener_new());
    json_tokener_set_flags(follower->tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    if (open_part(follower))
        return follower;
    gf_warn("%s: %s", path, errno ? strerror(errno) : "only a plain file can be followed");
    gf_follower_destroy(follower);
    return NULL;
}

void gf_follower_destroy(struct gf_follower *follower)
{
    if (!follower)
        return;
    gzclose(follower->file);
    json_tokener_free(follower->tokener);
    free(follower->path);
    free(follower);
}

static bool is_of_a_frame(const char *text)
{
    static const char opening[] = "{\"type\":\"";
    if (strncmp(text, opening, strlen(opening)) != 0)
        return false;
    for (enum gf_line_type type = GF_LINE_DRAW; type < GF_LINE_END; type++) {
        const char *name = gf_line_layouts[type].type;
        if (strncmp(text + strlen(opening), name, strlen(name)) == 0)
            return true;
    }
    return false;
}

static void hand_over(struct gf_follower *follower, gf_follower_handler *handle, void *data)
{
    json_tokener_reset(follower->tokener);
    struct gf_line line = {
        .json = json_tokener_parse_ex(follower->tokener, follower->line, (int)follower->size)};
    bool is_sound = line.json && !gf_line_decode(&line) && line.is_known;
    follower->has_sound_line |= is_sound;
    follower->has_other_line |= !is_sound;
    if (is_sound)
        handle(&line, follower->line, follower->size, data);
    gf_line_finish(&line);
}

/* It stops at the size that the file has now, so a fast writer cannot keep it here. */
static void read_part(struct gf_follower *follower, gf_follower_handler *handle, void *data)
{
    struct stat status = {0};
    fstat(follower->fd, &status);
    gzclearerr(follower->file);
    for (z_off_t at = gztell(follower->file); !gzdirect(follower->file) || at < status.st_size;) {
        if (!gzgets(follower->file, follower->line + follower->size,
                    (int)(MAX_LINE_BYTES - follower->size)))
            return;
        z_off_t end = gztell(follower->file);
        follower->size += end - at;
        at = end;
        if (follower->line[follower->size - 1] != '\n' && follower->size < MAX_LINE_BYTES - 1)
            continue;
        if (status.st_size - at < RECENT_BYTES || !is_of_a_frame(follower->line))
            hand_over(follower, handle, data);
        follower->size = 0;
    }
}

bool gf_follower_poll(struct gf_follower *follower, gf_follower_handler *handle, void *data)
{
    struct stat open_status, named;
    /* Asked first, so that the old part is whole by the time that it is read. */
    bool is_replaced =
        fstat(follower->fd, &open_status) == 0 && stat(follower->path, &named) == 0 &&
        (named.st_ino != open_status.st_ino || named.st_size < lseek(follower->fd, 0, SEEK_CUR));
    read_part(follower, handle, data);
    if (is_replaced && open_part(follower))
        read_part(follower, handle, data);
    return follower->has_sound_line || !follower->has_other_line;
}
