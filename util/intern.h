#pragma once

/*
 * Returns a copy of `text` that lasts as long as the process, the same one for equal texts, or
 * NULL when out of memory. Only for texts from a small set. Thread-safe, and safe across a fork.
 */
const char *gf_intern(const char *text);
