/* The scenes. The Python cases know them by name, and their steps by label. */
#include "tests/bench/twins.h"
#include "tests/bench/workload.h"
#include "util/util.h"

#define PLAIN ""
#define ARITHMETIC "sum = sin(sum * 1.7 + sum.yzwx);"
#define GATHER "sum += texture(image, spot.xy);"
#define GATHER_3D "sum += texture(image, spot - 0.5);"
/* Each pixel moves two texels on in a texture of this width, but all stay in one small patch. */
#define PATCH(width)                                                                               \
    "sum += texture(image, mod(pixel + float(2 * turn), vec2(16.0, 2.0)) * 2.0 / " #width ".0);"
/* The whole texture spans 22 pixels, which picks its levels of 16 and 32 texels a side. */
#define SMALL_MIPS "sum += texture(image, (pixel + float(turn)) / 22.0);"
#define WORK_TIMES(count) "for (int i = 0; i < " count "; i++) " ARITHMETIC

static const struct texture huge = {GL_TEXTURE_2D, GL_RGBA, 8192, 8192, .mipmapped = true};
static const struct texture medium = {GL_TEXTURE_2D, GL_RGBA, 1024, 1024};
static const struct texture odd = {GL_TEXTURE_2D, GL_RGBA, 1023, 1025};
static const struct texture wide = {GL_TEXTURE_2D, GL_RGBA, 8192, 64, .mipmapped = true};
static const struct texture banded = {GL_TEXTURE_2D, GL_RGBA, 1024, 1024, .banded = true};
static const struct texture cube = {GL_TEXTURE_CUBE_MAP, GL_RGBA, 2048, 2048};
static const struct texture array = {GL_TEXTURE_2D_ARRAY, GL_RGBA, 1024, 1024, 32};
static const struct texture volume = {GL_TEXTURE_3D, GL_RGBA, 512, 256, 256};
static const struct texture depth = {GL_TEXTURE_2D, GL_DEPTH_COMPONENT24, 8192, 4096};
static const struct texture compressed = {GL_TEXTURE_2D, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 8192,
                                          8192};

static const struct step tiny[] = {
    {"tiny", issue_tiny_draws, 2000, PLAIN},
    {NULL},
};

static const struct step rapid[] = {
    {NULL, issue_wait_for_tick, 2000},
    {"tiny", issue_tiny_draws, 10, PLAIN},
    {NULL},
};

static const struct step crowd[] = {
    {"before", issue_tiny_draws, 750, PLAIN},
    {"heavy", issue_band, 32, ARITHMETIC},
    {"after", issue_tiny_draws, 750, PLAIN},
    {NULL},
};

static const struct step shuffled[] = {
    {"a", issue_band, 2, ARITHMETIC},
    {"b", issue_band, 16, ARITHMETIC},
    {"c", issue_band, 1, ARITHMETIC},
    {"d", issue_band, 6, ARITHMETIC},
    {"e", issue_band, 0, ARITHMETIC},
    {"f", issue_band, 96, ARITHMETIC},
    {"g", issue_band, 3, ARITHMETIC},
    {"h", issue_band, 1, ARITHMETIC},
    {"i", issue_band, 40, ARITHMETIC},
    {"j", issue_band, 0, ARITHMETIC},
    {"k", issue_band, 10, ARITHMETIC},
    {"l", issue_band, 4, ARITHMETIC},
    {NULL},
};

static const struct step cpu_bound[] = {
    {"heavy", issue_band, 12, ARITHMETIC},
    {NULL, issue_spin, 20000},
    {"light", issue_band, 3, ARITHMETIC},
    {NULL},
};

static const struct step vsync[] = {
    {NULL, issue_wait_for_tick, 60},
    {"light", issue_band, 3, ARITHMETIC},
    {"heavy", issue_band, 12, ARITHMETIC},
    {NULL},
};

static const struct step plain[] = {
    {"light", issue_band, 3, ARITHMETIC},
    {"heavy", issue_band, 12, ARITHMETIC},
    {NULL},
};

static const struct step ops[] = {
    {"clear", issue_clear, 2048},
    {"blit", issue_blit, 2048},
    {"draw", issue_band, 4, ARITHMETIC},
    {NULL},
};

static const struct step compiles[] = {
    {"light", issue_band, 1, "sum = tan(sum + COPY) * exp(sum.wzyx) + atan(sum, sum.yxwz);",
     .copies = 24},
    {"heavy", issue_band, 64, ARITHMETIC},
    {NULL},
};

/* Patches are only a few rows high, since the rows of these textures share their cache sets. */
static const struct step gather[] = {
    {"arithmetic", issue_band, 16, ARITHMETIC},
    {"gather", issue_band, 8, GATHER, &huge},
    {"corner", issue_band, 16, "sum += texture(image, spot.xy / vec2(256.0, 2048.0));", &huge},
    {"small-mips", issue_band, 8, SMALL_MIPS, &huge, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR},
    {NULL},
};

static const struct step eviction[] = {
    {"medium", issue_band, 4, GATHER, &medium, .copies = 16},
    {NULL},
};

/* Beside the first, each is a short draw. */
static const struct step short_draws[] = {
    {"heavy", issue_band, 512, ARITHMETIC},
    {"gather", issue_band, 4, GATHER, &medium, .copies = 12},
    {"patch", issue_band, 8, PATCH(1024), &medium, .copies = 12},
    {NULL},
};

static const struct step traps[] = {
    {"filters-differ", issue_band, 8, PATCH(1024), &medium, GL_LINEAR, GL_NEAREST},
    {"size-loop", issue_band, 1, WORK_TIMES("textureSize(image, 0).x / 128"), &medium,
     .needs_version_3 = true},
    {"texel-fetch", issue_band, 16,
     "sum += texelFetch(image, ivec2(spot.xy * vec2(32.0, 4.0)) + 512, 0);", &medium,
     .needs_version_3 = true},
    {"odd-size", issue_band, 8, PATCH(1023), &odd, GL_LINEAR, GL_LINEAR},
    {"wide", issue_band, 4, "sum += texture(image, (pixel + float(turn)) / vec2(700.0, 5.5));",
     &wide, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR},
    {"texel-loop", issue_band, 1,
     "int count = int(texture(image, 0.5 + spot.xy / 64.0).r * 8.0);" WORK_TIMES("count"), &banded},
    {NULL},
};

static const struct step kinds[] = {
    {"cube", issue_band, 4, GATHER_3D, &cube},
    {"array", issue_band, 4, "sum += texture(image, vec3(spot.xy, spot.z * 32.0 - 0.5));", &array},
    {"3d", issue_band, 4, GATHER_3D, &volume},
    {"depth", issue_band, 4, GATHER, &depth},
    {"compressed", issue_band, 4, GATHER, &compressed},
    {NULL},
};

static const struct step paced_gather[] = {
    {NULL, issue_wait_for_tick, 60},
    {"light", issue_band, 6, ARITHMETIC},
    {"gather", issue_band, 8, GATHER, &medium},
    {NULL},
};

static const struct step late[] = {
    {"light", issue_band, 6, ARITHMETIC},
    {"cube", issue_band, 8, GATHER_3D, &cube},
    {NULL},
};

const struct step *scene_find(const char *name)
{
    static const struct {
        const char *name;
        const struct step *steps;
    } scenes[] = {
        {"tiny", tiny},         {"rapid", rapid},         {"crowd", crowd},
        {"shuffled", shuffled}, {"cpu-bound", cpu_bound}, {"vsync", vsync},
        {"ops", ops},           {"compiles", compiles},   {"gather", gather},
        {"eviction", eviction}, {"traps", traps},         {"kinds", kinds},
        {"plain", plain},       {"late", late},           {"paced-gather", paced_gather},
        {"short", short_draws},
    };

    for (size_t i = 0; i < GF_COUNT(scenes); i++) {
        if (strcmp(scenes[i].name, name) == 0)
            return scenes[i].steps;
    }
    return twins_scene(name);
}
