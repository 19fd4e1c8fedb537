#include "hooks/labels.h"

static void rehash(struct gf_host *host)
{
    host->label_hash = *host->label ? gf_hash_text(GF_HASH_SEED, host->label) : 0;
}

/* Not by snprintf, which takes microseconds when its code is cold, as it is once in each frame. */
static void append(char *label, size_t used, const char *text, size_t length)
{
    if (used > 0 && used < GF_LABEL_SIZE - 1)
        label[used++] = '/';
    size_t count = strnlen(text, GF_MIN(length, GF_LABEL_SIZE - 1 - used));
    memcpy(label + used, text, count);
    label[used + count] = '\0';
}

void gf_labels_push(struct gf_context *context, const char *text, GLsizei length)
{
    char *label = context->host.label;
    size_t used = strlen(label);
    if (context->label_depth++ >= GF_MAX_LABEL_DEPTH)
        return;
    context->label_lengths[context->label_depth - 1] = used;
    if (text && length != 0)
        append(label, used, text, length < 0 ? GF_LABEL_SIZE : (size_t)length);
    rehash(&context->host);
    gf_thread.signature += context->host.label_hash;
}

void gf_labels_pop(struct gf_context *context)
{
    if (context->label_depth == 0 || --context->label_depth >= GF_MAX_LABEL_DEPTH)
        return;
    context->host.label[context->label_lengths[context->label_depth]] = '\0';
    rehash(&context->host);
}
