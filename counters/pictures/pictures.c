#include "counters/pictures/pictures.h"

#include <fenv.h>

#include "counters/pictures/footprint.h"
#include "counters/pictures/reader.h"
#include "counters/pictures/schedule.h"
#include "output/log.h"
#include "preload/exit_gate.h"
#include "preload/host_state.h"
#include "preload/message.h"

#define FRAME_SIDE 640
#define SMALL_SIDE 320
/* More than a line takes beside its PNG. */
#define LINE_BYTES 400

struct picture {
    struct gf_picture_record record; /* owns `png` */
    int64_t box[4];
};

struct list {
    struct picture of[GF_MAX_FOOTPRINTS];
    size_t count;
};

struct gf_pictures {
    const struct gf_device *device;
    uint32_t context;
    struct gf_picture_schedule schedule;
    bool is_taking;

    /* The frame in hand. */
    struct shots {
        int64_t frame, cost_ns;
        int64_t pass; /* GF_ABSENT for the window */
        GLuint framebuffer;
        bool has_drawn_to_window;
        bool has_new_work; /* since the frame's picture was taken */
        bool owes_target;  /* the pass has a footprint, and no picture of its target yet */
        GLint window_size[2];
        struct picture whole;
        struct list footprints, targets;
    } shots;
};

atomic_int gf_picture_frames;

struct gf_pictures *gf_pictures_create(const struct gf_device *device, uint32_t context)
{
    const struct gf_settings *settings = gf_settings();
    if (!settings->pictures)
        return NULL;
    if (!device->gl->has[GF_GL_FRAMEBUFFERS] || !device->gl->has[GF_GL_SHADERS]) {
        gf_error("context %u gets no pictures: they need GL 2.0 with framebuffer objects, or "
                 "GLES 2.0",
                 context);
        return NULL;
    }
    struct gf_host_state host = gf_host_state_save();
    struct gf_pictures *pictures =
        gf_thumbnails_load_encoder() ? calloc(1, sizeof(*pictures)) : NULL;
    gf_host_state_restore(host);
    if (pictures) {
        pictures->device = device;
        pictures->context = context;
        pictures->schedule.budget_fraction =
            settings->detail == GF_DETAIL_SETTING_AUTO ? settings->budget_fraction : INFINITY;
    }
    return pictures;
}

void gf_pictures_destroy(struct gf_pictures *pictures)
{
    gf_pictures_end_frame(pictures);
    if (pictures)
        gf_picture_schedule_finish(&pictures->schedule);
    free(pictures);
}

/* With every draw measured, the first frame may be the only one. */
void gf_pictures_begin_frame(struct gf_pictures *pictures, int64_t frame, bool is_captured)
{
    if (!pictures)
        return;
    is_captured |= gf_settings()->detail == GF_DETAIL_SETTING_ALL && !pictures->schedule.frames;
    pictures->is_taking = gf_picture_schedule_begin(&pictures->schedule, gf_now_ns(), is_captured);
    gf_picture_frames += pictures->is_taking;
    if (pictures->is_taking)
        pictures->shots = (struct shots){.frame = frame};
}

static void log_picture(struct picture *picture, int64_t whole_pass, int64_t *bytes)
{
    struct gf_picture_record record = picture->record;
    int64_t png_bytes = record.png ? (int64_t)strlen(record.png) : 0;
    int64_t lines_bytes = (int64_t)(2 * GF_MAX_FOOTPRINTS + 1) * LINE_BYTES;
    record.box = picture->box;
    record.pass = record.pass == whole_pass ? GF_ABSENT : record.pass;
    if (*bytes + png_bytes + lines_bytes > GF_MAX_PICTURE_FRAME_BYTES && record.png) {
        record.png = NULL;
        record.skipped = "the frame's pictures are too large for the log";
    }
    *bytes += (record.png ? png_bytes : 0) + LINE_BYTES;
    gf_log_picture(&record);
    free((char *)picture->record.png);
}

void gf_pictures_end_frame(struct gf_pictures *pictures)
{
    if (!pictures || !pictures->is_taking)
        return;
    struct shots *shots = &pictures->shots;
    if (!shots->whole.record.context && shots->targets.count && !shots->has_drawn_to_window)
        shots->whole = shots->targets.of[--shots->targets.count];
    bool has_whole = shots->whole.record.context;
    int64_t whole_pass = has_whole ? shots->whole.record.pass : GF_ABSENT, bytes = 0;
    if (has_whole)
        log_picture(&shots->whole, whole_pass, &bytes);
    for (size_t i = 0; i < shots->footprints.count; i++)
        log_picture(&shots->footprints.of[i], whole_pass, &bytes);
    for (size_t i = 0; i < shots->targets.count; i++) {
        if (shots->targets.of[i].record.pass != whole_pass)
            log_picture(&shots->targets.of[i], whole_pass, &bytes);
        else
            free((char *)shots->targets.of[i].record.png);
    }
    gf_picture_schedule_pay(&pictures->schedule, gf_now_ns(), shots->cost_ns, bytes);
    pictures->is_taking = false;
    gf_picture_frames--;
}

static bool has_footprint(const struct gf_call *call)
{
    return call->kind < GF_CALL_DISPATCH;
}

void gf_pictures_note_call(struct gf_pictures *pictures, const struct gf_call *call, uint64_t key,
                           uint64_t program, int64_t usual_ns)
{
    if (pictures && has_footprint(call))
        gf_picture_schedule_rank(&pictures->schedule,
                                 (struct gf_ranked_draw){key, program, usual_ns});
    if (pictures && call->kind <= GF_CALL_BLIT && call->kind != GF_CALL_DISPATCH) {
        pictures->shots.has_new_work = true;
        pictures->shots.has_drawn_to_window |= !pictures->shots.framebuffer;
    }
}

void gf_pictures_note_pass(struct gf_pictures *pictures, int64_t pass, GLuint framebuffer)
{
    if (!pictures)
        return;
    pictures->shots.pass = framebuffer ? pass : GF_ABSENT;
    pictures->shots.framebuffer = framebuffer;
    pictures->shots.owes_target = false;
}

static bool may_take(const struct gf_pictures *pictures)
{
    return pictures && pictures->is_taking && !pictures->device->host->fragile_passes;
}

struct sitting {
    struct gf_gl_guard guard;
    struct gf_host_state host;
    int64_t start_ns;
    fenv_t arithmetic;
};

static bool begin_sitting(struct gf_pictures *pictures, struct sitting *sitting)
{
    if (!gf_exit_gate_enter())
        return false;
    /* A driver holds back work such as glBitmap, whose messages the guard would swallow. */
    pictures->device->gl->Flush();
    *sitting = (struct sitting){gf_gl_guard_begin(pictures->device->gl), gf_host_state_save(),
                                gf_now_ns()};
    feholdexcept(&sitting->arithmetic);
    return true;
}

static void end_sitting(struct gf_pictures *pictures, struct sitting sitting)
{
    gf_gl_guard_end(pictures->device->gl, sitting.guard);
    fesetenv(&sitting.arithmetic);
    gf_host_state_restore(sitting.host);
    gf_exit_gate_leave();
    pictures->shots.cost_ns += gf_now_ns() - sitting.start_ns;
}

/* Starts the line and the thumbnail of the bound target, or says in `skipped` why it cannot. */
static void begin_picture(struct gf_pictures *pictures, struct gf_picture_record *record,
                          struct gf_thumbnail *thumbnail, int channels, int side)
{
    struct shots *shots = &pictures->shots;
    bool is_window = !gf_target_framebuffer(pictures->device->gl);
    GLint own_size[2] = {0}, *size = is_window ? shots->window_size : own_size;
    *thumbnail = (struct gf_thumbnail){0};
    *record = (struct gf_picture_record){
        .context = pictures->context,
        .frame = shots->frame,
        .pass = is_window ? GF_ABSENT : shots->pass,
        .coverage = -1,
        .layers = -1,
        .skipped = size[0] ? NULL : gf_reader_find_size(pictures->device, size),
    };
    record->width = size[0];
    record->height = size[1];
    if (!record->skipped && !gf_thumbnail_init(thumbnail, size[0], size[1], channels, side))
        record->skipped = GF_NO_MEMORY;
}

static void end_picture(struct gf_picture_record *record, struct gf_thumbnail *thumbnail)
{
    if (!record->skipped && !(record->png = gf_thumbnail_encode(thumbnail)))
        record->skipped = GF_NO_MEMORY;
    gf_thumbnail_finish(thumbnail);
}

bool gf_pictures_want_footprint(const struct gf_pictures *pictures, const struct gf_call *call,
                                uint64_t key)
{
    if (!may_take(pictures) || !has_footprint(call))
        return false;
    /* A footprint is muted, so it must not be the first to make the compiler report on a draw. */
    bool may_be_first = pictures->device->host->collector && !pictures->schedule.planned.count;
    return !may_be_first && pictures->shots.footprints.count < GF_MAX_FOOTPRINTS &&
           gf_picture_schedule_wants(&pictures->schedule, key, pictures->shots.cost_ns);
}

static void describe(struct picture *picture, const struct gf_footprint *footprint)
{
    struct gf_picture_record *record = &picture->record;
    record->coverage = footprint->pixels / record->width / record->height;
    record->unoccluded = footprint->unoccluded;
    if (footprint->pixels > 0) {
        memcpy(picture->box, footprint->box, sizeof(picture->box));
        record->box_count = GF_COUNT(picture->box);
        record->layers = footprint->fragments / footprint->pixels;
    }
}

void gf_pictures_take_footprint(struct gf_pictures *pictures, const struct gf_call *call,
                                const struct gf_programs *programs, uint32_t id)
{
    struct sitting sitting;
    if (!begin_sitting(pictures, &sitting))
        return;
    struct shots *shots = &pictures->shots;
    struct picture *picture = &shots->footprints.of[shots->footprints.count++];
    struct gf_picture_record *record = &picture->record;
    struct gf_thumbnail thumbnail;
    struct gf_footprint footprint = {0};
    begin_picture(pictures, record, &thumbnail, 1, SMALL_SIDE);
    record->id = id;
    if (!record->skipped)
        record->skipped =
            gf_footprint_take(pictures->device, call, programs, &thumbnail, &footprint);
    if (!record->skipped)
        describe(picture, &footprint);
    end_picture(record, &thumbnail);
    shots->owes_target = shots->framebuffer &&
                         (!shots->targets.count ||
                          shots->targets.of[shots->targets.count - 1].record.pass != shots->pass);
    end_sitting(pictures, sitting);
}

static void add_row(void *data, int y, uint8_t *rgba)
{
    struct gf_thumbnail *thumbnail = data;
    gf_thumbnail_add_row(thumbnail, 0, y, thumbnail->full_width, rgba);
}

static void take_bound_target(struct gf_pictures *pictures, struct picture *picture, int side)
{
    struct gf_picture_record *record = &picture->record;
    struct gf_thumbnail thumbnail;
    free((char *)record->png);
    begin_picture(pictures, record, &thumbnail, 3, side);
    struct gf_box whole = {0, 0, record->width, record->height};
    if (!record->skipped)
        record->skipped = gf_reader_read(pictures->device, whole, add_row, &thumbnail);
    end_picture(record, &thumbnail);
}

static void take_window(struct gf_pictures *pictures)
{
    const struct gf_gl *gl = pictures->device->gl;
    gf_gl_failed(gl);
    struct gf_framebuffers hosts = gf_framebuffers_bound(gl);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    take_bound_target(pictures, &pictures->shots.whole, FRAME_SIDE);
    gf_framebuffers_bind(gl, hosts);
    gf_target_check(gl);
}

bool gf_pictures_want_target(const struct gf_pictures *pictures, enum gf_picture_moment moment)
{
    return may_take(pictures) && (moment == GF_SWAPPING || pictures->shots.owes_target ||
                                  (moment == GF_ENDING_FRAME && pictures->shots.has_new_work));
}

void gf_pictures_take_target(struct gf_pictures *pictures, enum gf_picture_moment moment)
{
    struct shots *shots = &pictures->shots;
    struct sitting sitting;
    if (!begin_sitting(pictures, &sitting))
        return;
    bool is_bound = gf_target_framebuffer(pictures->device->gl) == shots->framebuffer;
    bool ends_frame = moment != GF_LEAVING_TARGET;
    bool shows_window = moment == GF_SWAPPING || (ends_frame && shots->has_drawn_to_window);
    if (is_bound && shots->owes_target)
        take_bound_target(pictures, &shots->targets.of[shots->targets.count++], SMALL_SIDE);
    if (shows_window)
        take_window(pictures);
    else if (is_bound && ends_frame)
        take_bound_target(pictures, &shots->whole, FRAME_SIDE);
    shots->owes_target = false;
    shots->has_new_work &= !ends_frame;
    end_sitting(pictures, sitting);
}
