/* The queue between the host's threads and the writer thread, and that thread's life. */
#include "output/log.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "output/queue.h"
#include "output/run.h"
#include "output/writer.h"
#include "preload/host_state.h"
#include "preload/message.h"
#include "util/pages.h"

#define QUEUE_BYTES ((size_t)4 << 20)
#define WAKE_BYTES (QUEUE_BYTES / 16)
#define WRITE_INTERVAL_NS (80 * GF_NS_PER_MS)
/* A process lives until its last thread ends, so the writer does not stay without progress. */
#define PATIENCE_NS GF_NS_PER_S
#define LONGEST_CLOSE_NS (5 * GF_NS_PER_S)

/* How full each type may make the queue, in 64ths: what others depend on is dropped last. */
static const unsigned char queue_share[] = {
    [GF_LINE_DRAW] = 48,    [GF_LINE_OP] = 48,      [GF_LINE_PASS] = 48,
    [GF_LINE_SHADER] = 52,  [GF_LINE_FRAME] = 58,   [GF_LINE_SITE] = 61,
    [GF_LINE_PROGRAM] = 61, [GF_LINE_CONTEXT] = 63, [GF_LINE_CONTEXT_GONE] = 64,
    [GF_LINE_PICTURE] = 48,
};

enum stage {
    STAGE_NO_CONTEXT_YET,
    STAGE_RECORDING,
    STAGE_CLOSING,
    STAGE_OVER,
};

static struct {
    pthread_mutex_t mutex; /* guards changes to all of this; never held while writing */
    pthread_cond_t wake_writer;
    pthread_cond_t is_over;
    _Atomic enum stage stage;
    _Atomic pid_t pid; /* of the process that records */
    struct gf_queue queue;
    struct gf_entry *run; /* until the writer takes it */
    int64_t dropped;      /* since the last frame that was queued */
    bool has_thread;
} shared;

static _Atomic int64_t cost_ns;

/* These belong to the writer thread, and pass from one to the next. */
static struct gf_writer writer;
static bool has_written_end;

static void init_shared(void)
{
    pthread_mutex_init(&shared.mutex, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&shared.wake_writer, &monotonic);
    pthread_cond_init(&shared.is_over, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* The parent's threads may have been anywhere, so its state is abandoned, not taken apart. */
static void after_fork_in_child(void)
{
    int host_errno = errno;
    if (writer.file.path[0])
        gf_descriptor_close(&writer.file.descriptor);
    memset(&writer, 0, sizeof(writer));
    has_written_end = false;
    cost_ns = 0;
    struct gf_queue emptied = {shared.queue.bytes, QUEUE_BYTES};
    memset(&shared, 0, sizeof(shared));
    shared.queue = emptied;
    init_shared();
    errno = host_errno;
}

static void set_up(void)
{
    init_shared();
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static void lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    pthread_mutex_lock(&shared.mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&shared.mutex);
}

static struct timespec time_after(clockid_t clock, int64_t delay_ns)
{
    int64_t ns = gf_clock_ns(clock) + delay_ns;
    return (struct timespec){.tv_sec = ns / GF_NS_PER_S, .tv_nsec = ns % GF_NS_PER_S};
}

/* The writer thread. Its functions are entered and left with the lock held. */

static void open_file(void)
{
    struct gf_entry *run = shared.run;
    shared.run = NULL;
    unlock();
    gf_writer_init(&writer, run);
    free(run);
    lock();
}

enum outcome {
    OUTCOME_IDLE,
    OUTCOME_STALLED,
    OUTCOME_BEHIND,
    OUTCOME_CAUGHT_UP,
};

/* Batches are small so that the queue's room comes back soon. */
static enum outcome write_batch(void)
{
    size_t size;
    const unsigned char *entries = gf_queue_peek(&shared.queue, &size);
    bool is_last = shared.stage == STAGE_CLOSING && !size && !has_written_end;
    int64_t dropped = shared.dropped;
    size_t queued = shared.queue.used;
    unlock();

    int64_t sent_before = writer.file.sent_bytes;
    size_t taken = 0;
    while (taken < GF_MIN(size, WAKE_BYTES) && !gf_file_is_backed_up(&writer.file)) {
        const struct gf_entry *entry = (const struct gf_entry *)(entries + taken);
        gf_writer_add(&writer, entry);
        taken += entry->size;
    }
    if (is_last)
        gf_writer_end(&writer, dropped);
    has_written_end |= is_last;
    gf_file_flush(&writer.file);

    lock();
    gf_queue_pop(&shared.queue, taken);
    if (!taken && writer.file.sent_bytes == sent_before)
        return writer.file.pending_size ? OUTCOME_STALLED : OUTCOME_IDLE;
    return taken < queued || writer.file.pending_size ? OUTCOME_BEHIND : OUTCOME_CAUGHT_UP;
}

static void sleep_until_needed(void)
{
    struct timespec deadline = time_after(CLOCK_MONOTONIC, WRITE_INTERVAL_NS);
    pthread_cond_timedwait(&shared.wake_writer, &shared.mutex, &deadline);
}

static bool needs_no_rest(enum outcome outcome)
{
    return outcome != OUTCOME_STALLED &&
           (outcome == OUTCOME_BEHIND || shared.stage == STAGE_CLOSING ||
            shared.queue.used >= WAKE_BYTES);
}

static void write_while_there_is_progress(void)
{
    int64_t charged_ns = 0;
    int64_t give_up_ns = gf_clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;
    for (;;) {
        enum outcome outcome = write_batch();
        int64_t spent_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        cost_ns += spent_ns - charged_ns;
        charged_ns = spent_ns;
        if (writer.file.has_failed || (has_written_end && !writer.file.pending_size))
            return;

        /* Work may have come in during an idle batch. */
        bool has_work = shared.stage == STAGE_CLOSING || shared.queue.used;
        int64_t now_ns = gf_clock_ns(CLOCK_MONOTONIC);
        if (outcome == OUTCOME_STALLED || (outcome == OUTCOME_IDLE && !has_work)) {
            if (now_ns >= give_up_ns)
                return;
        } else {
            give_up_ns = now_ns + PATIENCE_NS;
        }
        if (!needs_no_rest(outcome))
            sleep_until_needed();
    }
}

static void finish(void)
{
    unlock();
    gf_writer_finish(&writer);
    lock();
    shared.stage = STAGE_OVER;
    pthread_cond_broadcast(&shared.is_over);
}

/* A compositor's render thread may be real-time, and new threads inherit that. */
static void give_up_real_time(void)
{
    int policy = sched_getscheduler(0);
    if (policy == SCHED_FIFO || policy == SCHED_RR)
        pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0});
}

static void *writer_thread(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "gpuframe");
    give_up_real_time();
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(plain);

    lock();
    if (shared.run)
        open_file();
    write_while_there_is_progress();
    if (writer.file.has_failed || shared.stage == STAGE_CLOSING)
        finish();
    shared.has_thread = false;
    unlock();

    /* If this is the last thread, the host's exit handlers run on it. */
    uselocale(LC_GLOBAL_LOCALE);
    if (plain)
        freelocale(plain);
    return NULL;
}

/* The host's threads. */

static void give_up(int error)
{
    gf_error("cannot start writing the log: %s; recording is off", strerror(error));
    shared.stage = STAGE_OVER;
}

/* It inherits a mask that keeps the host's signals from it, and its own from the host. */
static void start_thread(void)
{
    sigset_t all, host_mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host_mask);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, writer_thread, NULL);
    pthread_sigmask(SIG_SETMASK, &host_mask, NULL);

    shared.has_thread = !error;
    if (error)
        give_up(error);
    else
        pthread_detach(thread);
}

/* Not static: Linux aligns a library of 2 MiB, which takes randomness from the host's addresses. */
static bool map_queue(void)
{
    if (!shared.queue.bytes)
        shared.queue = (struct gf_queue){gf_pages_alloc(QUEUE_BYTES), QUEUE_BYTES};
    return shared.queue.bytes;
}

static void start_recording(void)
{
    struct gf_host_state host = gf_host_state_save();
    gf_settings();
    shared.pid = getpid();
    shared.run = gf_run_describe();
    if (shared.run)
        shared.stage = STAGE_RECORDING;
    else
        give_up(ENOMEM);
    gf_host_state_restore(host);
}

static void enqueue(enum gf_line_type type, const void *record, size_t size)
{
    struct gf_entry *entry =
        gf_queue_push(&shared.queue, size, QUEUE_BYTES / 64 * queue_share[type]);
    if (!entry) {
        shared.dropped += type != GF_LINE_CONTEXT_GONE;
        return;
    }
    gf_entry_init(entry, type, record, NULL);
    if (type == GF_LINE_FRAME) {
        ((struct gf_frame_line *)entry->record)->dropped = shared.dropped;
        shared.dropped = 0;
    }
    bool has_just_filled = shared.queue.used >= WAKE_BYTES && shared.queue.used - size < WAKE_BYTES;
    if (has_just_filled)
        pthread_cond_signal(&shared.wake_writer);
}

static void submit(enum gf_line_type type, const void *record)
{
    int host_errno = errno;
    size_t size = gf_entry_size(type, record, NULL);
    lock();
    if (gf_log_is_usable() && !map_queue())
        give_up(ENOMEM);
    /* A host may link more shaders before its first draw than the queue can hold. */
    bool cannot_wait = type == GF_LINE_SHADER && shared.queue.used > QUEUE_BYTES / 4;
    if (shared.stage == STAGE_NO_CONTEXT_YET && (type == GF_LINE_CONTEXT || cannot_wait))
        start_recording();
    if (shared.stage == STAGE_RECORDING ||
        (shared.stage == STAGE_NO_CONTEXT_YET && type < GF_DEFINITION_TYPES))
        enqueue(type, record, size);
    if (shared.stage == STAGE_RECORDING && !shared.has_thread)
        start_thread();
    unlock();
    errno = host_errno;
}

void gf_log_context(const struct gf_context_record *record)
{
    submit(GF_LINE_CONTEXT, record);
}

void gf_log_program(const struct gf_program_record *record)
{
    submit(GF_LINE_PROGRAM, record);
}

void gf_log_shader(const struct gf_shader_record *record)
{
    submit(GF_LINE_SHADER, record);
}

void gf_log_site(const struct gf_site_record *record)
{
    submit(GF_LINE_SITE, record);
}

void gf_log_work(const struct gf_work_record *record)
{
    submit(record->is_op ? GF_LINE_OP : GF_LINE_DRAW, record);
}

void gf_log_pass(const struct gf_pass_record *record)
{
    submit(GF_LINE_PASS, record);
}

void gf_log_picture(const struct gf_picture_record *record)
{
    submit(GF_LINE_PICTURE, record);
}

void gf_log_frame(const struct gf_frame_record *record)
{
    submit(GF_LINE_FRAME, &(struct gf_frame_line){.record = *record});
}

void gf_log_context_gone(uint32_t context)
{
    submit(GF_LINE_CONTEXT_GONE, &context);
}

void gf_log_count_dropped(int64_t records)
{
    lock();
    shared.dropped += records;
    unlock();
}

bool gf_log_is_usable(void)
{
    return shared.stage <= STAGE_RECORDING;
}

bool gf_log_is_behind(void)
{
    lock();
    bool is_behind = shared.queue.used > QUEUE_BYTES / 4;
    unlock();
    return is_behind;
}

int64_t gf_log_take_cost_ns(void)
{
    return atomic_exchange(&cost_ns, 0);
}

static void wait_for_writer(void)
{
    shared.stage = STAGE_CLOSING;
    if (!shared.has_thread)
        start_thread();
    pthread_cond_signal(&shared.wake_writer);
    struct timespec deadline = time_after(CLOCK_MONOTONIC, LONGEST_CLOSE_NS);
    int error = 0;
    while (shared.stage != STAGE_OVER && !error)
        error = pthread_cond_timedwait(&shared.is_over, &shared.mutex, &deadline);
    if (shared.stage != STAGE_OVER)
        gf_error("the log is cut short: writing it takes too long");
}

void gf_log_close(void)
{
    enum stage unused = STAGE_NO_CONTEXT_YET;
    if (atomic_compare_exchange_strong(&shared.stage, &unused, STAGE_OVER))
        return;
    /* A child of vfork or a raw clone has run no fork handlers, and has no writer. */
    if (shared.pid != getpid())
        return;

    /* A signal handler may call exit while its own thread holds the lock. */
    struct gf_host_state host = gf_host_state_save();
    struct timespec deadline = time_after(CLOCK_REALTIME, PATIENCE_NS);
    if (pthread_mutex_timedlock(&shared.mutex, &deadline) == 0) {
        if (shared.stage == STAGE_RECORDING)
            wait_for_writer();
        unlock();
    }
    gf_host_state_restore(host);
}
