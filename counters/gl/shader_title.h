/* What a shader's source calls itself. */
#pragma once

#include <stdbool.h>

#define GF_TITLE_SIZE 96

/* From a #line's file, a SHADER_NAME or a comment that is no licence, ahead of any code. */
bool gf_shader_title(const char *source, char title[GF_TITLE_SIZE]);
