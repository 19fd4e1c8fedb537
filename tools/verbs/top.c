/* gpuframe top */
#include <poll.h>
#include <unistd.h>

#include "tools/verbs/options.h"
#include "tools/verbs/top/view.h"

static bool is_once;

static const struct gf_option options[] = {
    {"once", NULL, "Print the view once, as plain text", gf_take_flag, &is_once},
};

/* Returns false if the user has quit. */
static bool rest(const struct gf_view *view)
{
    struct pollfd keys = {view->takes_keys ? STDIN_FILENO : -1, POLLIN};
    char key = 0;
    return poll(&keys, 1, (int)(view->pause_ns / GF_NS_PER_MS)) <= 0 ||
           (read(STDIN_FILENO, &key, 1) == 1 && key != 'q');
}

static int top(size_t operand_count, char **operands)
{
    if (operand_count != 1 || strcmp(operands[0], "-") == 0)
        gf_fail_usage("top needs one log, as a file");
    bool is_in_place = !is_once && isatty(STDOUT_FILENO);
    struct gf_view view = {stdout, is_in_place, is_in_place && isatty(STDIN_FILENO)};
    bool is_sound = gf_view_open(&view, operands[0]);
    while (is_sound && (is_sound = gf_view_refresh(&view))) {
        if (is_once || (view.has_ended && !is_in_place) || ferror(stdout) || !rest(&view))
            break;
    }
    gf_view_close(&view);
    gf_output_close(stdout, NULL);
    return is_sound ? EXIT_SUCCESS : GF_EXIT_BAD_INPUT;
}

const struct gf_verb gf_top_verb = {
    .name = "top",
    .operands = "LOG",
    .summary = "Watch the last few seconds of a log that is being written",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = top,
};
