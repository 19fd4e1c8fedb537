#include "tools/analysis/what_if/gains.h"

/* Under this many pairs, one odd block could decide the verdict. */
#define LEAST_PAIRS 3
/*
 * An answer is clear when its interval is this narrow, whatever it says: stopping at the first
 * significant one would favour false verdicts.
 */
#define CLEAR_ERROR 0.03
#define LEAST_CLEAR_PAIRS 8
#define MOST_PAIRS 60
/* A frame that pauses for this part of its time is held back by something. */
#define SPARE_SHARE 0.1
#define NOTABLE_OWN_SHARE 0.1

/* What holds a contest's frames back, in most blocks of either side. */
struct cap {
    bool sleeps;
    bool waits_for_display;
};

struct gf_interval gf_gain_interval(const struct gf_gain *gain)
{
    const struct gf_interval *change = &gain->time.relative;
    return (struct gf_interval){0 - change->estimate, 0 - change->high, 0 - change->low};
}

static struct gf_brief signed_percent(double part)
{
    double percent = round(100 * part);
    return gf_brief("%.0f%%", percent == 0 ? 0 : percent);
}

struct gf_phrase gf_gain_words(const struct gf_gain *gain)
{
    struct gf_interval part = gf_gain_interval(gain);
    struct gf_phrase words =
        gf_phrase("%s", isnan(part.estimate) ? "-" : signed_percent(part.estimate).text);
    if (isfinite(part.low))
        gf_phrase_add(&words, " ", "(%s to %s)", signed_percent(part.low).text,
                      signed_percent(part.high).text);
    return words;
}

/* If nothing was ever changed, the pairs still show how alike two blocks are. */
static bool counts(const struct gf_contest *contest, const struct gf_pair *pair)
{
    return pair->has_effect || !(contest->effective_count || contest->refusal);
}

static struct cap cap_of(const struct gf_contest *contest)
{
    struct cap cap = {0};
    for (size_t side = 0; side < GF_SIDES; side++) {
        size_t all = 0, sleeping = 0, waiting = 0;
        for (const struct gf_pair *pair = contest->pairs; pair; pair = pair->next) {
            const struct gf_block_times *times = &pair->sides[side];
            if (!counts(contest, pair))
                continue;
            all++;
            sleeping += times->asleep_ns >= SPARE_SHARE * times->drained_ns;
            waiting += times->swap_ns >= SPARE_SHARE * times->drained_ns &&
                       gf_is_refresh_period(times->frame_ns + times->own_ns);
        }
        cap.sleeps |= 2 * sleeping > all;
        cap.waits_for_display |= 2 * waiting > all;
    }
    return cap;
}

static double time_ns(const struct gf_block_times *times, struct cap cap)
{
    if (!cap.sleeps && !cap.waits_for_display)
        return times->frame_ns;
    return fmax(times->drained_ns - times->asleep_ns - cap.waits_for_display * times->swap_ns, 1);
}

/* Returns the library's own part of the unchanged frames. */
static double compare_blocks(struct gf_gain *gain)
{
    const struct gf_contest *contest = gain->contest;
    struct cap cap = cap_of(contest);
    double *before = gf_new(contest->pair_count, sizeof(double));
    double *after = gf_new(contest->pair_count, sizeof(double)), own_share = 0;
    for (const struct gf_pair *pair = contest->pairs; pair; pair = pair->next) {
        if (!counts(contest, pair))
            continue;
        own_share += pair->sides[GF_BEFORE].own_ns / pair->sides[GF_BEFORE].frame_ns;
        before[gain->pairs] = time_ns(&pair->sides[GF_BEFORE], cap);
        after[gain->pairs++] = time_ns(&pair->sides[GF_AFTER], cap);
    }
    gain->is_capped = cap.sleeps || cap.waits_for_display;
    gain->time = gf_change_of_pairs(before, after, gain->pairs);
    free(before);
    free(after);
    return own_share / (double)gain->pairs;
}

static void judge(struct gf_gain *gain, size_t tests)
{
    const struct gf_contest *contest = gain->contest;
    struct gf_interval part = gf_gain_interval(gain);
    bool is_narrow = (part.high - part.low) / 2 <= CLEAR_ERROR * fmax(1 - part.estimate, 1);
    gain->is_clear = contest->effective_count >= (is_narrow ? LEAST_CLEAR_PAIRS : MOST_PAIRS);
    if (gain->pairs < LEAST_PAIRS)
        gain->verdict = GF_INCONCLUSIVE;
    else if (!contest->effective_count)
        gain->verdict = GF_UNCHANGED;
    else
        gain->verdict = gf_change_verdict(&gain->time, GF_RISK / (double)tests);
}

static void add_caveat(struct gf_gain *gain, bool applies, const char *sentence)
{
    if (applies)
        gf_phrase_add(&gain->caveats, " ", "%s", sentence);
}

static void add_common_caveats(struct gf_gain *gain)
{
    add_caveat(gain, gain->is_capped,
               "The frame rate is capped, so these are busy times: a gain is room to spare, not "
               "more frames.");
}

static void add_block_caveats(struct gf_gain *gain, double own_share)
{
    const struct gf_contest *contest = gain->contest;
    bool is_refused = contest->refusal && !contest->effective_count;
    if (contest->refusal)
        gf_phrase_add(&gain->caveats, " ",
                      is_refused ? "Refused: %s." : "Some calls were left as they are: %s.",
                      contest->refusal);
    add_caveat(gain, gain->pairs && !contest->effective_count, "It found nothing to change.");
    add_caveat(gain, gain->verdict == GF_INCONCLUSIVE && !is_refused,
               gain->is_clear ? "Frame times vary too much to tell."
                              : "The program ended too soon to tell.");
    add_caveat(gain, contest->most_chosen && (size_t)contest->most_chosen < contest->test.id_count,
               "No frame had all of its draws.");
    add_common_caveats(gain);
    if (!contest->effective_count)
        return;
    add_caveat(gain, contest->reads_back,
               "The program reads pixels or counts back, and may have acted on changed ones.");
    add_caveat(gain, contest->may_keep,
               "It changed a target that the program may keep for later frames.");
    add_caveat(gain, own_share > NOTABLE_OWN_SHARE,
               "Examining its calls took over a tenth of the frame, which was subtracted.");
}

static const struct gf_section *busiest_section(const struct gf_profile *profile,
                                                const struct gf_context *context)
{
    const struct gf_section *busiest = NULL;
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_section *section = profile->sections[i];
        if (section->context == context &&
            (!busiest || section->frames.count > busiest->frames.count))
            busiest = section;
    }
    return busiest;
}

static uint32_t site_of_first_draw(const struct gf_gain *gain)
{
    const struct gf_test *test = &gain->contest->test;
    for (size_t i = 0; i < gain->section->row_count; i++) {
        if (gf_test_has_draw(test, gain->section->rows[i]->id))
            return gain->section->rows[i]->site;
    }
    return 0;
}

static double estimate_of(const void *gain)
{
    return gf_gain_interval(gain).estimate;
}

struct gf_gains gf_gains_of_blocks(const struct gf_profile *profile)
{
    struct gf_gains gains = {0};
    for (const struct gf_contest *each = profile->contests.latest; each; each = each->next) {
        const struct gf_section *section = busiest_section(profile, each->context);
        /* Chosen draws are looked for in every context. */
        if (section && (each->most_chosen > 0 || !each->test.id_count))
            *GF_APPEND(gains.of, gains.count) =
                (struct gf_gain){section, gf_change_names[each->test.change], each};
    }
    for (struct gf_gain *gain = gains.of; gain && gain < gains.of + gains.count; gain++) {
        double own_share = compare_blocks(gain);
        judge(gain, gains.count);
        add_block_caveats(gain, own_share);
        gain->site = site_of_first_draw(gain);
    }
    gf_rank(gains.of, gains.count, sizeof(*gains.of), estimate_of);
    return gains;
}

static bool has_bound(const struct gf_context_change *context, const char *bound)
{
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < context->sides[when].count; i++) {
            const char *own = context->sides[when].of[i]->frames.bound;
            if (own && strcmp(own, bound) == 0)
                return true;
        }
    }
    return false;
}

/* A frame's time leaves out its opening sleep, but not its wait for the display. */
static const struct gf_figure_change *busy_figure(const struct gf_context_change *context)
{
    const struct gf_figure_change *gpu = gf_context_change_figure(context, "gpu");
    const struct gf_figure_change *cpu = gf_context_change_figure(context, "cpu");
    if (!has_bound(context, "vsync") || !gpu || !cpu)
        return gf_context_change_figure(context, "median");
    return gpu->change.values[GF_BEFORE] > cpu->change.values[GF_BEFORE] ? gpu : cpu;
}

struct gf_gains gf_gains_of_runs(const struct gf_diff *diff, const char *assignment)
{
    struct gf_gains gains = {0};
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        const struct gf_figure_change *figure = busy_figure(context);
        size_t pairs = GF_MIN(context->sides[GF_BEFORE].count, context->sides[GF_AFTER].count);
        if (!pairs || !figure)
            continue;
        struct gf_gain *gain = GF_APPEND(gains.of, gains.count);
        *gain = (struct gf_gain){
            gf_context_change_section(context),
            assignment,
            .runs = context,
            .pairs = pairs,
            .time = figure->change,
            .verdict = gf_change_verdict(&figure->change, GF_RISK / (double)diff->context_count),
            .is_capped = has_bound(context, "vsync") || has_bound(context, "idle"),
        };
        add_caveat(gain, gain->verdict == GF_INCONCLUSIVE, "It would take more --runs to tell.");
        add_common_caveats(gain);
    }
    gf_rank(gains.of, gains.count, sizeof(*gains.of), estimate_of);
    return gains;
}
