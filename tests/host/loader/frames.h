/* Three frames of two draws, with every function taken from `find`, whatever route that is. */
#pragma once

typedef void *find_function(const char *name);

void draw_egl_frames(find_function *find);
void draw_glx_frames(find_function *find);
