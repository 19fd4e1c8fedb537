/* The `picture` lines of a log, as takes: those of one frame. The page decodes them. */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"

/* Takes that wait for their frame line may hold as much again. */
#define MAX_TAKES ((size_t)512)
#define MAX_BYTES ((size_t)16 << 20)

struct take {
    uint32_t run;
    uint32_t context;
    uint32_t surface; /* Only its frame line says that. */
    int64_t frame;
    bool has_ended;
    bool is_cut;
    char *text; /* The items of a JSON array */
    size_t bytes;
};

struct gf_page_pictures {
    struct take takes[2 * MAX_TAKES];
    size_t count;
    size_t bytes;
    struct gf_map left_out; /* int64_t, by run and context */
};

struct gf_page_pictures *gf_page_pictures_create(void)
{
    struct gf_page_pictures *pictures = gf_new(1, sizeof(*pictures));
    pictures->left_out.value_size = sizeof(int64_t);
    return pictures;
}

void gf_page_pictures_destroy(struct gf_page_pictures *pictures)
{
    for (size_t i = 0; i < pictures->count; i++)
        free(pictures->takes[i].text);
    gf_map_clear(&pictures->left_out);
    free(pictures);
}

static void forget(struct gf_page_pictures *pictures, struct take *take)
{
    pictures->bytes -= take->bytes;
    free(take->text);
    memmove(take, take + 1, (pictures->takes + --pictures->count - take) * sizeof(*take));
}

static void leave_out(struct gf_page_pictures *pictures, struct take *take)
{
    int64_t *count = gf_map_insert_within(&pictures->left_out,
                                          (uint64_t)take->run << 32 | take->context, MAX_TAKES);
    if (count)
        ++*count;
    forget(pictures, take);
}

/* The take that follows another of its context most closely, or else `latest`. */
static struct take *most_dispensable(struct gf_page_pictures *pictures, struct take *latest)
{
    struct take *chosen = latest;
    double least_gap = INFINITY;
    for (struct take *take = pictures->takes + 1; take < pictures->takes + pictures->count;
         take++) {
        const struct take *before = take - 1;
        double gap = (double)take->frame - (double)before->frame;
        if (take->has_ended && before->run == take->run && before->context == take->context &&
            gap < least_gap) {
            chosen = take;
            least_gap = gap;
        }
    }
    return chosen;
}

static struct take *latest_ended(struct gf_page_pictures *pictures)
{
    for (size_t i = pictures->count; i-- > 0;) {
        if (pictures->takes[i].has_ended)
            return &pictures->takes[i];
    }
    return NULL;
}

static void end_take(struct gf_page_pictures *pictures, struct take *take, uint32_t surface)
{
    take->surface = surface;
    take->has_ended = true;
    if (take->is_cut)
        leave_out(pictures, take);
    while ((pictures->count > MAX_TAKES || pictures->bytes > MAX_BYTES) && latest_ended(pictures))
        leave_out(pictures, most_dispensable(pictures, latest_ended(pictures)));
}

/* The take of this line's frame, if one is open. One of another frame has lost its frame line. */
static struct take *open_take(struct gf_page_pictures *pictures, const struct gf_line *line)
{
    for (struct take *take = pictures->takes; take < pictures->takes + pictures->count; take++) {
        if (take->has_ended || take->run != line->run_serial ||
            take->context != line->context_serial)
            continue;
        if (take->frame == line->frame_number)
            return take;
        forget(pictures, take);
        break;
    }
    return NULL;
}

static struct json_object *picture_json(const struct gf_picture_record *picture)
{
    struct json_object *object = gf_json_object();
    gf_json_add_hex(object, "id", picture->id, 8);
    gf_json_add_integer(object, "pass", picture->pass);
    gf_json_add_integer(object, "width", picture->width);
    gf_json_add_integer(object, "height", picture->height);
    gf_json_add_flag(object, "has_pixels", picture->box_count);
    gf_json_add_number(object, "coverage", picture->coverage >= 0 ? picture->coverage : NAN);
    gf_json_add_number(object, "layers", picture->layers >= 0 ? picture->layers : NAN);
    gf_json_add_flag(object, "unoccluded", picture->unoccluded);
    gf_json_add_text(object, "skipped", picture->skipped);
    gf_json_add_text(object, "png", picture->png);
    return object;
}

static void add_picture(struct gf_page_pictures *pictures, struct take *take,
                        const struct gf_picture_record *picture)
{
    take->is_cut |= pictures->bytes > 2 * MAX_BYTES;
    if (take->is_cut)
        return;
    char *item;
    size_t bytes;
    FILE *stream = gf_need(open_memstream(&item, &bytes));
    fputs(take->bytes ? ",\n" : "\n", stream);
    gf_data_print(stream, picture_json(picture), SIZE_MAX);
    fclose(stream);
    take->text = gf_need(realloc(take->text, take->bytes + bytes));
    memcpy(take->text + take->bytes, gf_need(item), bytes);
    free(item);
    take->bytes += bytes;
    pictures->bytes += bytes;
}

void gf_page_pictures_add(struct gf_page_pictures *pictures, const struct gf_line *line)
{
    if (line->type != GF_LINE_PICTURE && line->type != GF_LINE_FRAME)
        return;
    struct take *take = open_take(pictures, line);
    if (!take && line->type == GF_LINE_PICTURE && pictures->count < GF_COUNT(pictures->takes)) {
        take = &pictures->takes[pictures->count++];
        *take = (struct take){line->run_serial, line->context_serial, .frame = line->frame_number};
    }
    if (take && line->type == GF_LINE_PICTURE)
        add_picture(pictures, take, &line->picture);
    else if (take)
        end_take(pictures, take, line->frame.record.surface);
}

void gf_page_pictures_print(FILE *out, const struct gf_page_pictures *pictures,
                            const struct gf_section *section)
{
    uint32_t run = section->context->run->serial, context = section->context->serial;
    const int64_t *left_out = gf_map_find(&pictures->left_out, (uint64_t)run << 32 | context);
    fprintf(out, "{\"left_out\":%" PRId64 ",\"takes\":[", left_out ? *left_out : 0);
    for (size_t i = 0, printed = 0; i < pictures->count; i++) {
        const struct take *take = &pictures->takes[i];
        if (!take->has_ended || take->run != run || take->context != context ||
            take->surface != section->surface)
            continue;
        fprintf(out, "%s{\"frame\":%" PRId64 ",\"lines\":[", printed++ ? ",\n" : "", take->frame);
        fwrite(take->text, 1, take->bytes, out);
        fputs("]}", out);
    }
    fputs("]}", out);
}
