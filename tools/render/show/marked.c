#include "tools/render/show/marked.h"

#include <png.h>

#include "output/base64.h"

#define LONGEST_SIDE 4096
#define MOST_COLUMNS 64
#define DIMMED 0.45
#define TINTED 0.45
#define DARK 96

static const uint8_t mark[] = {255, 0, 200};

/* With no bytes if `text` is NULL or no PNG. */
static struct gf_image decode(const char *text, png_uint_32 format)
{
    size_t size = 0;
    uint8_t *data = gf_need(gf_base64_decode(text ? text : "", &size)), *bytes = NULL;
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&png, data, size) &&
        GF_MAX(png.width, png.height) <= LONGEST_SIDE) {
        png.format = format;
        bytes = gf_new((size_t)PNG_IMAGE_SIZE(png), 1);
        if (!png_image_finish_read(&png, NULL, bytes, 0, NULL)) {
            free(bytes);
            bytes = NULL;
        }
    }
    png_image_free(&png);
    free(data);
    return (struct gf_image){(int)png.width, (int)png.height, bytes};
}

static double covered_part(const struct gf_marked *marked, int x, int y)
{
    const struct gf_image *footprint = &marked->footprint;
    size_t row = y * footprint->height / marked->colours.height;
    int grey =
        footprint->bytes[row * footprint->width + x * footprint->width / marked->colours.width];
    return fmin((double)grey / GF_GREY_PER_LAYER, 1);
}

/* A frame around the footprint leads the eye to a small one. */
static bool is_on_box(const struct gf_place *place, const struct gf_image *image, int x, int y)
{
    double across = (double)image->width / GF_MAX(place->footprint.width, 1);
    double up = (double)image->height / GF_MAX(place->footprint.height, 1);
    const int64_t *box = place->box;
    double left = floor((double)box[0] * across),
           right = ceil((double)(box[0] + box[2]) * across) - 1;
    double bottom = floor((double)box[1] * up), top = ceil((double)(box[1] + box[3]) * up) - 1;
    y = image->height - 1 - y;
    return place->footprint.box_count && x >= left && x <= right && y >= bottom && y <= top &&
           (x == left || x == right || y == bottom || y == top);
}

const char *gf_marked_init(struct gf_marked *marked, const struct gf_place *place)
{
    *marked = (struct gf_marked){.footprint = decode(place->footprint.png, PNG_FORMAT_GRAY)};
    if (!marked->footprint.bytes)
        return place->footprint.skipped ? place->footprint.skipped
                                        : "its PNG is missing or damaged";
    struct gf_image *image = &marked->colours;
    *image = decode(place->target_png, PNG_FORMAT_RGB);
    if (!image->bytes) {
        size_t size = (size_t)marked->footprint.width * marked->footprint.height * 3;
        *image = marked->footprint;
        image->bytes = memset(gf_new(size, 1), DARK, size);
    }
    uint8_t *byte = image->bytes;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            double part = covered_part(marked, x, y);
            bool is_boxed = is_on_box(place, image, x, y);
            for (int channel = 0; channel < 3; channel++, byte++) {
                double tinted = TINTED * mark[channel] + (1 - TINTED) * *byte;
                *byte = is_boxed ? mark[channel]
                                 : (uint8_t)(part * tinted + (1 - part) * DIMMED * *byte);
            }
        }
    }
    return NULL;
}

void gf_marked_finish(struct gf_marked *marked)
{
    free(marked->colours.bytes);
    free(marked->footprint.bytes);
}

void gf_marked_write_png(FILE *out, const struct gf_marked *marked)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = marked->colours.width,
        .height = marked->colours.height,
        .format = PNG_FORMAT_RGB,
    };
    if (!png_image_write_to_stdio(&png, out, false, marked->colours.bytes, 0, NULL))
        gf_fail("cannot write the picture: %s", ferror(out) ? strerror(errno) : png.message);
}

struct cell {
    int column, columns, row, rows;
};

/* The mean of one channel, each byte of which counts up to `most`. */
static double mean_in(const struct gf_image *image, struct cell cell, int channel, int channels,
                      int most)
{
    int left = cell.column * image->width / cell.columns,
        top = cell.row * image->height / cell.rows;
    int right = GF_MAX((cell.column + 1) * image->width / cell.columns, left + 1);
    int bottom = GF_MAX((cell.row + 1) * image->height / cell.rows, top + 1);
    double sum = 0;
    for (size_t y = top; y < (size_t)bottom; y++) {
        for (int x = left; x < right; x++)
            sum += GF_MIN(image->bytes[(y * image->width + x) * channels + channel], most);
    }
    return sum / most / (right - left) / (bottom - top);
}

/* A terminal has a cube of colours, six on a side, from number 16 on. */
static int colour_of(const struct gf_image *image, struct cell cell)
{
    int number = 0;
    for (int channel = 0; channel < 3; channel++) {
        double value = UINT8_MAX * mean_in(image, cell, channel, 3, UINT8_MAX);
        number = 6 * number + (value < 48 ? 0 : (int)fmax((value - 35) / 40, 1));
    }
    return 16 + number;
}

/* A character is about twice as tall as it is wide. */
void gf_marked_print(FILE *out, const struct gf_marked *marked, int indent, int most_rows,
                     bool has_colour)
{
    double aspect = 2.0 * marked->colours.width / marked->colours.height;
    int columns = (int)GF_CLAMP(round(aspect * most_rows), 1, MOST_COLUMNS);
    int rows = (int)GF_CLAMP(round(columns / aspect), 1, most_rows);
    for (int row = 0; row < rows; row++) {
        fprintf(out, "%*s", indent, "");
        for (int column = 0; column < columns; column++) {
            struct cell whole = {column, columns, row, rows};
            double part = mean_in(&marked->footprint, whole, 0, 1, GF_GREY_PER_LAYER);
            if (has_colour)
                fprintf(
                    out, "\033[38;5;%d;48;5;%dm▀",
                    colour_of(&marked->colours, (struct cell){column, columns, 2 * row, 2 * rows}),
                    colour_of(&marked->colours,
                              (struct cell){column, columns, 2 * row + 1, 2 * rows}));
            else
                fputc(part > 0.5 ? '#' : part > 0 ? '+' : '.', out);
        }
        fputs(has_colour ? "\033[m\n" : "\n", out);
    }
}
