/* What the scanner finds in GLSL text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "counters/gl/shader_scan.h"
#include "util/util.h"

#define MAIN(body) "void main() { " body " }"
#define FOR "for (int i = 0; i < 64; i++) "
#define HIT "(texture(image, p).r > 0.5) "

static const char *const loops_on_texels[] = {
    MAIN("while " HIT "p += d;"),
    MAIN(FOR "{ if " HIT "break; }"),
    MAIN(FOR "{ if " HIT "return; }"),
    MAIN(FOR "{ if " HIT "discard; }"),
    MAIN(FOR "if " HIT "return;"),
    MAIN(FOR FOR "if " HIT "{ c = d; demote; }"),
    MAIN(FOR "if " HIT "p += d; else return;"),
    MAIN(FOR "{ if " HIT "{ p += d; } else { break; } }"),
    MAIN(FOR "{ if " HIT "{ p += d; } else if (i > 2) { discard; } }"),
    MAIN(FOR "{ if " HIT "continue; c = d; break; }"),
    MAIN(FOR "{ if " HIT "continue; c = d; return; }"),
    MAIN(FOR "{ float h = texture(image, p).r; if (h > p.z) { if (i > 2) return; } }"),
    MAIN(FOR "switch (int(texture(image, p).r)) { case 0: return; }"),
    MAIN("do { if " HIT "return; } while (++i < 64);"),
    MAIN("while (!done) { if " HIT "done = true; }"),
    MAIN("while (t < 9.0) { if " HIT "c = d; else t += 1.0; }"),
    MAIN("while (n < 9) { if " HIT "n++; }"),
    "vec2 march() { " FOR "{ if " HIT "return p; } return d; }" MAIN("c = march();"),
    "bool hit() { if " HIT "return true; return false; }" MAIN(FOR "if (hit()) break;"),
    "void cut() { if " HIT "discard; } void step() { cut(); }" MAIN(FOR "step();"),
};

static const char *const loops_of_fixed_length[] = {
    MAIN(FOR "c += texture(image, p);"),
    MAIN(FOR "c += d; if " HIT "discard;"),
    MAIN(FOR "{ c += d; } if " HIT "return;"),
    MAIN("if " HIT "discard; " FOR "c += d;"),
    MAIN("do { c += d; } while (++i < 64); if " HIT "discard;"),
    MAIN(FOR "{ if " HIT "c += d; if (i == count) return; }"),
    MAIN(FOR "{ if " HIT "{ c += d; } if (i == count) break; }"),
    MAIN(FOR "{ if " HIT "continue; c += d; }"),
    MAIN(FOR "{ if " HIT "{ for (int j = 0; j < 4; j++) c += d; } }"),
    MAIN(FOR "switch (int(texture(image, p).r)) { case 0: c += d; break; }"),
    MAIN("if " HIT "{ for (i = 0; i < 4; i++) c += d; }"),
    MAIN(FOR "{ /* if " HIT "return; */ }"),
    "void cut() { if " HIT "discard; }" MAIN("cut(); " FOR "c += d;"),
};

static struct gf_shader_traits traits_of(const char *source)
{
    struct gf_shader_traits traits = {0};
    gf_shader_scan(source, true, &traits);
    return traits;
}

static void every_way_out_of_a_loop_on_a_texel_is_found(void **state)
{
    (void)state;
    for (size_t i = 0; i < GF_COUNT(loops_on_texels); i++) {
        if (!traits_of(loops_on_texels[i]).loops_on_texels)
            fail_msg("missed: %s", loops_on_texels[i]);
    }
}

static void a_loop_that_no_texel_shortens_is_let_through(void **state)
{
    (void)state;
    for (size_t i = 0; i < GF_COUNT(loops_of_fixed_length); i++) {
        if (traits_of(loops_of_fixed_length[i]).loops_on_texels)
            fail_msg("refused: %s", loops_of_fixed_length[i]);
    }
}

/* Under a sanitizer, this also shows that nothing is read past the end. */
static void a_loop_is_found_in_a_source_that_is_cut_anywhere_after_it(void **state)
{
    (void)state;
    static const char source[] = MAIN(FOR "{ if " HIT "return; else if (a) do { b++; } /* c */ }");
    size_t found_from = strstr(source, "return") + strlen("return") - source;
    for (size_t length = 0; length < sizeof(source); length++) {
        char *part = test_calloc(length + 1, 1);
        memcpy(part, source, length);
        assert_int_equal(traits_of(part).loops_on_texels, length >= found_from);
        test_free(part);
    }
}

static void fetches_and_hidden_memory_are_found(void **state)
{
    (void)state;
    struct gf_shader_traits traits =
        traits_of("uniform sampler2D table, image;" MAIN("c = texelFetchOffset(table, p, 0, d);"));
    assert_true(gf_shader_may_fetch(&traits, "table"));
    assert_false(gf_shader_may_fetch(&traits, "image"));
    assert_false(traits.hidden_memory);
    assert_true(traits_of("#extension GL_NV_shader_buffer_load : enable").hidden_memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_out_of_a_loop_on_a_texel_is_found),
        cmocka_unit_test(a_loop_that_no_texel_shortens_is_let_through),
        cmocka_unit_test(a_loop_is_found_in_a_source_that_is_cut_anywhere_after_it),
        cmocka_unit_test(fetches_and_hidden_memory_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
