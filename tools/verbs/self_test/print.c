#include "tools/verbs/self_test/print.h"

#include "tools/util/json.h"

#define ROW "%-19s%-9s%-25s"

static const char *const verdict_names[GF_CHECK_VERDICT_COUNT] = {"pass", "fail", "skipped"};

static void print_fact(FILE *out, const char *label, const char *text)
{
    if (*text)
        gf_text_print_wrapped(out, gf_brief("%-19s", label).text, text);
}

void gf_checks_print_text(FILE *out, const struct gf_test_bed *bed, const struct gf_checks *checks)
{
    size_t counts[GF_CHECK_VERDICT_COUNT] = {0};
    print_fact(out, "gpuframe", gf_phrase(GF_VERSION " on %s", bed->machine.text).text);
    print_fact(out, "Renderer", bed->renderer.text);
    print_fact(out, "Version", bed->gl_version.text);
    print_fact(out, "GPU", bed->gpu.text);
    print_fact(out, "Backends", bed->backends.text);
    fprintf(out, "\n" ROW "%s\n", "check", "verdict", "expected", "measured");
    for (const struct gf_check *check = checks->of; check < checks->of + checks->count; check++) {
        struct gf_phrase lead =
            gf_phrase(ROW, check->name.text, verdict_names[check->verdict], check->expected.text);
        gf_text_print_wrapped(out, lead.text, check->measured.text);
        counts[check->verdict]++;
    }
    fprintf(out, "\n%zu passed, %zu failed, %zu skipped.\n", counts[GF_CHECK_PASS],
            counts[GF_CHECK_FAIL], counts[GF_CHECK_SKIPPED]);
}

void gf_checks_print_json(FILE *out, const struct gf_test_bed *bed, const struct gf_checks *checks)
{
    struct json_object *whole = gf_json_object();
    gf_json_add_text(whole, "version", GF_VERSION);
    gf_json_add_words(whole, "machine", bed->machine.text);
    gf_json_add_words(whole, "renderer", bed->renderer.text);
    gf_json_add_words(whole, "gl_version", bed->gl_version.text);
    gf_json_add_words(whole, "gpu", bed->gpu.text);
    gf_json_add_words(whole, "backends", bed->backends.text);
    struct json_object *list = gf_json_add(whole, "checks", gf_json_array());
    for (const struct gf_check *check = checks->of; check < checks->of + checks->count; check++) {
        struct json_object *item = gf_json_object();
        gf_json_add_text(item, "name", check->name.text);
        gf_json_add_text(item, "expected", check->expected.text);
        gf_json_add_text(item, "measured", check->measured.text);
        gf_json_add_text(item, "verdict", verdict_names[check->verdict]);
        json_object_array_add(list, item);
    }
    gf_json_print(out, whole);
    fputc('\n', out);
}
