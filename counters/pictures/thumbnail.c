#include "counters/pictures/thumbnail.h"

#include <dlfcn.h>
#include <png.h>
#include <pthread.h>

#include "output/base64.h"
#include "preload/message.h"

#define LIBPNG "libpng16.so.16"

static __typeof__(png_image_write_to_memory) *write_png;

/* Linked in, libpng and zlib would take the place of the copies that a host brings with it. */
static void load_encoder(void)
{
    void *library = dlopen(LIBPNG, RTLD_NOW | RTLD_LOCAL);
    write_png = library ? dlsym(library, "png_image_write_to_memory") : NULL;
    if (!write_png)
        gf_error("no pictures are taken, as they need libpng: %s", dlerror());
}

bool gf_thumbnails_load_encoder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_encoder);
    return write_png;
}

bool gf_thumbnail_init(struct gf_thumbnail *thumbnail, int full_width, int full_height,
                       int channels, int longest_side)
{
    double scale = fmin((double)longest_side / GF_MAX(full_width, full_height), 1);
    int width = (int)fmax(round(full_width * scale), 1);
    int height = (int)fmax(round(full_height * scale), 1);
    *thumbnail = (struct gf_thumbnail){full_width, full_height, width, height, channels};
    thumbnail->sums = calloc((size_t)width * height * channels, sizeof(uint32_t));
    return thumbnail->sums;
}

void gf_thumbnail_finish(struct gf_thumbnail *thumbnail)
{
    free(thumbnail->sums);
}

/* The first of `full` pixels that falls in one of `cells`. */
static int start_of(int cell, int cells, int full)
{
    return (cell * full + cells - 1) / cells;
}

static int size_of(int cell, int cells, int full)
{
    return start_of(cell + 1, cells, full) - start_of(cell, cells, full);
}

void gf_thumbnail_add_row(struct gf_thumbnail *thumbnail, int x, int y, int count,
                          const uint8_t *rgba)
{
    int width = thumbnail->width, full_width = thumbnail->full_width;
    int channels = thumbnail->channels, left_over = x * width % full_width;
    size_t row = y * thumbnail->height / thumbnail->full_height;
    uint32_t *sum = thumbnail->sums + (row * width + x * width / full_width) * channels;
    for (int i = 0; i < count; i++, rgba += 4) {
        for (int channel = 0; channel < channels; channel++)
            sum[channel] += rgba[channel];
        left_over += width;
        if (left_over >= full_width) {
            left_over -= full_width;
            sum += channels;
        }
    }
}

/* Rounding up keeps a thin line from vanishing. */
static void average(const struct gf_thumbnail *thumbnail, uint8_t *means)
{
    const uint32_t *sum = thumbnail->sums;
    for (int y = 0; y < thumbnail->height; y++) {
        int rows = size_of(y, thumbnail->height, thumbnail->full_height);
        for (int x = 0; x < thumbnail->width; x++) {
            uint32_t pixels = rows * size_of(x, thumbnail->width, thumbnail->full_width);
            for (int channel = 0; channel < thumbnail->channels; channel++)
                *means++ = (*sum++ + pixels - 1) / pixels;
        }
    }
}

char *gf_thumbnail_encode(const struct gf_thumbnail *thumbnail)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = thumbnail->width,
        .height = thumbnail->height,
        .format = thumbnail->channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *means = malloc((size_t)PNG_IMAGE_SIZE(image)), *png = malloc(size);
    png_int_32 bottom_up = -(png_int_32)PNG_IMAGE_ROW_STRIDE(image);
    char *text = NULL;
    if (means && png) {
        average(thumbnail, means);
        if (write_png(&image, png, &size, false, means, bottom_up, NULL))
            text = gf_base64_encode(png, size);
    }
    free(means);
    free(png);
    return text;
}
