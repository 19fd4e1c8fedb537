/*
 * usage: large DRAWS PROGRAMS CONTEXTS SECONDS
 *
 * Links the programs, then draws with them in one context after another. For each it prints
 * "context CPU_NS_PER_DRAW RESIDENT_KIB".
 */
#include <unistd.h>

#include "tests/support/support.h"
#include "util/util.h"

static long resident_kib(void)
{
    char line[256];
    FILE *statm = fopen("/proc/self/statm", "r");
    TEST_REQUIRE(statm && fgets(line, sizeof(line), statm));
    fclose(statm);
    return strtol(strchr(line, ' '), NULL, 10) * getpagesize() / 1024;
}

static GLuint *link_programs(long count)
{
    GLuint *programs = calloc(count, sizeof(*programs));
    for (long i = 0; i < count; i++) {
        char source[128];
        snprintf(source, sizeof(source), "void main() { color = vec4(uv, %ld.0 / 9999.0, 1.0); }",
                 i);
        programs[i] = test_program(NULL, source);
    }
    return programs;
}

static void play(const struct test_context *context, const GLuint *programs, long program_count,
                 long draws, int64_t duration_ns)
{
    int64_t until_ns = gf_now_ns() + duration_ns, frames = 0;
    int64_t start_cpu_ns = gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    test_bind_quad();
    glViewport(0, 0, 1, 1);
    for (; gf_now_ns() < until_ns; frames++) {
        for (long i = 0; i < program_count; i++) {
            glUseProgram(programs[i]);
            for (long draw = i; draw < draws; draw += program_count)
                glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        test_swap(context);
    }
    double cpu_ns = (double)(gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_ns);
    printf("context %.2f %ld\n", cpu_ns / (double)(frames * draws), resident_kib());
}

int main(int argc, char **argv)
{
    if (argc != 5)
        test_fail("usage: large DRAWS PROGRAMS CONTEXTS SECONDS");
    long draws = strtol(argv[1], NULL, 10), program_count = strtol(argv[2], NULL, 10);
    long contexts = strtol(argv[3], NULL, 10), each = GF_MAX(program_count / contexts, 1);
    struct test_context *first = test_context_create((struct test_config){TEST_GL_CORE});
    GLuint *programs = link_programs(program_count);
    for (long i = 0; i < contexts; i++) {
        struct test_context *context =
            test_context_create((struct test_config){TEST_GL_CORE, .share = first});
        play(context, programs + i * each % (program_count - each + 1), each, draws,
             (int64_t)(strtod(argv[4], NULL) * GF_NS_PER_S) / contexts);
        test_context_destroy(context);
    }
    free(programs);
    test_context_destroy(first);
    return 0;
}
