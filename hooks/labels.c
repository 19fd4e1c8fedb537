#include "hooks/labels.h"

#include <stdio.h>

static void rehash(struct gf_host *host)
{
    host->label_hash = *host->label ? gf_hash_text(GF_HASH_SEED, host->label) : 0;
}

void gf_labels_push(struct gf_context *context, const char *text, GLsizei length)
{
    char *label = context->host.label;
    size_t used = strlen(label);
    if (context->label_depth++ >= GF_MAX_LABEL_DEPTH)
        return;
    context->label_lengths[context->label_depth - 1] = used;
    if (text && length != 0)
        snprintf(label + used, GF_LABEL_SIZE - used, "%s%.*s", used ? "/" : "",
                 length < 0 ? GF_LABEL_SIZE : length, text);
    rehash(&context->host);
}

void gf_labels_pop(struct gf_context *context)
{
    if (context->label_depth == 0 || --context->label_depth >= GF_MAX_LABEL_DEPTH)
        return;
    context->host.label[context->label_lengths[context->label_depth]] = '\0';
    rehash(&context->host);
}
