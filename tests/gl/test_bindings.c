/* Which binds are followed, and random histories against a model of what is really bound. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "counters/gl/bindings.h"
#include "tests/support/scenario.h"

enum {
    CONTEXTS = 3,
    UNITS = 2,
    NAMES = 3,
    STEPS = 20000,
};

/* By name, the object that has it now, or 0. */
static unsigned objects[NAMES + 1];

static GLboolean is_sampler(GLuint name)
{
    return objects[name] != 0;
}

static struct gf_gl contexts[CONTEXTS];

static int set_up(void **state)
{
    for (int i = 0; i < CONTEXTS; i++)
        contexts[i] = (struct gf_gl){.has[GF_GL_SAMPLERS] = true, .IsSampler = is_sampler};
    for (GLuint name = 1; name <= NAMES; name++)
        objects[name] = name;
    *state = gf_bindings_create();
    return 0;
}

static int tear_down(void **state)
{
    gf_bindings_destroy(*state);
    return 0;
}

/* As the hooks do it. Returns whether the bind was followed. */
static bool host_bind(struct gf_bindings *bindings, struct gf_gl *gl, struct gf_binding binding,
                      bool is_measuring)
{
    bool is_wanted = gf_bindings_want_bind(bindings, gl, binding.kind, binding.name, is_measuring);
    if (is_wanted)
        gf_bindings_note_bind(bindings, gl, binding, gf_bindings_now(bindings));
    return is_wanted;
}

static void only_names_that_another_context_deleted_are_followed(void **state)
{
    gf_bindings_note_deletion(*state, &contexts[1], GL_SAMPLER, 1);
    assert_true(gf_bindings_want_bind(*state, &contexts[0], GL_SAMPLER, 1, true));
    assert_false(gf_bindings_want_bind(*state, &contexts[1], GL_SAMPLER, 1, true));
    assert_false(gf_bindings_want_bind(*state, &contexts[0], GL_SAMPLER, 2, true));
    assert_false(gf_bindings_want_bind(*state, &contexts[0], GL_TEXTURE, 1, true));
}

static void between_measurements_only_the_first_binds_are_followed(void **state)
{
    struct gf_binding binding = {GL_SAMPLER, 1};
    gf_bindings_note_deletion(*state, &contexts[1], GL_SAMPLER, 1);
    assert_true(host_bind(*state, &contexts[0], binding, false));
    for (int i = 0; i < 100; i++)
        host_bind(*state, &contexts[0], binding, false);
    assert_false(host_bind(*state, &contexts[0], binding, false));
    assert_true(host_bind(*state, &contexts[0], binding, true));
    assert_true(gf_bindings_can_restore(*state, &contexts[0], binding));
}

struct unit {
    struct gf_binding binding;
    unsigned object;
};

static void delete_name(struct gf_bindings *bindings, int context, struct unit *own, GLuint name)
{
    for (int i = 0; i < UNITS; i++) {
        if (own[i].object == objects[name])
            own[i] = (struct unit){0};
    }
    objects[name] = 0;
    gf_bindings_note_deletion(bindings, &contexts[context], GL_SAMPLER, name);
}

static void a_binding_can_be_restored_just_when_its_name_still_finds_its_object(void **state)
{
    struct unit units[CONTEXTS][UNITS] = {0};
    uint32_t seed = 1;
    for (unsigned step = NAMES + 1; step < STEPS; step++) {
        int context = (int)(test_random(&seed) % CONTEXTS);
        GLuint name = 1 + test_random(&seed) % NAMES, index = test_random(&seed) % UNITS;
        struct unit *unit = &units[context][index];
        if (unit->object)
            assert_int_equal(gf_bindings_can_restore(*state, &contexts[context], unit->binding),
                             unit->object == objects[unit->binding.name]);

        struct gf_binding binding = {GL_SAMPLER, name, .unit = index};
        if (test_random(&seed) % 3) {
            if (objects[name])
                *unit = (struct unit){binding, objects[name]};
            host_bind(*state, &contexts[context], binding, true);
        } else if (objects[name]) {
            delete_name(*state, context, units[context], name);
        } else {
            objects[name] = step;
        }
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(only_names_that_another_context_deleted_are_followed),
        TEST(between_measurements_only_the_first_binds_are_followed),
        TEST(a_binding_can_be_restored_just_when_its_name_still_finds_its_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
