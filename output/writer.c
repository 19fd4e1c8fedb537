#include "output/writer.h"

#include "preload/message.h"

static bool write_line(struct gf_writer *writer, enum gf_line_type type, const void *record)
{
    size_t length;
    const char *line = gf_encode(&writer->encoder, type, record, &length);
    if (!line || !gf_file_append(&writer->file, line, length)) {
        writer->dropped++;
        return false;
    }
    if (type < GF_DEFINITION_TYPES && !writer->file.is_stream)
        gf_definitions_keep(&writer->definitions, type, record, line, length);
    return true;
}

/*
 * A part ends between the frames of all contexts, unless that takes an eighth more. However small
 * the limit, at least half of a part is new.
 */
static void rotate_if_due(struct gf_writer *writer)
{
    int64_t limit = GF_MAX(gf_settings()->max_bytes, 2 * writer->repeated_bytes);
    bool is_between_frames = writer->open_frames.count == 0;
    bool is_overdue = writer->is_after_frame && writer->file.size >= limit + limit / 8;
    if (writer->file.is_stream || writer->file.size < limit || !(is_between_frames || is_overdue))
        return;

    gf_file_rotate(&writer->file);
    writer->dropped += gf_definitions_repeat(&writer->definitions, &writer->file);
    writer->repeated_bytes = writer->file.size;
    writer->frames_in_part = 0;
}

static void write_frame(struct gf_writer *writer, struct gf_frame_line line)
{
    writer->dropped += line.dropped;
    line.dropped = writer->dropped - writer->dropped_reported;
    if (write_line(writer, GF_LINE_FRAME, &line)) {
        writer->dropped_reported = writer->dropped;
        writer->frames++;
        writer->frames_in_part++;
    }
    gf_map_remove(&writer->open_frames, line.record.context);
}

static void write_record(void *data, enum gf_line_type type, const void *record)
{
    struct gf_writer *writer = data;
    rotate_if_due(writer);
    writer->is_after_frame = type == GF_LINE_FRAME;
    if (type == GF_LINE_FRAME) {
        write_frame(writer, *(const struct gf_frame_line *)record);
        return;
    }
    write_line(writer, type, record);
    if (type >= GF_DEFINITION_TYPES)
        gf_map_insert(&writer->open_frames, gf_record_context(type, record));
}

static void add_measurement(struct gf_writer *writer, enum gf_line_type type, const void *record)
{
    if (writer->slow_filter.slow_ns)
        gf_slow_filter_add(&writer->slow_filter, type, record);
    else
        write_record(writer, type, record);
}

/* Losses are taken off the frame here, so that they count even if it is filtered out. */
static void add_frame(struct gf_writer *writer, struct gf_frame_line line)
{
    writer->dropped += line.dropped;
    line.dropped = 0;
    add_measurement(writer, GF_LINE_FRAME, &line);
}

static void remove_context(struct gf_writer *writer, uint32_t context)
{
    gf_slow_filter_remove_context(&writer->slow_filter, context);
    gf_definitions_remove_context(&writer->definitions, context);
    gf_map_remove(&writer->open_frames, context);
}

void gf_writer_init(struct gf_writer *writer, const struct gf_entry *run)
{
    writer->open_frames = (struct gf_map)GF_MAP_OF(bool);
    writer->slow_filter = (struct gf_slow_filter){gf_settings()->slow_ns, write_record, writer};
    gf_definitions_init(&writer->definitions);

    gf_file_open(&writer->file, gf_settings()->output);
    write_line(writer, GF_LINE_RUN, run->record);
    writer->repeated_bytes = writer->file.size;
    gf_file_flush(&writer->file);
    if (!writer->file.has_failed)
        gf_notice("writing %s%s", writer->file.path,
                  writer->file.awaits_reader ? " once it has a reader" : "");
}

void gf_writer_add(struct gf_writer *writer, const struct gf_entry *entry)
{
    const void *record = entry->record;
    if (entry->type == GF_LINE_CONTEXT_GONE)
        remove_context(writer, gf_record_context(entry->type, record));
    else if (entry->type == GF_LINE_FRAME)
        add_frame(writer, *(const struct gf_frame_line *)record);
    else if (entry->type < GF_DEFINITION_TYPES)
        write_record(writer, entry->type, record);
    else
        add_measurement(writer, entry->type, record);
}

void gf_writer_end(struct gf_writer *writer, int64_t dropped)
{
    writer->dropped += dropped;
    write_line(writer, GF_LINE_END, &(struct gf_end_record){writer->frames, writer->dropped});
}

/* Writes `word` as a shell needs it. `quoted` has room for four times its length and three more. */
static void quote(char *quoted, const char *word)
{
    if (!strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")) {
        stpcpy(quoted, word);
        return;
    }
    *quoted++ = '\'';
    for (; *word; word++)
        quoted = *word == '\'' ? stpcpy(quoted, "'\\''") : mempcpy(quoted, word, 1);
    stpcpy(quoted, "'");
}

static void summarize(const struct gf_writer *writer)
{
    char losses[64] = "";
    if (writer->dropped)
        snprintf(losses, sizeof(losses), " (records dropped: %" PRId64 ")", writer->dropped);
    char whole[32] = "";
    if (writer->frames != writer->frames_in_part)
        snprintf(whole, sizeof(whole), " of %" PRId64, writer->frames);

    char path[4 * PATH_MAX];
    quote(path, writer->file.path);
    gf_notice("%s%" PRId64 "%s frame%s%s%s %s", *whole ? "the last " : "", writer->frames_in_part,
              whole, writer->frames == 1 ? "" : "s", losses,
              writer->file.is_stream ? " sent to" : "; to read: gpuframe report", path);
}

void gf_writer_finish(struct gf_writer *writer)
{
    if (writer->file.pending_size)
        gf_error("the log is cut short: nothing is reading %s", writer->file.path);
    else if (!writer->file.has_failed)
        summarize(writer);

    gf_file_close(&writer->file);
    gf_encoder_finish(&writer->encoder);
    gf_definitions_finish(&writer->definitions);
    gf_slow_filter_finish(&writer->slow_filter);
    gf_map_clear(&writer->open_frames);
}
