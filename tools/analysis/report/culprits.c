#include "tools/analysis/report/culprits.h"

void gf_phrase_add_target(struct gf_phrase *phrase, const char *joint,
                          const struct gf_target_info *target)
{
    if (target->width > 0 && target->height > 0)
        gf_phrase_add(phrase, joint, "%" PRId64 "x%" PRId64, target->width, target->height);
    if (target->format)
        gf_phrase_add(phrase, " ", "%s", target->format);
    if (target->samples > 1)
        gf_phrase_add(phrase, ", ", "%" PRId64 " samples", target->samples);
}

static const char *without_prefix(const char *name)
{
    return strncmp(name, "GL_", 3) == 0 ? name + 3 : name;
}

static bool is_buffer_texture(const struct gf_texture_info *texture)
{
    return texture->target && strcmp(texture->target, "buffer") == 0;
}

const struct gf_texture_info *gf_row_largest_texture(const struct gf_row *row)
{
    const struct gf_texture_info *largest = NULL;
    for (size_t i = 0; i < row->texture_count; i++) {
        const struct gf_texture_info *texture = &row->textures[i];
        if (!is_buffer_texture(texture) && (!largest || texture->bytes > largest->bytes))
            largest = texture;
    }
    return largest;
}

void gf_phrase_add_texture(struct gf_phrase *phrase, const char *joint,
                           const struct gf_texture_info *texture)
{
    gf_phrase_add(phrase, joint, "%dx%d", texture->width, texture->height);
    if (texture->depth > 1)
        gf_phrase_add(phrase, "", "x%d", texture->depth);
    if (texture->format)
        gf_phrase_add(phrase, " ", "%s", without_prefix(texture->format));
    if (texture->bytes >= 0)
        gf_phrase_add(phrase, ", ", "%s", gf_text_bytes((double)texture->bytes).text);
    if (texture->min_filter && !texture->fetched)
        gf_phrase_add(phrase, ", ", "%s", without_prefix(texture->min_filter));
    if (texture->fetched)
        gf_phrase_add(phrase, ", ", "read with texelFetch");
    else if (texture->levels == 1)
        gf_phrase_add(phrase, ", ", "no mipmaps");
}

static void add_textures(struct gf_phrase *phrase, const struct gf_row *row)
{
    const struct gf_texture_info *largest = gf_row_largest_texture(row);
    size_t count = 0;
    for (size_t i = 0; i < row->texture_count; i++)
        count += !is_buffer_texture(&row->textures[i]);
    if (!largest)
        return;
    if (count > 1)
        gf_phrase_add(phrase, ": ", "largest of %zu is", count);
    gf_phrase_add_texture(phrase, count > 1 ? " " : ": ", largest);
}

/* The largest that can cause this kind of stall, with `use` in words. That is NULL if none can. */
static struct gf_buffer_info buffer_to_blame(const struct gf_row *row, enum gf_stall_id kind)
{
    static const struct {
        enum gf_stall_id kind;
        const char *use;
        const char *noun;
    } uses[] = {
        {GF_STALL_VERTEX, "vertex", "buffer"},          {GF_STALL_VERTEX, "index", "index buffer"},
        {GF_STALL_BUFFER, "uniform", "uniform block"},  {GF_STALL_BUFFER, "image", "image"},
        {GF_STALL_BUFFER, "storage", "storage buffer"},
    };
    struct gf_buffer_info largest = {0};
    for (size_t i = 0; i < row->buffer_count; i++) {
        const struct gf_buffer_info *buffer = &row->buffers[i];
        for (size_t use = 0; buffer->use && use < GF_COUNT(uses); use++) {
            if (uses[use].kind == kind && strcmp(uses[use].use, buffer->use) == 0 &&
                buffer->bytes > largest.bytes)
                largest = (struct gf_buffer_info){uses[use].noun, buffer->bytes, buffer->stride,
                                                  buffer->site};
        }
    }
    for (size_t i = 0; kind == GF_STALL_BUFFER && i < row->texture_count; i++) {
        if (is_buffer_texture(&row->textures[i]) && row->textures[i].bytes > largest.bytes)
            largest = (struct gf_buffer_info){"buffer texture", row->textures[i].bytes};
    }
    return largest;
}

uint32_t gf_row_culprit_site(const struct gf_row *row, enum gf_stall_id kind)
{
    const struct gf_texture_info *texture = gf_row_largest_texture(row);
    return kind == GF_STALL_TEXTURE && texture ? texture->site : buffer_to_blame(row, kind).site;
}

static const char *article_for(const char *number)
{
    return number[0] == '8' || strncmp(number, "11.", 3) == 0 || strncmp(number, "18.", 3) == 0
               ? "an"
               : "a";
}

void gf_phrase_add_culprit(struct gf_phrase *phrase, const struct gf_row *row, const char *name)
{
    enum gf_stall_id kind = gf_stall_id_named(name);
    struct gf_buffer_info buffer = buffer_to_blame(row, kind);
    struct gf_brief size = gf_text_bytes((double)buffer.bytes);
    const struct gf_pass *pass = gf_section_pass(row->section, row->pass.value);
    if (kind == GF_STALL_NONE)
        gf_phrase_add(phrase, " ", "is %s stalls", name);
    else if (kind == GF_STALL_BUFFER && buffer.use)
        gf_phrase_add(phrase, " ", "waits for %s %s %s", article_for(size.text), size.text,
                      buffer.use);
    else
        gf_phrase_add(phrase, " ", "%s", gf_stall_kinds[kind].evidence);

    if (kind == GF_STALL_VERTEX && buffer.use) {
        gf_phrase_add(phrase, ": ", "%s %s", size.text, buffer.use);
        if (buffer.stride > 0)
            gf_phrase_add(phrase, ", ", "stride %d", buffer.stride);
    } else if (kind == GF_STALL_FRAMEBUFFER && pass) {
        gf_phrase_add_target(phrase, ": ", &pass->target);
    } else if (kind == GF_STALL_TEXTURE || kind == GF_STALL_SHADER) {
        add_textures(phrase, row);
    }
}
