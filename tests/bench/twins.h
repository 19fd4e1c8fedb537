/* The draws of tools/verbs/self_test/twins.c, as scenes of the workload. */
#pragma once

#include "tests/bench/workload.h"

/*
 * A scene of the draws in a list such as "mesh,table", or NULL if it names an unknown one. They are
 * played as their twins while `playback.small_textures` is set.
 */
const struct step *twins_scene(const char *labels);
