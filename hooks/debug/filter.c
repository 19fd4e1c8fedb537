#include "hooks/debug/filter.h"

#include <stdint.h>
#include <stdlib.h>

#define EVERY_ID (-1)

struct gf_debug_rule {
    int64_t id;
    GLint depth;
    bool enabled;
};

void gf_debug_filter_finish(struct gf_debug_filter *filter)
{
    free(filter->rules);
    *filter = (struct gf_debug_filter){0};
}

bool gf_debug_is_statistics_class(GLenum source, GLenum type, GLenum severity)
{
    return source == GL_DEBUG_SOURCE_SHADER_COMPILER && type == GL_DEBUG_TYPE_OTHER &&
           severity == GL_DEBUG_SEVERITY_NOTIFICATION;
}

/* It replaces the rules that it overrides, so there are never more than the driver would keep. */
static void add(struct gf_debug_filter *filter, struct gf_debug_rule rule)
{
    size_t kept = 0;
    for (size_t i = 0; i < filter->count; i++) {
        struct gf_debug_rule old = filter->rules[i];
        if (old.depth != rule.depth || (rule.id != EVERY_ID && rule.id != old.id))
            filter->rules[kept++] = old;
    }
    filter->count = kept;
    struct gf_debug_rule *rules = reallocarray(filter->rules, kept + 1, sizeof(*rules));
    if (rules) {
        filter->rules = rules;
        rules[filter->count++] = rule;
    }
}

static GLenum or_else(GLenum value, GLenum wildcard_match)
{
    return value == GL_DONT_CARE ? wildcard_match : value;
}

void gf_debug_filter_control(struct gf_debug_filter *filter, GLint depth, GLenum source,
                             GLenum type, GLenum severity, GLsizei count, const GLuint *ids,
                             bool enabled)
{
    if (!gf_debug_is_statistics_class(or_else(source, GL_DEBUG_SOURCE_SHADER_COMPILER),
                                      or_else(type, GL_DEBUG_TYPE_OTHER),
                                      or_else(severity, GL_DEBUG_SEVERITY_NOTIFICATION)))
        return;
    if (count == 0)
        add(filter, (struct gf_debug_rule){EVERY_ID, depth, enabled});
    bool may_name_ids = source != GL_DONT_CARE && type != GL_DONT_CARE && severity == GL_DONT_CARE;
    for (GLsizei i = 0; may_name_ids && ids && i < count; i++)
        add(filter, (struct gf_debug_rule){ids[i], depth, enabled});
}

void gf_debug_filter_return_to(struct gf_debug_filter *filter, GLint depth)
{
    while (filter->count > 0 && filter->rules[filter->count - 1].depth > depth)
        filter->count--;
}

bool gf_debug_filter_passes(const struct gf_debug_filter *filter, GLuint id)
{
    for (size_t i = filter->count; i-- > 0;) {
        if (filter->rules[i].id == EVERY_ID || filter->rules[i].id == id)
            return filter->rules[i].enabled;
    }
    return true;
}
