#include "tools/render/report/scenes.h"

#include "tools/render/report/format.h"
#include "tools/render/report/words.h"

static struct gf_brief range_text(struct gf_frame_range range)
{
    return gf_brief("%" PRId64 "-%" PRId64, range.first, range.last);
}

void gf_phrase_add_coverage(struct gf_phrase *phrase, const struct gf_section *section)
{
    const struct gf_scenes *scenes = &section->frames.scenes;
    struct gf_phrase unmeasured = {0};
    if (section->start_up_frames)
        gf_phrase_add(phrase, " ", "The %" PRId64 " frames before its first swap were start-up.",
                      section->start_up_frames);
    if (section->opening_frames)
        gf_phrase_add(
            phrase, " ", "Passes and counters leave out the opening, frames %s.",
            range_text((struct gf_frame_range){section->frames.first, section->opening_last}).text);
    for (size_t i = 0; i < scenes->unmeasured_count; i++)
        gf_phrase_add(&unmeasured, " or ", "%s", range_text(scenes->unmeasured[i]).text);
    if (*unmeasured.text)
        gf_phrase_add(phrase, " ", "No draw was measured in frames %s.", unmeasured.text);
}

static void print_scene(FILE *out, const struct gf_report *report, const struct gf_scene *scene)
{
    int used = fprintf(out, "    %-13s %8s %6s draws  ", range_text(scene->range).text,
                       gf_text_ns(scene->time_ns).text, gf_text_count(round(scene->draws)).text);
    struct gf_phrase words = gf_phrase("%s", scene->draw_frames ? "" : "not measured");
    if (scene->heaviest) {
        gf_phrase_add(&words, "", "%s in %08" PRIx32, gf_text_percent(scene->share).text,
                      scene->heaviest->id);
        if (scene->stall.kind)
            gf_phrase_add(&words, ", ", "stall %s",
                          gf_text_at_least(scene->stall.ratio, scene->stall.untested).text);
        gf_phrase_add(&words, ": ", "%s", gf_words_named_draw(report, scene->heaviest).text);
    }
    gf_text_end_line(out, used, words.text);
}

static size_t rank_of(const struct gf_scenes *scenes, size_t index)
{
    size_t rank = 0;
    for (size_t i = 0; i < scenes->count; i++)
        rank += scenes->of[i].range.frames + (i < index) > scenes->of[index].range.frames;
    return rank;
}

void gf_scenes_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                     size_t most)
{
    const struct gf_scenes *scenes = &section->frames.scenes;
    if (scenes->count < 2)
        return;
    fprintf(out, "  %zu scenes%s, weighted by their frames; --frames shows one alone:\n",
            scenes->count,
            scenes->count > most ? gf_brief(" (the %zu longest here)", most).text : "");
    for (size_t i = 0; i < scenes->count; i++) {
        if (rank_of(scenes, i) < most)
            print_scene(out, report, &scenes->of[i]);
    }
}

static struct json_object *range_json(struct gf_frame_range range)
{
    struct json_object *object = gf_json_object();
    gf_json_add_integer(object, "first", range.first);
    gf_json_add_integer(object, "last", range.last);
    gf_json_add_integer(object, "frames", range.frames);
    return object;
}

static struct json_object *scene_json(const struct gf_scene *scene)
{
    struct json_object *object = range_json(scene->range);
    gf_json_add_integer(object, "draw_frames", scene->draw_frames);
    gf_json_add_number(object, "draws", round(scene->draws));
    gf_json_add_ns(object, "frame_ns", scene->time_ns);
    gf_json_add_ns(object, "gpu_ns", scene->gpu_ns);
    if (!scene->heaviest)
        return object;
    struct json_object *heaviest = gf_json_add(object, "heaviest", gf_json_object());
    gf_json_add(heaviest, "id", gf_json_id(scene->heaviest->id));
    gf_json_add_text(heaviest, "label", scene->heaviest->label);
    gf_json_add_number(heaviest, "share", scene->share);
    if (scene->stall.kind)
        gf_json_add(heaviest, "memory_stall",
                    gf_report_stall_json(&scene->stall, scene->share * scene->gpu_ns));
    return object;
}

void gf_scenes_add_json(struct json_object *object, const struct gf_section *section)
{
    const struct gf_scenes *scenes = &section->frames.scenes;
    if (section->start_up_frames)
        gf_json_add_integer(object, "start_up_frames", section->start_up_frames);
    struct json_object *list =
        scenes->count > 1 ? gf_json_add(object, "scenes", gf_json_array()) : NULL;
    for (size_t i = 0; list && i < scenes->count; i++)
        json_object_array_add(list, scene_json(&scenes->of[i]));
    list = scenes->unmeasured_count ? gf_json_add(object, "unmeasured", gf_json_array()) : NULL;
    for (size_t i = 0; i < scenes->unmeasured_count; i++)
        json_object_array_add(list, range_json(scenes->unmeasured[i]));
}
