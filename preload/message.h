/* Lines on the host's stderr. They keep errno, raise no signal and use no stdio stream. */
#pragma once

#include "util/util.h"

void gf_error(const char *format, ...) GF_PRINTF(1);

/* Reading the settings calls this with GPUFRAME_QUIET. */
void gf_notices_silence(bool quiet);
void gf_notice(const char *format, ...) GF_PRINTF(1);
