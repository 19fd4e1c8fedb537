/* Memory-bound draws of every kind. Each has a twin that does the same work in cache. */
#pragma once

#include "tests/bench/workload.h"

/*
 * A scene of the draws in a list such as "mesh,table", or NULL if it names an unknown one. They are
 * played as their twins while `playback.small_textures` is set, and need GL 4.3 or GLES 3.2.
 */
const struct step *twins_scene(const char *labels);
