#include "tests/host/snapshot.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/support.h"
#include "util/util.h"

enum {
    LAST_ENUM = 0x9fff,
    MAX_ITEMS = 4096,
    MAX_VALUES = 256,
    UNITS = 4,
    INDICES = 2,
    UNWRITTEN = 0x5a,
};

union values {
    GLint integers[MAX_VALUES];
    GLfloat floats[MAX_VALUES];
};

/* One way of asking for state. `argument` is an index, a unit or a target. */
struct getter {
    const char *name;
    void (*get)(GLenum state, GLuint argument, union values *values);
};

struct item {
    const struct getter *getter;
    GLenum state;
    GLuint argument;
    uint32_t hash;
};

static struct item items[MAX_ITEMS];
static int item_count;

static void get_integer(GLenum state, GLuint unused, union values *values)
{
    (void)unused;
    glGetIntegerv(state, values->integers);
}

static void get_indexed(GLenum state, GLuint index, union values *values)
{
    glGetIntegeri_v(state, index, values->integers);
}

static void get_unit(GLenum state, GLuint unit, union values *values)
{
    GLint active = 0;

    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    glActiveTexture(GL_TEXTURE0 + unit);
    glGetIntegerv(state, values->integers);
    glActiveTexture((GLenum)active);
}

static void get_texture(GLenum state, GLuint target, union values *values)
{
    glGetTexParameterfv(target, state, values->floats);
}

static void get_query(GLenum target, GLuint unused, union values *values)
{
    (void)unused;
    glGetQueryiv(target, GL_CURRENT_QUERY, values->integers);
}

static const struct getter integer = {"state", get_integer};
static const struct getter indexed = {"indexed state", get_indexed};
static const struct getter unit = {"texture unit state", get_unit};
static const struct getter texture = {"texture parameter", get_texture};
static const struct getter query = {"current query", get_query};

/* Returns 0 if the driver wrote nothing. */
static uint32_t read_item(const struct item *item)
{
    union values values;

    memset(&values, UNWRITTEN, sizeof(values));
    GLint unwritten = values.integers[0];

    item->getter->get(item->state, item->argument, &values);
    return values.integers[0] == unwritten ? 0 : test_hash(&values, 16 * sizeof(GLint));
}

static bool add_if_known(const struct getter *getter, GLenum state, GLuint argument)
{
    struct item item = {getter, state, argument};

    bool answered = read_item(&item);

    if (glGetError() != GL_NO_ERROR || !answered)
        return false;
    TEST_REQUIRE(item_count < MAX_ITEMS);
    items[item_count++] = item;
    return true;
}

/* Mesa 22.3 crashes when asked for the device's identity. */
static bool is_unsafe(GLenum state)
{
    return state >= GL_DEVICE_UUID_EXT && state <= GL_DEVICE_NODE_MASK_EXT;
}

static bool is_only_indexed(GLenum state)
{
    return (state >= GL_IMAGE_BINDING_NAME && state <= GL_IMAGE_BINDING_ACCESS) ||
           state == GL_IMAGE_BINDING_FORMAT || state == GL_SHADER_STORAGE_BUFFER_START ||
           state == GL_SHADER_STORAGE_BUFFER_SIZE || state == GL_VERTEX_BINDING_BUFFER;
}

static bool changes_by_itself(GLenum state)
{
    return state == GL_TIMESTAMP || state == GL_GPU_DISJOINT_EXT ||
           (state >= GL_VBO_FREE_MEMORY_ATI && state <= GL_RENDERBUFFER_FREE_MEMORY_ATI) ||
           (state >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX &&
            state <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX);
}

void snapshot_discover(void)
{
    static const GLenum unit_states[] = {
        GL_TEXTURE_BINDING_2D,       GL_TEXTURE_BINDING_3D, GL_TEXTURE_BINDING_2D_ARRAY,
        GL_TEXTURE_BINDING_CUBE_MAP, GL_SAMPLER_BINDING,    GL_TEXTURE_BINDING_EXTERNAL_OES,
    };
    bool version_3 = epoxy_gl_version() >= 30;

    item_count = 0;
    for (GLenum state = 1; state <= LAST_ENUM; state++) {
        if (is_unsafe(state) || changes_by_itself(state))
            continue;
        bool is_known = add_if_known(&integer, state, 0);

        for (GLuint i = 0; version_3 && (is_known || is_only_indexed(state)) && i < INDICES; i++)
            add_if_known(&indexed, state, i);
        add_if_known(&texture, state, GL_TEXTURE_2D);
        if (version_3 && state >= GL_VERTICES_SUBMITTED && state <= GL_SAMPLES_PASSED)
            add_if_known(&query, state, 0);
    }
    for (GLuint i = 0; i < UNITS; i++)
        for (size_t j = 0; j < GF_COUNT(unit_states); j++)
            add_if_known(&unit, unit_states[j], i);
}

void snapshot_take(void)
{
    for (int i = 0; i < item_count; i++)
        items[i].hash = read_item(&items[i]);
}

void snapshot_show_changes(const char *call)
{
    for (const struct item *item = items; item < items + item_count; item++)
        if (read_item(item) != item->hash)
            printf("%s changed %s %x of %x\n", call, item->getter->name, item->state,
                   item->argument);
}
