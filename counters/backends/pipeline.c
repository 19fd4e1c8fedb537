/*
 * The `pipeline` backend: vertices, primitives and fragments, from GL's statistics queries.
 *
 * Only one query can be active on a target, so none is left open where the host could see it or
 * begin its own: calls measured alone are counted, and groups are not.
 */
#include "counters/backends/backend.h"
#include "counters/gl/queries.h"

/* Of two rows with one name, the first that the context has is used. */
static const struct statistic {
    const char *name;
    GLenum target;
    enum gf_gl_feature feature;
} statistics[] = {
    {"vertices", GL_VERTICES_SUBMITTED, GF_GL_PIPELINE_STATISTICS},
    {"fragments", GL_FRAGMENT_SHADER_INVOCATIONS, GF_GL_PIPELINE_STATISTICS},
    {"primitives", GL_PRIMITIVES_SUBMITTED, GF_GL_PIPELINE_STATISTICS},
    {"primitives", GL_PRIMITIVES_GENERATED, GF_GL_PRIMITIVES_QUERY},
};

struct counter {
    const struct statistic *statistic;
    int index;
    GLuint queries[GF_MAX_PENDING_SPANS]; /* 0 where the span was not counted */
};

struct pipeline {
    struct gf_source source;
    const struct gf_device *device;
    struct counter counters[GF_COUNT(statistics)];
    size_t count;
};

static void add_counter(struct pipeline *pipeline, const struct statistic *statistic,
                        struct gf_setup *setup)
{
    if (pipeline->count > 0 &&
        strcmp(pipeline->counters[pipeline->count - 1].statistic->name, statistic->name) == 0)
        return;
    int index = gf_setup_add_counter(
        setup, (struct gf_counter_info){statistic->name, "count", .scope = "gpu"});
    if (index >= 0)
        pipeline->counters[pipeline->count++] = (struct counter){statistic, index};
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct pipeline *pipeline = (struct pipeline *)source;
    pipeline->device = device;
    source->needs_detail = true;
    for (size_t i = 0; i < GF_COUNT(statistics); i++) {
        if (device->gl->has[statistics[i].feature])
            add_counter(pipeline, &statistics[i], setup);
    }
    return pipeline->count > 0 ||
           gf_setup_refuse(setup, NULL, "the context has no pipeline statistics queries");
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    struct pipeline *pipeline = (struct pipeline *)source;
    struct gf_gl *gl = pipeline->device->gl;
    bool is_counted =
        span->kind == GF_SPAN_CALL && !span->time_only && !pipeline->device->host->hidden_queries;
    for (struct counter *c = pipeline->counters; c < pipeline->counters + pipeline->count; c++) {
        /* The slot's last span may have been given up on. */
        gf_query_give_up(gl, &c->queries[span->slot], c->queries[span->slot]);
        if (!is_counted || gf_query_is_active(gl, c->statistic->target))
            continue;
        c->queries[span->slot] = gf_query_create(gl);
        gl->BeginQuery(c->statistic->target, c->queries[span->slot]);
    }
}

static void end(struct gf_source *source, struct gf_span *span)
{
    struct pipeline *pipeline = (struct pipeline *)source;
    for (struct counter *c = pipeline->counters; c < pipeline->counters + pipeline->count; c++) {
        if (c->queries[span->slot])
            pipeline->device->gl->EndQuery(c->statistic->target);
    }
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    struct pipeline *pipeline = (struct pipeline *)source;
    struct gf_gl *gl = pipeline->device->gl;
    for (struct counter *c = pipeline->counters; c < pipeline->counters + pipeline->count; c++) {
        GLuint *query = &c->queries[span->slot];
        uint64_t result;
        if (!*query)
            continue;
        if (gf_query_read(pipeline->device, *query, wait, &result))
            span->sample.counts[c->index] = (int64_t)result;
        else if (gf_query_may_arrive(pipeline->device, wait))
            return false;
        gf_query_give_up(gl, query, *query);
    }
    return true;
}

static void yield(struct gf_source *source, struct gf_claim claim)
{
    struct pipeline *pipeline = (struct pipeline *)source;
    if (claim.what != GF_CLAIM_QUERY_NAME)
        return;
    for (struct counter *c = pipeline->counters; c < pipeline->counters + pipeline->count; c++) {
        for (size_t slot = 0; slot < GF_COUNT(c->queries); slot++)
            gf_query_give_up(pipeline->device->gl, &c->queries[slot], claim.name);
    }
}

const struct gf_backend gf_pipeline_backend = {
    .size = sizeof(struct pipeline),
    .init = init,
    .begin = begin,
    .end = end,
    .collect = collect,
    .yield = yield,
};
