/*
 * What each call is thought to cost. A run's time corrects the guesses for its members, so a heavy
 * call in a crowd is cornered within a few frames. Calls that find the ledger full are guessed at
 * in squads, by their place, and get entries of their own when their squad seems heavy.
 */
#include "counters/sampling/ledger.h"

#include <math.h>

#include "util/median.h"

#define MAX_ENTRIES 8000
#define MAX_SQUADS 2000
#define MAX_LATECOMERS 2000

void gf_calls_init(struct gf_calls *calls)
{
    *calls = (struct gf_calls){.ledger = GF_MAP_OF(struct gf_ledger_entry),
                               .is_reviewed = true,
                               .longest_compile_ns = INFINITY};
}

struct gf_ledger_entry *gf_ledger_next(const struct gf_calls *calls, size_t *cursor)
{
    struct gf_ledger_entry *entry;
    do
        entry = gf_map_next(&calls->ledger, cursor);
    while (entry && entry->seen_in != calls->frame);
    return entry;
}

bool gf_ledger_is_tiny(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return entry->samples && entry->alone_ns < GF_TINY_FLOORS * calls->floor_ns;
}

bool gf_ledger_is_short(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return entry->samples && entry->alone_ns < calls->short_ns;
}

static void find_usual_times(struct gf_calls *calls)
{
    double times_ns[2 * CROWD_CALLS];
    size_t count = 0, cursor = 0;
    const struct gf_ledger_entry *entry;
    while (count < GF_COUNT(times_ns) && (entry = gf_ledger_next(calls, &cursor))) {
        if (entry->samples)
            times_ns[count++] = entry->alone_ns;
    }
    calls->usual_alone_ns = gf_median(times_ns, count);
    calls->quick_alone_ns = count ? times_ns[count / 4] : 0;
}

static void correct_guess(const struct gf_calls *calls, struct gf_ledger_entry *entry)
{
    const struct gf_run_tally *run = &calls->runs[entry->run];
    if (!entry->run && entry->samples) {
        entry->guess_ns = entry->alone_ns - (float)calls->floor_ns;
    } else if (run->gpu_ns > 0) {
        entry->guess_ns *= run->gpu_ns / run->guess_ns;
        /* Whatever made its run slow, it cannot cost more than it does alone. */
        if (entry->samples)
            entry->guess_ns = GF_MIN(entry->guess_ns, entry->alone_ns);
    }
    entry->guess_ns = GF_MAX(entry->guess_ns, LEAST_GUESS_NS);
}

void gf_calls_review(struct gf_calls *calls)
{
    struct gf_ledger_entry *entry;
    if (calls->is_reviewed)
        return;
    calls->is_reviewed = true;
    calls->count = calls->index;
    calls->is_other_scene =
        gf_is_other_work(calls->timed_ns, calls->familiar_ns, calls->last_familiar_ns);
    calls->last_familiar_ns = calls->familiar_ns;
    find_usual_times(calls);
    bool is_crowd = calls->count >= CROWD_CALLS && calls->usual_alone_ns < CROWD_CALL_NS;
    calls->floor_ns = is_crowd ? calls->usual_alone_ns : 0;
    calls->guess_ns = calls->heaviest_ns = 0;
    double unmeasured_ns = 0;
    for (size_t cursor = 0; (entry = gf_ledger_next(calls, &cursor));) {
        correct_guess(calls, entry);
        entry->run = 0;
        entry->trial_ns = 0;
        calls->guess_ns += entry->guess_ns;
        calls->heaviest_ns = fmax(calls->heaviest_ns, entry->is_op ? 0 : entry->alone_ns);
        unmeasured_ns += entry->samples ? 0 : entry->guess_ns;
    }
    calls->is_searching = unmeasured_ns > calls->guess_ns / FEW;
    gf_trials_review(calls);
}

static bool is_stale(uint64_t key, void *value, void *data)
{
    const struct gf_ledger_entry *entry = value;
    const struct gf_calls *calls = data;
    (void)key;
    return calls->frame - entry->seen_in > ENOUGH;
}

void gf_ledger_prune(struct gf_calls *calls)
{
    if (calls->ledger.count > MAX_ENTRIES / 2)
        gf_map_remove_if(&calls->ledger, is_stale, calls);
}

/* A latecomer takes its part of the squad's guess, and the frames that it has spent there. */
static struct gf_ledger_entry *leave_squad(struct gf_calls *calls, uint64_t key,
                                           struct gf_ledger_entry squad)
{
    struct gf_ledger_entry *entry =
        gf_map_insert_within(&calls->ledger, key, MAX_ENTRIES + MAX_SQUADS + MAX_LATECOMERS);
    if (entry)
        *entry = (struct gf_ledger_entry){.unlogged = squad.unlogged,
                                          .guess_ns = squad.guess_ns / SQUAD_CALLS};
    return entry;
}

struct gf_ledger_entry *gf_ledger_entry_for(struct gf_calls *calls, uint64_t key)
{
    struct gf_ledger_entry *entry = gf_map_insert_within(&calls->ledger, key, MAX_ENTRIES);
    if (entry)
        return entry;
    uint64_t squad_key = gf_hash_number(GF_HASH_SEED, calls->index / SQUAD_CALLS);
    struct gf_ledger_entry *squad =
        gf_map_insert_within(&calls->ledger, squad_key, MAX_ENTRIES + MAX_SQUADS);
    if (!squad)
        return NULL;
    bool seems_heavy = calls->coverage == GF_COVER_SAMPLE && squad->members &&
                       squad->seen_in != calls->frame &&
                       squad->guess_ns >= MAJOR_SHARE / FEW * calls->guess_ns;
    if (seems_heavy && (entry = leave_squad(calls, key, *squad)))
        return entry;
    if (squad->seen_in != calls->frame) {
        squad->members = 0;
        squad->unlogged++;
    }
    squad->members++;
    return squad;
}

void gf_sampler_add_time(struct gf_sampler *sampler, struct gf_ticket ticket, int64_t gpu_ns)
{
    struct gf_calls *calls = &sampler->calls;
    if (sampler->detail == GF_DETAIL_PASS && !ticket.frame)
        sampler->passes_ns += (double)GF_MAX(gpu_ns, 0);
    if (ticket.run && ticket.frame == calls->frame) {
        calls->awaited_runs--;
        calls->runs[ticket.run].gpu_ns += (float)GF_MAX(gpu_ns, 0);
    }
    struct gf_ledger_entry *entry = ticket.key ? gf_map_find(&calls->ledger, ticket.key) : NULL;
    if (ticket.frame == calls->frame && gpu_ns > 0) {
        double usual_ns = ticket.run ? calls->runs[ticket.run].guess_ns
                          : entry    ? fmaxf(entry->alone_ns, entry->guess_ns)
                                     : 0;
        calls->timed_ns += (double)gpu_ns;
        calls->familiar_ns += fmin((double)gpu_ns, usual_ns);
    }
    if (!entry || gpu_ns == GF_ABSENT)
        return;
    entry->is_rising = entry->samples && (double)gpu_ns > GF_UNLIKE_FACTOR * entry->alone_ns;
    /* A warm time is too short to go by, unless the last one can only have been a hitch. */
    if (ticket.is_warmed && entry->samples && MOST_WARMTH * (double)gpu_ns > entry->alone_ns)
        return;
    entry->alone_ns = (float)gf_follow_time_ns(entry->alone_ns, (double)GF_MAX(gpu_ns, 1));
    entry->samples += entry->samples < UINT16_MAX;
    gf_trials_forget_if_stale(calls, entry, (double)gpu_ns);
}
