/* Sorts a log's lines into runs, contexts and sections. */
#include "tools/analysis/profile/steps.h"

/* Past this, a frame's lines go to their context's latest surface without waiting. */
#define MAX_BACKLOG_BYTES (8 << 20)
/* Frames that may prove slow: of one section, and of all. */
#define MAX_SLOW_FRAMES 10000
#define MAX_ALL_SLOW_FRAMES 65536
/* A scene has had its first use of everything after this many frames. */
#define SETTLED_FRAMES 10

/* Only a frame line names the surface, so the lines before it have to wait. */
struct backlog {
    struct gf_entry **of;
    size_t count;
    size_t bytes;
    int64_t frame;
};

/* A context while its run is being read. */
struct open_context {
    struct gf_context *context;
    struct gf_section *latest;
    struct backlog backlog;
    struct gf_frame_work work;
    struct gf_timeline timeline;
};

struct loader {
    struct gf_profile *profile;
    struct gf_store *store;
    const struct gf_profile_options *options;
    struct gf_run *run;
    uint32_t run_in_file;
    struct gf_map contexts; /* struct open_context, by serial */
    struct gf_map sections; /* Pointers, by context and surface */
    size_t backlog_bytes;
    struct gf_windows *windows;
    size_t slow_frames; /* That all sections hold */
    size_t slow_limit;  /* For each. It may hold twice as many for a while. */
};

/* A copy to free, with the store's strings. */
static struct gf_entry *copy_of(struct loader *loader, const struct gf_line *line)
{
    struct gf_text_keeper keeper = gf_store_keeper(loader->store);
    struct gf_entry *entry =
        gf_need(malloc(gf_entry_size(line->type, gf_line_record(line), &keeper)));
    gf_entry_init(entry, line->type, gf_line_record(line), &keeper);
    return entry;
}

static void clear_backlog(struct loader *loader, struct open_context *open)
{
    for (size_t i = 0; i < open->backlog.count; i++)
        free(open->backlog.of[i]);
    free(open->backlog.of);
    loader->backlog_bytes -= open->backlog.bytes;
    open->backlog = (struct backlog){.frame = open->backlog.frame};
}

static void forget_frame(struct loader *loader, struct open_context *open)
{
    clear_backlog(loader, open);
    open->work = (struct gf_frame_work){0};
    if (loader->profile->history)
        gf_history_discard(loader->profile->history, &open->timeline);
}

/* Lines that never got their frame line are not a whole frame, and are left out. */
static void close_run(struct loader *loader)
{
    size_t cursor = 0;
    gf_windows_flush(loader->windows);
    for (struct open_context *open; (open = gf_map_next(&loader->contexts, &cursor));) {
        forget_frame(loader, open);
        if (!open->context->section_count)
            free(open->context->counters);
    }
    gf_map_clear(&loader->contexts);
    gf_map_clear(&loader->sections);
}

static bool is_same_process(const struct gf_run_record *run, const struct gf_run_record *other)
{
    return gf_run_origin_ns(run) != GF_ABSENT && gf_run_origin_ns(run) == gf_run_origin_ns(other) &&
           run->pid == other->pid;
}

static void open_run(struct loader *loader, const struct gf_line *line)
{
    static const struct gf_run_record missing;
    close_run(loader);
    struct gf_run *run = gf_store_new(loader->store, sizeof(*run));
    run->serial = loader->run ? loader->run->serial + 1 : 1;
    run->sites.value_size = sizeof(struct gf_site_record *);
    run->json = line->type == GF_LINE_RUN ? gf_store_keep(loader->store, line->json) : NULL;
    run->line = run->json ? gf_store_record(loader->store, line) : &missing;
    if (loader->run && is_same_process(loader->run->line, run->line))
        loader->run->has_ended = true;
    *(loader->run ? &loader->run->next : &loader->profile->runs) = run;
    loader->run = run;
    loader->run_in_file = line->run_serial;
}

/* This and the next return NULL when there is no room for a new one. */
static struct open_context *context_for(struct loader *loader, uint32_t serial)
{
    static const struct gf_context_record missing;
    struct open_context *open = gf_map_find(&loader->contexts, serial);
    if (open || gf_store_is_overrun(loader->store))
        return open;
    open = gf_store_insert(loader->store, &loader->contexts, serial);
    open->context = gf_store_new(loader->store, sizeof(*open->context));
    *open->context = (struct gf_context){.run = loader->run, .serial = serial, .line = &missing};
    return open;
}

static struct gf_section *section_for(struct loader *loader, struct gf_context *context,
                                      uint32_t surface)
{
    uint64_t key = (uint64_t)context->serial << 32 | surface;
    struct gf_section **known = gf_map_find(&loader->sections, key);
    if (known || gf_store_is_overrun(loader->store))
        return known ? *known : NULL;

    struct gf_section *section = gf_section_new(context, surface, loader->store);
    context->section_count++;
    *(struct gf_section **)gf_store_insert(loader->store, &loader->sections, key) = section;
    return *GF_APPEND(loader->profile->sections, loader->profile->section_count) = section;
}

static void empty_backlog_into(struct loader *loader, struct open_context *open,
                               struct gf_section *section, enum gf_detail detail)
{
    for (size_t i = 0; section && i < open->backlog.count; i++) {
        const void *record = open->backlog.of[i]->record;
        bool is_pass = open->backlog.of[i]->type == GF_LINE_PASS;
        if (!is_pass)
            gf_frame_work_add(&open->work, record);
        for (struct gf_section *each = section; each; each = each->rest) {
            if (is_pass)
                gf_section_add_pass(each, record, detail, loader->store);
            else
                gf_section_add_work(each, *(const struct gf_work_record *)record, loader->store);
        }
    }
    clear_backlog(loader, open);
}

static void add_to_backlog(struct loader *loader, struct open_context *open,
                           const struct gf_line *line)
{
    struct gf_entry *entry = copy_of(loader, line);
    *GF_APPEND(open->backlog.of, open->backlog.count) = entry;
    open->backlog.bytes += entry->size;
    loader->backlog_bytes += entry->size;
    if (loader->profile->history)
        gf_history_add_span(loader->profile->history, &open->timeline, entry);
    if (loader->backlog_bytes <= MAX_BACKLOG_BYTES)
        return;
    if (!open->latest)
        open->latest = section_for(loader, open->context, 0);
    empty_backlog_into(loader, open, open->latest, GF_DETAIL_DRAW);
}

/* A section that an overlong first frame opened learns its surface from that frame's line. */
static void name_surface(struct loader *loader, struct gf_section *section, uint32_t surface)
{
    uint64_t context_key = (uint64_t)section->context->serial << 32;
    gf_map_remove(&loader->sections, context_key);
    *(struct gf_section **)gf_store_insert(loader->store, &loader->sections,
                                           context_key | surface) = section;
    section->surface = surface;
}

static void trim_slow_frames(struct loader *loader, struct gf_frames *frames)
{
    loader->slow_frames -= frames->slowest_count;
    gf_frames_trim_slowest(frames, loader->slow_limit);
    loader->slow_frames += frames->slowest_count;
}

static void add_frame_time(const struct gf_timed_frame *frame, void *data)
{
    struct loader *loader = data;
    struct gf_frames *frames = &frame->section->frames;
    gf_history_settle_frame(frame->section->track, frame->figures.frame, frame->figures.freeze_ns,
                            frame->is_spared);
    loader->slow_frames -= frames->slowest_count;
    gf_frames_add_time(frames, frame, loader->store);
    loader->slow_frames += frames->slowest_count;
    if (frames->slowest_count >= 2 * loader->slow_limit)
        trim_slow_frames(loader, frames);
    if (loader->slow_frames <= MAX_ALL_SLOW_FRAMES || loader->slow_limit == 1)
        return;
    loader->slow_limit /= 2;
    for (size_t i = 0; i < loader->profile->section_count; i++)
        trim_slow_frames(loader, &loader->profile->sections[i]->frames);
}

static bool add_frame(struct loader *loader, struct open_context *open,
                      const struct gf_entry *entry)
{
    const struct gf_frame_record *frame = (const void *)entry->record;
    if (open->latest && !open->latest->frames.count)
        name_surface(loader, open->latest, frame->surface);
    /* What is left at the exit is no frame, and counts only if there was no other. */
    if (frame->end == GF_END_EXIT && open->latest && open->latest->frames.count)
        return true;
    struct gf_section *section = section_for(loader, open->context, frame->surface);
    if (!section)
        return false;

    open->latest = section;
    empty_backlog_into(loader, open, section, frame->detail);
    for (struct gf_section *each = section; each; each = each->rest) {
        gf_section_end_work(each, &open->work, frame->frame ? frame->measures.gpu_ns : GF_ABSENT);
        gf_habits_add(&each->habits, frame,
                      section->frames.stretches.current.frames >= SETTLED_FRAMES, loader->store);
        gf_tally_add(&each->by_detail[frame->detail], &frame->measures, open->context,
                     loader->store);
    }
    if (loader->profile->history)
        gf_history_add_frame(loader->profile->history, &section->track, frame, &open->timeline);
    forget_frame(loader, open);
    gf_frames_add(&section->frames, frame);
    gf_windows_add(loader->windows, section, frame);
    bool is_new_scene = gf_stretches_add(&section->frames.stretches, frame);
    /* Whoever chose the frames wants all of them. */
    if (!loader->options->has_frames)
        gf_opening_follow(section, frame, is_new_scene, loader->store);
    return true;
}

static bool add_program(struct loader *loader, const struct gf_program_record *record)
{
    struct gf_known_program *program = gf_map_find(&loader->profile->programs, record->program);
    if (!program && gf_store_is_full(loader->store))
        return false;
    if (!program) {
        program = gf_store_insert(loader->store, &loader->profile->programs, record->program);
        *program = (struct gf_known_program){record->program, NULL, loader->run->serial,
                                             record->context, record->frame};
    }
    if (record->label)
        program->label = gf_store_label(loader->store, record->label);
    return true;
}

static bool add_site(struct loader *loader, const struct gf_line *line)
{
    if (gf_store_is_full(loader->store))
        return false;
    const struct gf_site_record **site =
        gf_store_insert(loader->store, &loader->run->sites, line->site.site);
    *site = gf_store_record(loader->store, line);
    return true;
}

/* Returns false if there was no room for it. */
static bool add_line(struct loader *loader, const struct gf_line *line)
{
    if (line->type == GF_LINE_PROGRAM)
        return add_program(loader, &line->program);
    if (line->type == GF_LINE_SITE)
        return add_site(loader, line);
    if (line->type != GF_LINE_CONTEXT && !line->measures)
        return true;

    struct open_context *open = context_for(loader, line->context_serial);
    if (!open)
        return false;
    if (line->type == GF_LINE_CONTEXT) {
        if (gf_store_is_overrun(loader->store))
            return false;
        gf_context_describe(open->context, loader->store, line);
        return true;
    }
    /* What is left of another frame has lost its frame line. */
    if (open->backlog.frame != line->frame_number)
        forget_frame(loader, open);
    open->backlog.frame = line->frame_number;
    if (line->type != GF_LINE_FRAME) {
        add_to_backlog(loader, open, line);
        return true;
    }
    struct gf_entry *frame = copy_of(loader, line);
    bool has_room = add_frame(loader, open, frame);
    free(frame);
    return has_room;
}

/* Losses are counted whatever the filters, since nobody knows what the lost records were. */
static void count_losses(struct gf_run *run, const struct gf_line *line)
{
    if (line->type != GF_LINE_FRAME && line->type != GF_LINE_END)
        return;
    run->has_ended = line->type == GF_LINE_END;
    int64_t dropped =
        GF_CLAMP(run->has_ended ? line->end.dropped : line->frame.dropped, 0, INT32_MAX);
    run->dropped = run->has_ended ? GF_MAX(run->dropped, dropped) : run->dropped + dropped;
}

/* The observer sees runs numbered as the profile numbers them. */
static void observe(struct loader *loader, const struct gf_line *line)
{
    struct gf_line renumbered = *line;
    renumbered.run_serial = loader->run->serial;
    loader->options->observe(&renumbered, loader->options->observer);
}

static void add_block_frame(struct loader *loader, const struct gf_line *line)
{
    struct open_context *open = context_for(loader, line->context_serial);
    loader->profile->lines_left_out +=
        !open || !gf_contests_add(&loader->profile->contests, open->context, &line->frame.record,
                                  loader->store);
}

static void handle_line(const struct gf_line *line, void *data)
{
    struct loader *loader = data;
    if (line->run_serial != loader->run_in_file) {
        if (gf_store_is_overrun(loader->store)) {
            loader->profile->lines_left_out++;
            return;
        }
        open_run(loader, line);
    }
    count_losses(loader->run, line);
    bool is_frame = line->type == GF_LINE_FRAME;
    if (is_frame && line->frame.record.block.test && gf_profile_covers(loader->options, line))
        add_block_frame(loader, line);

    if (!gf_profile_wants(loader->options, line)) {
        /* A frame is judged by its neighbours, whether or not they were asked for. */
        if (is_frame && loader->options->has_frames && !line->frame.record.what_if)
            gf_windows_add(loader->windows, NULL, &line->frame.record);
        return;
    }
    loader->profile->lines_left_out += !add_line(loader, line);
    if (loader->options->observe)
        observe(loader, line);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct gf_row *a = *(struct gf_row *const *)left, *b = *(struct gf_row *const *)right;
    double a_ns = fmax(a->frame_ns, -1), b_ns = fmax(b->frame_ns, -1);
    if (a_ns != b_ns)
        return a_ns > b_ns ? -1 : 1;
    return GF_COMPARE(a->index.value, b->index.value);
}

static void conclude(struct gf_profile *profile, size_t slow_limit)
{
    if (profile->history)
        gf_history_thin(profile->history);
    for (const struct gf_run *run = profile->runs; run; run = run->next)
        profile->dropped += run->dropped;
    for (size_t i = 0; i < profile->section_count; i++) {
        struct gf_section *section = profile->sections[i] = gf_opening_settle(profile->sections[i]);
        gf_shares_estimate(section, &profile->store);
        for (size_t row = 0; row < section->row_count; row++)
            gf_row_conclude(section->rows[row]);
        if (section->rows)
            qsort(section->rows, section->row_count, sizeof(struct gf_row *), heaviest_first);
        gf_frames_trim_slowest(&section->frames, slow_limit);
        gf_frames_conclude(&section->frames, section->gpu_ns, &profile->store);
    }
}

void gf_profile_destroy(struct gf_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->section_count; i++) {
        struct gf_section *section = profile->sections[i];
        if (!--section->context->section_count)
            free(section->context->counters);
        gf_section_finish(section);
    }
    for (struct gf_run *run = profile->runs; run; run = run->next)
        gf_map_clear(&run->sites);
    gf_map_clear(&profile->programs);
    gf_map_clear(&profile->contests.by_key);
    gf_history_destroy(profile->history);
    free(profile->sections);
    gf_store_finish(&profile->store);
    free(profile);
}

struct gf_profile *gf_profile_load(const char *const *paths, size_t path_count,
                                   const struct gf_profile_options *options)
{
    struct gf_profile *profile = gf_new(1, sizeof(*profile));
    profile->programs.value_size = sizeof(struct gf_known_program);
    profile->history = options->keeps_history ? gf_history_create() : NULL;
    struct loader loader = {
        .profile = profile,
        .store = &profile->store,
        .options = options,
        .contexts = GF_MAP_OF(struct open_context),
        .sections = GF_MAP_OF(struct gf_section *),
        .slow_limit = MAX_SLOW_FRAMES,
    };
    loader.windows = gf_windows_create(add_frame_time, &loader);
    bool is_read = true;
    for (size_t i = 0; is_read && i < path_count; i++) {
        struct gf_log_damage damage = {0};
        loader.run_in_file = 0;
        is_read = gf_log_read(paths[i], handle_line, &loader, &damage);
        if (!profile->damage.lines)
            profile->damage.first_line = damage.first_line;
        profile->damage.lines += damage.lines;
    }
    close_run(&loader);
    free(loader.windows);
    if (!is_read) {
        gf_profile_destroy(profile);
        return NULL;
    }
    conclude(profile, loader.slow_limit);
    return profile;
}
