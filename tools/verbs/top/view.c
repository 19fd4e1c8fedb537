#include "tools/verbs/top/view.h"

#include "tools/render/top/text.h"
#include "tools/verbs/top/screen.h"

#define PLAIN_ROWS 24
#define LEAST_PAUSE_NS (500 * GF_NS_PER_MS)
/* It shares the machine with the program, so it rests this many times as long as it works. */
#define REST_FACTOR 20

bool gf_view_open(struct gf_view *view, const char *path)
{
    view->path = path;
    view->follower = gf_follower_create(path);
    view->recent = view->follower ? gf_recent_create() : NULL;
    return view->follower;
}

static void show(struct gf_view *view, const struct gf_snapshot *snapshot)
{
    char *text = NULL;
    size_t size;
    FILE *page = gf_need(open_memstream(&text, &size));
    gf_top_print(page, snapshot, view->is_in_place ? gf_screen_rows() : PLAIN_ROWS);
    fclose(page);
    if (view->is_in_place) {
        gf_screen_enter(view->takes_keys);
        gf_screen_show(text);
    } else {
        fprintf(view->out, "%s%s", view->has_shown ? "\n" : "", text);
        fflush(view->out);
    }
    free(text);
    view->has_shown = true;
    view->has_ended = snapshot->has_ended;
}

bool gf_view_refresh(struct gf_view *view)
{
    if (!gf_follower_poll(view->follower, gf_recent_add, view->recent)) {
        gf_screen_leave();
        gf_warn("%s: not a gpuframe log, which is UTF-8 text with one JSON object on each line",
                view->path);
        return false;
    }
    int64_t start_ns = gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID), news = gf_recent_news(view->recent);
    bool is_sound = true;
    if (!view->has_shown || view->is_in_place || news != view->shown_news) {
        struct gf_snapshot snapshot;
        is_sound = gf_snapshot_init(&snapshot, view->recent);
        if (is_sound)
            show(view, &snapshot);
        gf_snapshot_finish(&snapshot);
    }
    view->shown_news = news;
    view->pause_ns = REST_FACTOR * (gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns);
    view->pause_ns = GF_CLAMP(view->pause_ns, LEAST_PAUSE_NS, GF_RECENT_NS / 2);
    return is_sound;
}

void gf_view_close(struct gf_view *view)
{
    gf_screen_leave();
    gf_follower_destroy(view->follower);
    gf_recent_destroy(view->recent);
    view->follower = NULL;
    view->recent = NULL;
}
