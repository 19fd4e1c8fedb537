/* Words for runs, sections, their frames and their findings. */
#include <time.h>

#include "tools/render/report/scenes.h"
#include "tools/render/report/words.h"

#define NAMED_PROGRAMS 2
/* An amount is worth naming beside a slow frame if it is off its usual value by this factor. */
#define NOTABLE_FACTOR 1.5

static const struct wording {
    const char *name;
    const char *words;
} bounds[] = {
    {"gpu", "Bound by the GPU"},
    {"cpu", "Bound by the CPU, so cheaper draws will not help"},
    {"vsync", "Held to the display's refresh"},
    {"swap", "Bound by waiting in the buffer swap"},
    {"sync", "Bound by waits on fences, finishes and read-backs"},
    {"idle", "The program sleeps between frames, which is not counted"},
};

static const struct wording causes[] = {
    {"measuring", "in gpuframe's own measuring"},
    {"compile", "compiling shaders"},
    {"upload", "in uploads and maps"},
    {"gpu", "on the GPU"},
    {"sync", "waiting on fences, finishes and read-backs"},
    {"swap", "in the swap"},
    {"cpu", "on the CPU"},
    {"blocked", "blocked or preempted"},
};

static double usual(const struct gf_section *section, enum gf_part part)
{
    return gf_series_mean(&section->frames.parts[part]);
}

struct gf_phrase gf_words_frame_bound(const struct gf_section *section)
{
    const struct {
        const char *name;
        double ns;
    } parts[] = {
        {"GPU", section->gpu_ns},
        {"CPU", usual(section, GF_PART_CPU_NS)},
        {"swap", usual(section, GF_PART_SWAP_NS)},
        {"waits", usual(section, GF_PART_SYNC_NS)},
        {"uploads", usual(section, GF_PART_UPLOAD_NS)},
        {"sleep", usual(section, GF_PART_IDLE_NS)},
    };
    struct gf_phrase figures = {0}, phrase = {0};
    size_t shown = section->frames.is_disturbed ? 1 : GF_COUNT(parts);
    for (size_t i = 0; i < shown; i++) {
        if (parts[i].ns > (i ? section->frames.median_ns / 20 : 0))
            gf_phrase_add(&figures, ", ", "%s %s", parts[i].name, gf_text_ns(parts[i].ns).text);
    }
    const struct wording *bound = GF_FIND_NAMED(bounds, GF_COUNT(bounds), section->frames.bound);
    if (bound)
        gf_phrase_add(&phrase, "", "%s.", bound->words);
    if (bound && strcmp(bound->name, "swap") == 0 && isnan(section->gpu_ns))
        gf_phrase_add(&phrase, " ", "It may be waiting for the GPU, which was not timed.");
    if (figures.text[0])
        gf_phrase_add(&phrase, " ", "Per frame: %s.", figures.text);
    gf_phrase_add_coverage(&phrase, section);
    return phrase;
}

/* "program water", or "3 programs". */
static struct gf_phrase linked_programs(const struct gf_profile *profile,
                                        const struct gf_context *context, int64_t frame)
{
    struct gf_phrase names = {0}, phrase = {0};
    size_t cursor = 0, count = 0;
    for (const struct gf_known_program *program;
         (program = gf_map_next(&profile->programs, &cursor));) {
        if (program->run != context->run->serial || program->context != context->serial ||
            program->frame != frame || ++count > NAMED_PROGRAMS)
            continue;
        if (program->label)
            gf_phrase_add(&names, ", ", "%s", program->label);
        else
            gf_phrase_add(&names, ", ", "%08" PRIx64, program->hash >> 32);
    }
    if (count > NAMED_PROGRAMS)
        gf_phrase_add(&phrase, "", "%zu programs", count);
    else if (count)
        gf_phrase_add(&phrase, "", "program%s %s", gf_text_plural((double)count), names.text);
    return phrase;
}

static void add_compiles(struct gf_phrase *phrase, const char *cause, const char *programs)
{
    if (!programs[0])
        return;
    if (strcmp(cause, "compile") == 0)
        gf_phrase_add(phrase, " ", "(%s)", programs);
    else if (strcmp(cause, "cpu") == 0) /* Most drivers put code generation off until a draw. */
        gf_phrase_add(phrase, ", ", "probably compiling %s", programs);
    else
        gf_phrase_add(phrase, "; ", "linked %s", programs);
}

static void add_differences(struct gf_phrase *phrase, const struct gf_section *section,
                            const struct gf_slow_frame *slow)
{
    static const struct {
        enum gf_part part;
        struct gf_brief (*show)(double amount);
        const char *words;
    } amounts[] = {
        {GF_PART_DRAWS, gf_text_count, " draws"},
        {GF_PART_UPLOAD_BYTES, gf_text_bytes, " uploaded"},
        {GF_PART_GPU_HZ, gf_text_count, "Hz on the GPU"},
    };
    for (size_t i = 0; i < GF_COUNT(amounts); i++) {
        double amount = slow->parts[amounts[i].part];
        double usually = round(usual(section, amounts[i].part));
        bool slows = amounts[i].part == GF_PART_GPU_HZ ? usually > NOTABLE_FACTOR * amount
                                                       : amount > NOTABLE_FACTOR * usually;
        if (slows)
            gf_phrase_add(phrase, "; ", "%s%s", amounts[i].show(amount).text, amounts[i].words);
        if (slows && slow->frame)
            gf_phrase_add(phrase, ", ", "usually %s", amounts[i].show(usually).text);
    }
}

static struct gf_phrase innermost_call(const struct gf_report *report,
                                       const struct gf_section *section, uint32_t site)
{
    struct gf_phrase calls = gf_words_site(report, section, site, GF_SITE_IN_BRIEF);
    char *outer = strstr(calls.text, " < ");
    if (outer)
        *outer = '\0';
    return calls;
}

static void add_gap(struct gf_phrase *phrase, const struct gf_report *report,
                    const struct gf_section *section, struct gf_gap gap)
{
    struct gf_phrase before = innermost_call(report, section, gap.site_before);
    struct gf_phrase after = innermost_call(report, section, gap.site_after);
    if (*before.text && *after.text)
        gf_phrase_add(phrase, ", ", "between the GL calls at %s and %s", before.text, after.text);
}

struct gf_phrase gf_words_slow_frame(const struct gf_report *report,
                                     const struct gf_section *section,
                                     const struct gf_slow_frame *slow)
{
    struct gf_phrase phrase = {0};
    if (!slow->frame)
        gf_phrase_add(&phrase, "", "start-up");
    const struct wording *cause = GF_FIND_NAMED(causes, GF_COUNT(causes), slow->cause);
    if (slow->freeze_ns > 0 && slow->cause_ns == slow->freeze_ns)
        gf_phrase_add(&phrase, ": ",
                      "%s frozen before its first draw, as by a file read, a lock or a sleep",
                      gf_text_ns(slow->cause_ns).text);
    else if (cause)
        gf_phrase_add(&phrase, ": ", "%s more %s", gf_text_ns(slow->cause_ns).text, cause->words);
    if (slow->cause && strcmp(slow->cause, "swap") == 0 && isnan(slow->gpu_ns))
        gf_phrase_add(&phrase, ", ", "perhaps waiting for the GPU");
    if (slow->parts[GF_PART_COMPILE_NS] > 0)
        add_compiles(&phrase, slow->cause ? slow->cause : "",
                     linked_programs(report->profile, section->context, slow->frame).text);
    add_gap(&phrase, report, section, slow->gap);
    add_differences(&phrase, section, slow);
    return phrase;
}

struct gf_brief gf_words_utc(const struct gf_run *run, double start_ns, bool with_date)
{
    struct gf_brief brief = {0};
    struct tm date = {0};
    if (!(start_ns >= 0) || !run->line->started || !strptime(run->line->started, "%FT%TZ", &date))
        return brief;
    time_t moment = timegm(&date) + (time_t)fmin(start_ns / GF_NS_PER_S, INT32_MAX);
    if (!gmtime_r(&moment, &date) ||
        !strftime(brief.text, sizeof(brief.text), with_date ? "%FT%TZ" : "%T UTC", &date))
        brief.text[0] = '\0';
    return brief;
}

struct gf_phrase gf_words_frame_start(const struct gf_run *run, double start_ns)
{
    struct gf_phrase phrase = {0};
    struct gf_brief utc = gf_words_utc(run, start_ns, false);
    if (start_ns >= 0)
        gf_phrase_add(&phrase, "", "at %.2f s", start_ns / GF_NS_PER_S);
    if (utc.text[0])
        gf_phrase_add(&phrase, " ", "(%s)", utc.text);
    return phrase;
}

struct gf_phrase gf_words_command(const struct gf_run *run)
{
    struct gf_phrase phrase = {0};
    for (size_t i = 0; i < run->line->argument_count; i++)
        gf_phrase_add(&phrase, " ", "%s", run->line->command[i]);
    return phrase;
}

struct gf_phrase gf_words_section(const struct gf_profile *profile,
                                  const struct gf_section *section, bool is_brief)
{
    const struct gf_context *context = section->context;
    struct gf_phrase title = {0};
    if (profile->runs->next && is_brief)
        gf_phrase_add(&title, "", "%" PRIu32 ":", context->run->serial);
    gf_phrase_add(&title, "", "%s%" PRIu32, is_brief ? "" : "Context ", context->serial);
    if (context->section_count > 1)
        gf_phrase_add(&title, is_brief ? "/" : ", surface ", "%" PRIu32, section->surface);
    if (profile->runs->next && !is_brief)
        gf_phrase_add(&title, " of run ", "%" PRIu32, context->run->serial);
    return title;
}

struct gf_phrase gf_words_named_section(const struct gf_report *report,
                                        const struct gf_section *section)
{
    struct gf_phrase title = gf_words_section(report->profile, section, false), name = {0};
    if (report->profile->section_count > 1)
        name = gf_name_of_section(report->naming, section);
    if (*name.text)
        gf_phrase_add(&title, " ", "(%s)", name.text);
    return title;
}

struct gf_phrase gf_words_finding_title(const struct gf_report *report,
                                        const struct gf_finding *finding)
{
    struct gf_phrase title = gf_words_named_section(report, finding->section);
    if (finding->id_count)
        gf_phrase_add(&title, ", ", "draw %08" PRIx32, finding->ids[0]);
    if (finding->id_count > 1)
        gf_phrase_add(&title, " ", "and others");
    gf_phrase_add(&title, ": ", "%s", finding->rule->kind);
    if (finding->cost_ns > 0)
        gf_phrase_add(&title, finding->is_estimate ? ", about " : ", ", "%s a frame",
                      gf_text_ns(finding->cost_ns).text);
    gf_phrase_add(&title, "", ".");
    return title;
}

struct gf_phrase gf_words_finding(const struct gf_finding *finding)
{
    return gf_phrase("%s%s%s", finding->evidence.text, *finding->fix.text ? " " : "",
                     finding->fix.text);
}
