/* gpuframe doctor --self-test: scenes with known answers, on the user's own GPU. */
#pragma once

#include <stdbool.h>

/* Prints the checks, and returns the exit status. */
int gf_self_test(bool gles, bool as_json);
