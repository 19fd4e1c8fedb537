#include "hooks/debug/messages.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void gf_debug_messages_finish(struct gf_debug_messages *messages)
{
    for (GLint i = 0; i < messages->count; i++)
        free(messages->items[i].text);
    free(messages->items);
    *messages = (struct gf_debug_messages){0};
}

void gf_debug_messages_add(struct gf_debug_messages *messages, struct gf_debug_message message)
{
    if (messages->count >= messages->capacity)
        return;
    if (!messages->items)
        messages->items = calloc(messages->capacity, sizeof(*messages->items));
    char *text = messages->items ? calloc(1, message.size) : NULL;
    if (text) {
        message.text = memcpy(text, message.text, message.size - 1);
        messages->items[messages->count++] = message;
    }
}

/* False if it does not fit. */
static bool deliver(const struct gf_debug_message *message, struct gf_debug_request *request)
{
    if (request->texts) {
        if (request->room_bytes < message->size)
            return false;
        request->texts = mempcpy(request->texts, message->text, message->size);
        request->room_bytes -= message->size;
    }
    if (request->sources)
        *request->sources++ = message->source;
    if (request->types)
        *request->types++ = message->type;
    if (request->ids)
        *request->ids++ = message->id;
    if (request->severities)
        *request->severities++ = message->severity;
    if (request->lengths)
        *request->lengths++ = message->size;
    return true;
}

GLuint gf_debug_messages_take(struct gf_debug_messages *messages, struct gf_debug_request request)
{
    struct gf_debug_message *items = messages->items;
    GLuint taken = 0;
    for (; taken < request.count && messages->count > 0 && deliver(&items[taken], &request);
         messages->count--)
        free(items[taken++].text);
    if (taken > 0)
        memmove(items, items + taken, messages->count * sizeof(*items));
    return taken;
}
