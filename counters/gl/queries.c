#include "counters/gl/queries.h"

#include "counters/gl/objects.h"

bool gf_query_is_active(const struct gf_gl *gl, GLenum target)
{
    GLint query = 0;
    gl->GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return query != 0;
}

static uint64_t result_of(const struct gf_gl *gl, GLuint query)
{
    GLuint64 wide = 0;
    GLuint narrow = 0;
    if (gl->has[GF_GL_TIMER])
        gl->GetQueryObjectui64v(query, GL_QUERY_RESULT, &wide);
    else
        gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &narrow);
    return wide | narrow;
}

static struct gf_binding query_buffer(const struct gf_gl *gl)
{
    GLuint name = gl->has[GF_GL_QUERY_BUFFER] ? gf_gl_integer(gl, GL_QUERY_BUFFER_BINDING) : 0;
    return (struct gf_binding){GL_BUFFER, name, GL_QUERY_BUFFER};
}

bool gf_query_may_arrive(const struct gf_device *device, bool waited)
{
    return !waited &&
           gf_objects_can_rebind(device->host->objects, device->gl, query_buffer(device->gl));
}

bool gf_query_read(const struct gf_device *device, GLuint query, bool wait, uint64_t *result)
{
    const struct gf_gl *gl = device->gl;
    /* With a query buffer bound, GL would take our pointers for offsets into it. */
    struct gf_binding buffer = query_buffer(gl);
    if (!gf_objects_can_rebind(device->host->objects, gl, buffer))
        return false;
    if (buffer.name)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);

    GLuint ready = wait;
    if (!wait)
        gl->GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready)
        *result = result_of(gl, query);

    if (buffer.name)
        gl->BindBuffer(GL_QUERY_BUFFER, buffer.name);
    return ready;
}

GLuint gf_query_create(struct gf_gl *gl)
{
    GLuint name = 0;
    gl->GenQueries(1, &name);
    gl->own_queries[name % GF_COUNT(gl->own_queries)]++;
    return name;
}

bool gf_query_may_be_own(const struct gf_gl *gl, GLuint name)
{
    return gl->own_queries[name % GF_COUNT(gl->own_queries)] > 0;
}

bool gf_query_give_up(struct gf_gl *gl, GLuint *query, GLuint name)
{
    if (!name || *query != name)
        return false;
    gl->DeleteQueries(1, query);
    gl->own_queries[name % GF_COUNT(gl->own_queries)]--;
    *query = 0;
    return true;
}
