#include "tools/analysis/profile/blocks.h"

static double amount(int64_t value)
{
    return (double)GF_MAX(value, 0);
}

static struct gf_contest *contest_for(struct gf_contests *contests,
                                      const struct gf_context *context, const struct gf_test *test,
                                      struct gf_store *store)
{
    uint64_t key = gf_hash_text((uintptr_t)context, gf_test_text(test).text);
    contests->by_key.value_size = sizeof(struct gf_contest *);
    struct gf_contest **known = gf_store_insert(store, &contests->by_key, key);
    if (!*known) {
        *known = gf_store_new(store, sizeof(**known));
        **known = (struct gf_contest){context, *test, .next = contests->latest};
        contests->latest = *known;
    }
    return *known;
}

static void add_times(struct gf_open_block *block, const struct gf_frame_record *frame)
{
    block->last_ns = amount(frame->wall_ns);
    if (!block->frames++)
        block->first_ns = block->last_ns;
    block->sums.frame_ns += amount(frame->wall_ns);
    block->sums.own_ns += amount(frame->overhead_ns);
    if (frame->block.drain_ns <= 0)
        return;
    block->drained_frames++;
    block->sums.drained_ns += amount(frame->wall_ns) - amount(frame->overhead_ns);
    block->sums.asleep_ns += amount(frame->idle_ns) + amount(frame->block.asleep_ns);
    block->sums.swap_ns += amount(frame->swap_ns);
}

/*
 * A block begins and ends with an idle GPU, so once in it CPU and GPU do not overlap. That costs
 * the shorter of the two: the first frame, or the wait by which the last is longer than the others.
 */
static double lost_overlap_ns(const struct gf_open_block *block, double last_drain_ns)
{
    double others_ns = (block->sums.frame_ns - block->last_ns) / ((double)block->frames - 1);
    return fmin(fmax(block->last_ns - others_ns, 0), fmin(block->first_ns, last_drain_ns));
}

/*
 * The library's time is on the CPU. If the GPU still had more than a frame's work at both ends, it
 * set the pace, and that time added nothing.
 */
static void close_block(struct gf_open_block *block, double opening_drain_ns, double last_drain_ns)
{
    struct gf_block_times *times = &block->sums;
    double wall_ns =
        (times->frame_ns - lost_overlap_ns(block, last_drain_ns)) / (double)block->frames;
    times->own_ns /= (double)block->frames;
    times->frame_ns =
        fmin(fmax(fmin(opening_drain_ns, last_drain_ns), wall_ns - times->own_ns), wall_ns);
    times->drained_ns /= (double)block->drained_frames;
    times->asleep_ns /= (double)block->drained_frames;
    times->swap_ns /= (double)block->drained_frames;
    block->is_whole = last_drain_ns > 0 && times->frame_ns > 0;
}

static void close_pair(struct gf_contest *contest, struct gf_store *store)
{
    const struct gf_open_block *open = contest->open;
    if (!open[false].is_whole || !open[true].is_whole || open[false].pair != open[true].pair)
        return;
    struct gf_pair *pair = gf_store_new(store, sizeof(*pair));
    *pair = (struct gf_pair){
        {open[false].sums, open[true].sums}, open[true].has_effect, contest->pairs};
    contest->pairs = pair;
    contest->pair_count++;
    contest->effective_count += pair->has_effect;
    memset(contest->open, 0, sizeof(contest->open));
}

static void note_facts(struct gf_contest *contest, const struct gf_block *block,
                       struct gf_store *store)
{
    contest->most_chosen = GF_MAX(contest->most_chosen, block->chosen);
    contest->reads_back |= block->reads_back;
    contest->may_keep |= block->may_keep;
    /* While a block settles, its draws have yet to show that they come in every frame. */
    if (block->refusal && block->timed_frames > 0)
        contest->refusal = gf_store_word(store, block->refusal);
}

bool gf_contests_add(struct gf_contests *contests, const struct gf_context *context,
                     const struct gf_frame_record *frame, struct gf_store *store)
{
    struct gf_test test;
    const char *text = frame->block.test;
    if (gf_store_is_full(store))
        return false;
    if (!gf_test_parse(&text, &test) || !gf_frame_is_timed(frame))
        return true;
    struct gf_contest *contest = contest_for(contests, context, &test, store);
    note_facts(contest, &frame->block, store);
    if (frame->block.timed_frames <= 0) {
        contest->opening_drain_ns = amount(frame->block.drain_ns);
        return true;
    }

    struct gf_open_block *block = &contest->open[frame->what_if != NULL];
    if (block->pair != frame->block.pair || block->frames >= frame->block.timed_frames)
        *block = (struct gf_open_block){frame->block.pair};
    add_times(block, frame);
    block->has_effect |= frame->block.calls > 0;
    if (block->frames == frame->block.timed_frames) {
        close_block(block, contest->opening_drain_ns, amount(frame->block.drain_ns));
        close_pair(contest, store);
    }
    return true;
}
