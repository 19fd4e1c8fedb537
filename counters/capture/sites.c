#include "counters/capture/sites.h"

#include <pthread.h>
#include <stdlib.h>
#include <unwind.h>

#include "output/log.h"
#include "preload/module.h"
#include "util/map.h"

#define MAX_DEPTH 8
#define MAX_SITES 4096

struct stack {
    const char *addresses[MAX_DEPTH];
    size_t depth;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gf_map serials = GF_MAP_OF(uint32_t);

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    struct stack *stack = data;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers
    const char *address = (const char *)_Unwind_GetIP(frame);
    if (address && !gf_module_is_ours(address))
        stack->addresses[stack->depth++] = address;
    return stack->depth < MAX_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Absolute, so that the report finds the file from any directory. The caller frees it. */
static char *path_of(const struct gf_module *module)
{
    return realpath(*module->path ? module->path : "/proc/self/exe", NULL);
}

static void log_site(uint32_t serial, const struct stack *stack)
{
    struct gf_module modules[MAX_DEPTH];
    struct gf_stack_entry entries[MAX_DEPTH];
    size_t depth = 0;
    for (; depth < stack->depth && gf_module_find(stack->addresses[depth], &modules[depth]);
         depth++) {
        const struct gf_module *module = &modules[depth];
        entries[depth] = (struct gf_stack_entry){
            .module = path_of(module),
            .build_id = *module->build_id ? module->build_id : NULL,
            .offset = (uintptr_t)stack->addresses[depth] - module->load_bias,
        };
    }
    gf_log_site(&(struct gf_site_record){.site = serial, .stack = entries, .depth = depth});
    for (size_t i = 0; i < depth; i++)
        free((char *)entries[i].module);
}

static uint32_t serial_of(struct stack stack)
{
    uint64_t key = gf_hash_bytes(GF_HASH_SEED, stack.addresses, sizeof(stack.addresses));

    pthread_mutex_lock(&lock);
    bool has_room = stack.depth > 0 && serials.count < MAX_SITES;
    uint32_t *entry = has_room ? gf_map_insert(&serials, key) : gf_map_find(&serials, key);
    bool is_new = entry && *entry == 0;
    if (is_new)
        *entry = serials.count;
    uint32_t serial = entry ? *entry : 0;
    pthread_mutex_unlock(&lock);

    if (is_new)
        log_site(serial, &stack);
    return serial;
}

uint32_t gf_site_capture(void)
{
    struct stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    return serial_of(stack);
}

uint32_t gf_site_of_caller(const void *address)
{
    return serial_of((struct stack){{address}, !gf_module_is_ours(address)});
}

void gf_sites_forget(void)
{
    pthread_mutex_init(&lock, NULL);
    serials = (struct gf_map)GF_MAP_OF(uint32_t);
}
