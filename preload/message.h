/* Lines on the host's stderr. They keep errno, raise no signal and use no stdio stream. */
#pragma once

#include "preload/util.h"

void gf_error(const char *format, ...) GF_PRINTF(1);

/* Silent under GPUFRAME_QUIET. */
void gf_notice(const char *format, ...) GF_PRINTF(1);
