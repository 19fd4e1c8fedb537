/* Which memory a shader's text is found to use, and to write. */
#include <stdio.h>

#include "counters/gl/shader_memory.h"
#include "tests/output/seeded.h"

#define TABLE "layout(binding = 0) readonly buffer Table { uint table[]; };\n"
#define SUMS " Sums { uint sums[]; };\n"

static struct gf_shader_memory scan(const char *source, bool is_fragment_stage)
{
    struct gf_shader_memory memory = {0};
    gf_shader_memory_scan(source, is_fragment_stage, &memory);
    return memory;
}

static void assert_written(const char *const *sources, size_t count, const char *name,
                           bool expected)
{
    for (size_t i = 0; i < count; i++) {
        struct gf_shader_memory memory = scan(sources[i], true);
        if (gf_shader_may_write(&memory, name) != expected)
            fail_msg("%s in: %s", name, sources[i]);
    }
}

static void what_is_declared_readonly_is_not_written(void **state)
{
    static const char *const sources[] = {
        TABLE,
        TABLE "buffer" SUMS,
        "buffer" SUMS TABLE "/* buffer Table */ // buffer Table\n",
        "#define SLOT 1\nreadonly layout(binding = SLOT) buffer Table { uint table[]; } all[2];",
        "readonly uniform image2D other, Table; vec4 f(image2D Table) { return vec4(0); }",
    };
    (void)state;
    assert_written(sources, GF_COUNT(sources), "Table", false);
    assert_written(sources, GF_COUNT(sources), "Table[1]", false);
}

/* Each also declares it readonly, as in a branch that is not compiled. */
#define DECOY "#if 0\nreadonly buffer" SUMS "#endif\n"

static void no_way_of_declaring_hides_a_write(void **state)
{
    static const char *const sources[] = {
        DECOY TABLE "buffer" SUMS,
        DECOY "layout(r32ui) writeonly uniform uimage2D other, Sums[2];",
        DECOY "#define STORE buffer\nSTORE" SUMS,
        DECOY "#define STORE \\\n buffer\nSTORE" SUMS,
        DECOY "#define NAME Sums\nbuffer NAME { uint sums[]; };",
        DECOY "#define readonly\nreadonly buffer" SUMS,
        DECOY "#define KEEP(x) x\nKEEP(buffer)" SUMS,
        DECOY "#define DROP(x)\nDROP(readonly) buffer" SUMS,
        DECOY "#define END ;\nreadonly uniform image2D a END uniform image2D Sums;",
        DECOY "#define JOIN(a, b) a ## b\nJOIN(buf, fer)" SUMS,
        DECOY "#ifdef SAFE\nreadonly\n#endif\nbuffer" SUMS,
        DECOY "uniform image2D\n#if 0\nother;\n#else\nSums;\n#endif\n",
        DECOY "buf\\\nfer" SUMS,
        DECOY "// not \\\nreadonly\nbuffer" SUMS,
        DECOY "#include \"/sums.glsl\"\n",
        DECOY "struct Images { image2D one; }; uniform Images Sums;",
        "void main() {} // The text was replaced after the compile.",
    };
    (void)state;
    assert_written(sources, GF_COUNT(sources), "Sums", true);
}

static void each_use_is_found_in_its_stage(void **state)
{
    static const struct {
        const char *source;
        unsigned uses;
    } cases[] = {
        {"uniform vec4 tint; // sampler2D\n", 0},
        {"uniform usampler2D image;", GF_USES_TEXTURES},
        {"uniform isamplerBuffer table;", GF_USES_BUFFERS},
        {"uniform Block { vec4 tint; };", GF_USES_BUFFERS},
        {TABLE, GF_USES_BUFFERS},
        {"uniform iimage3D volume;", GF_USES_BUFFERS},
        {"x = gl_FragCoord.x;", GF_USES_POSITION},
        {"x = gl_NumWorkGroups.x;", GF_USES_CALL_SHAPE},
        {"x = gl_DrawIDARB;", GF_USES_CALL_SHAPE},
        {"x = gl_InstanceID;", GF_USES_INSTANCE},
        {"x = gl_BaseInstanceARB;", GF_USES_INSTANCE},
        {"imageAtomicAdd(a, b, c);", GF_USES_ATOMICS},
        {"uniform atomic_uint count;", GF_USES_ATOMICS},
        {"coherent", GF_USES_ATOMICS},
        {"#define ADD(kind) ato ## kind\n", GF_USES_ATOMICS},
    };
    (void)state;
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        for (int stage = 0; stage < 2; stage++) {
            struct gf_shader_memory memory = scan(cases[i].source, stage);
            assert_int_equal(memory.uses[stage], cases[i].uses);
            assert_int_equal(memory.uses[!stage], 0);
        }
    }
}

static void a_pipeline_writes_what_any_part_does(void **state)
{
    struct gf_shader_memory whole = scan(TABLE "readonly buffer" SUMS, false);
    struct gf_shader_memory part = scan("uniform sampler2D image; buffer" SUMS, true);
    (void)state;
    gf_shader_memory_merge(&whole, &part);
    assert_true(gf_shader_may_write(&whole, "Sums"));
    assert_false(gf_shader_may_write(&whole, "Table"));
    assert_true(gf_shader_uses(&whole, GF_USES_TEXTURES));
}

static void a_loop_that_may_end_by_what_was_written_is_found(void **state)
{
    static const struct {
        const char *body;
        bool is_found;
    } cases[] = {
        {"while (sums[0] > 0u) sums[0]--;", true},
        {"uint n = sums[0]; for (uint i = 0u; i < n; i++) sums[0]++;", true},
        {"for (;;) { if (sums[0]++ > 9u) break; }", true},
        {"for (uint i = 0u; i < 9u; i++) sums[i] += table[i];", false},
        {"for (uint i = 0u; i < table[0]; i++) sums[i] += 1u;", false},
    };
    char source[256];
    (void)state;
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        snprintf(source, sizeof(source), TABLE "buffer" SUMS "void main() { %s }", cases[i].body);
        assert_int_equal(scan(source, true).loops_on_writes, cases[i].is_found);
    }
}

static void any_soup_of_tokens_can_be_scanned(void **state)
{
    static const char *const pieces[] = {
        "buffer", "image2D", "readonly", "#", "define", "include", "for", "a", " ",  "\n",
        "\\",     "\r",      "(",        ")", "{",      "}",       ";",   "=", "/*", "//"};
    (void)state;
    for (int i = 0; i < 5000; i++) {
        char source[256] = "", *end = source;
        for (int64_t count = random_below(24); count > 0; count--)
            end = stpcpy(end, pieces[random_below(GF_COUNT(pieces))]);
        struct gf_shader_memory memory = scan(source, true);
        assert_true(strstr(source, "readonly") || gf_shader_may_write(&memory, "a"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_declared_readonly_is_not_written),
        cmocka_unit_test(no_way_of_declaring_hides_a_write),
        cmocka_unit_test(each_use_is_found_in_its_stage),
        cmocka_unit_test(a_pipeline_writes_what_any_part_does),
        cmocka_unit_test(a_loop_that_may_end_by_what_was_written_is_found),
        cmocka_unit_test(any_soup_of_tokens_can_be_scanned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
