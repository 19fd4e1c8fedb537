#include "tools/analysis/live/recent.h"

#include <sys/mman.h>
#include <unistd.h>

/* Each of these bounds the definitions, the frames and the frames that are open. */
#define MAX_BYTES ((size_t)16 << 20)
#define MAX_CONTEXTS 4096

/* The kinds of frame that outlast the last few seconds. */
enum rarity {
    DETAILED,
    WATCHED,
    TRIED,
    RARITY_COUNT,
};

/* How many of each a context keeps, and up to what age they stand in for recent ones. */
static const struct {
    int count;
    int64_t oldest_ns;
} rarities[RARITY_COUNT] = {{6, INT64_MAX}, {12, 3 * GF_RECENT_NS}, {64, 0}};

/* A snapshot has a profile of each. */
enum selection {
    RECENT,
    WITH_STAND_INS,
    WITH_TRIALS,
    SELECTION_COUNT,
};

struct text {
    char *bytes;
    size_t size;
};

struct frame {
    struct text lines;
    uint32_t context;
    int64_t end_ns;
    bool has_draws;
    bool is[RARITY_COUNT];
    bool is_in[SELECTION_COUNT];
};

struct gf_recent {
    uint64_t run; /* A hash of its line, which each part of a log repeats */
    struct text definitions;
    struct gf_map defined; /* By a hash of the line */
    struct gf_map open;    /* struct frame, by context */
    size_t open_bytes;
    struct frame *frames; /* Oldest first */
    size_t count, bytes;
    int64_t now_ns, news;
    bool has_ended;
};

struct gf_recent *gf_recent_create(void)
{
    struct gf_recent *recent = gf_new(1, sizeof(*recent));
    *recent = (struct gf_recent){.defined = GF_MAP_OF(bool), .open = GF_MAP_OF(struct frame)};
    return recent;
}

static void forget_run(struct gf_recent *recent)
{
    size_t cursor = 0;
    for (struct frame *frame; (frame = gf_map_next(&recent->open, &cursor));)
        free(frame->lines.bytes);
    for (size_t i = 0; i < recent->count; i++)
        free(recent->frames[i].lines.bytes);
    free(recent->frames);
    free(recent->definitions.bytes);
    gf_map_clear(&recent->defined);
    gf_map_clear(&recent->open);
    *recent =
        (struct gf_recent){.defined = recent->defined, .open = recent->open, .news = recent->news};
}

void gf_recent_destroy(struct gf_recent *recent)
{
    if (recent)
        forget_run(recent);
    free(recent);
}

int64_t gf_recent_news(const struct gf_recent *recent)
{
    return recent->news;
}

static void append(struct text *text, const char *bytes, size_t size)
{
    text->bytes = gf_need(realloc(text->bytes, text->size + size));
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
}

/* What a context's frames that have been kept so far hold. */
struct stock {
    int counts[RARITY_COUNT];
    bool has_recent[RARITY_COUNT];
    bool is_live;
};

/* Takes frames from the newest back. */
static bool is_worth_keeping(struct frame *frame, struct stock *stock, int64_t age_ns)
{
    bool is_recent = age_ns < GF_RECENT_NS, is_kept = is_recent;
    frame->is_in[RECENT] = frame->is_in[WITH_STAND_INS] = is_recent;
    frame->is_in[WITH_TRIALS] = frame->is[TRIED];
    stock->is_live |= is_recent;
    for (enum rarity rarity = 0; rarity < RARITY_COUNT; rarity++) {
        if (!frame->is[rarity] || stock->counts[rarity]++ >= rarities[rarity].count)
            continue;
        is_kept = true;
        frame->is_in[WITH_STAND_INS] |=
            age_ns < rarities[rarity].oldest_ns && !stock->has_recent[rarity] && stock->is_live;
        stock->has_recent[rarity] |= is_recent && (rarity != DETAILED || frame->has_draws);
    }
    return is_kept;
}

static void prune(struct gf_recent *recent)
{
    struct gf_map stocks = GF_MAP_OF(struct stock);
    size_t first = recent->count;
    recent->bytes = 0;
    for (size_t i = recent->count; i-- > 0;) {
        struct frame frame = recent->frames[i];
        int64_t age_ns = recent->now_ns - frame.end_ns;
        if (recent->bytes < MAX_BYTES &&
            is_worth_keeping(&frame, gf_need(gf_map_insert(&stocks, frame.context)), age_ns)) {
            recent->frames[--first] = frame;
            recent->bytes += frame.lines.size;
        } else {
            free(frame.lines.bytes);
        }
    }
    recent->count -= first;
    if (first)
        memmove(recent->frames, recent->frames + first, recent->count * sizeof(*recent->frames));
    gf_map_clear(&stocks);
}

static void end_frame(struct gf_recent *recent, struct frame frame,
                      const struct gf_frame_record *record)
{
    int64_t start_ns = record->measures.start_ns;
    frame.end_ns = (start_ns == GF_ABSENT ? recent->now_ns : start_ns) + GF_MAX(record->wall_ns, 0);
    frame.end_ns = GF_MIN(frame.end_ns, INT64_MAX / 2);
    frame.context = record->context;
    frame.is[DETAILED] = record->detail != GF_DETAIL_NONE;
    frame.is[WATCHED] = record->watched;
    recent->open_bytes -= frame.lines.size;
    gf_map_remove(&recent->open, record->context);
    if (record->end == GF_END_EXIT || record->what_if) {
        free(frame.lines.bytes);
        return;
    }
    recent->now_ns = GF_MAX(recent->now_ns, frame.end_ns);
    recent->bytes += frame.lines.size;
    *GF_APPEND(recent->frames, recent->count) = frame;
    recent->news++;
    if (recent->bytes > 2 * MAX_BYTES)
        prune(recent);
}

static void add_to_frame(struct gf_recent *recent, const struct gf_line *line, const char *text,
                         size_t size)
{
    struct frame *frame = gf_map_insert_within(&recent->open, line->context_serial, MAX_CONTEXTS);
    if (!frame || (recent->open_bytes > MAX_BYTES && line->type != GF_LINE_FRAME))
        return;
    append(&frame->lines, text, size);
    recent->open_bytes += size;
    frame->has_draws |= line->type == GF_LINE_DRAW;
    frame->is[TRIED] |= line->type == GF_LINE_DRAW && gf_work_has_trial(&line->work);
    if (line->type == GF_LINE_FRAME)
        end_frame(recent, *frame, &line->frame.record);
}

void gf_recent_add(const struct gf_line *line, const char *text, size_t size, void *data)
{
    struct gf_recent *recent = data;
    if (line->measures) {
        add_to_frame(recent, line, text, size);
    } else if (line->type == GF_LINE_END) {
        recent->has_ended = true;
        recent->news++;
    } else if (line->type != GF_LINE_SHADER && line->type != GF_LINE_PICTURE) {
        uint64_t hash = gf_hash_bytes(GF_HASH_SEED, text, size);
        if (line->type == GF_LINE_RUN && hash != recent->run) {
            forget_run(recent);
            recent->run = hash;
        }
        if (recent->definitions.size < MAX_BYTES && !gf_map_find(&recent->defined, hash)) {
            gf_need(gf_map_insert(&recent->defined, hash));
            append(&recent->definitions, text, size);
        }
    }
}

static struct gf_profile *load(const struct gf_recent *recent, enum selection selection,
                               const struct gf_profile_options *options)
{
    FILE *file = fdopen(memfd_create("recent", MFD_CLOEXEC), "w");
    if (!file)
        gf_fail("cannot keep the latest frames: %s", strerror(errno));
    if (recent->definitions.size)
        fwrite(recent->definitions.bytes, 1, recent->definitions.size, file);
    for (const struct frame *frame = recent->frames; frame < recent->frames + recent->count;
         frame++) {
        if (frame->is_in[selection])
            fwrite(frame->lines.bytes, 1, frame->lines.size, file);
    }
    fputs("{\"type\":\"end\",\"frames\":0,\"dropped\":0}\n", file);
    fflush(file);
    struct gf_brief path = gf_brief("/proc/self/fd/%d", fileno(file));
    struct gf_profile *profile = gf_profile_load((const char *[]){path.text}, 1, options);
    fclose(file);
    return profile;
}

static const struct gf_section *counterpart(const struct gf_profile *profile,
                                            const struct gf_section *section)
{
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_section *other = profile->sections[i];
        if (other->context->serial == section->context->serial &&
            other->surface == section->surface)
            return other;
    }
    return NULL;
}

static void lend_trials(const struct gf_section *from, const struct gf_section *to)
{
    to->context->splits_stalls |= from->context->splits_stalls;
    for (size_t i = 0; i < to->row_count; i++) {
        struct gf_row *row = to->rows[i], *const *found = gf_map_find(&from->rows_by_id, row->id);
        const struct gf_row *tried = found && row->kind == GF_ROW_DRAW ? *found : NULL;
        const struct gf_stall_mean *own = gf_row_memory_stall(row);
        if (!tried || !tried->trials || (own && !gf_backend_is(own->source, GF_BACKEND_REPEATS)))
            continue;
        row->trials = tried->trials;
        row->textures = tried->textures;
        row->texture_count = tried->texture_count;
        row->buffers = tried->buffers;
        row->buffer_count = tried->buffer_count;
        row->pixels = tried->pixels;
        row->tally.stalls = tried->tally.stalls;
        row->geometry_ratio = tried->geometry_ratio;
        row->shading_ratio = tried->shading_ratio;
        row->is_stalled = !row->in_floor && tried->is_stalled;
        row->bound = row->in_floor ? NULL : tried->bound;
    }
}

static void find_ages(struct gf_snapshot *snapshot, const struct gf_recent *recent)
{
    for (const struct frame *frame = recent->frames; frame < recent->frames + recent->count;
         frame++) {
        struct gf_ages *ages = gf_need(gf_map_insert(&snapshot->ages, frame->context));
        ages->frame_ns = recent->now_ns - frame->end_ns;
        ages->draws_ns = frame->has_draws ? ages->frame_ns : ages->draws_ns;
    }
}

struct gf_ages gf_snapshot_ages(const struct gf_snapshot *snapshot,
                                const struct gf_section *section)
{
    return *(const struct gf_ages *)gf_map_find(&snapshot->ages, section->context->serial);
}

bool gf_snapshot_init(struct gf_snapshot *snapshot, struct gf_recent *recent)
{
    *snapshot = (struct gf_snapshot){.now_ns = recent->now_ns,
                                     .ages = GF_MAP_OF(struct gf_ages),
                                     .has_ended = recent->has_ended};
    prune(recent);
    if (!recent->count)
        return true;
    find_ages(snapshot, recent);
    struct gf_profile_options naming = {.observe = gf_clues_add, .observer = &snapshot->clues};
    if (!(snapshot->profile = load(recent, WITH_STAND_INS, &naming)) ||
        !(snapshot->times =
              load(recent, RECENT, &(struct gf_profile_options){.keeps_history = true})) ||
        !(snapshot->trials = load(recent, WITH_TRIALS, &(struct gf_profile_options){0})))
        return false;
    for (size_t i = 0; i < snapshot->profile->section_count; i++) {
        const struct gf_section *section = snapshot->profile->sections[i];
        const struct gf_section *tried = counterpart(snapshot->trials, section);
        if (tried)
            lend_trials(tried, section);
    }
    return true;
}

const struct gf_section *gf_snapshot_times(const struct gf_snapshot *snapshot,
                                           const struct gf_section *section)
{
    const struct gf_section *recent = counterpart(snapshot->times, section);
    return recent ? recent : section;
}

void gf_snapshot_finish(struct gf_snapshot *snapshot)
{
    gf_profile_destroy(snapshot->profile);
    gf_profile_destroy(snapshot->times);
    gf_profile_destroy(snapshot->trials);
    gf_clues_finish(&snapshot->clues);
    gf_map_clear(&snapshot->ages);
}
