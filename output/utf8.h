#pragma once

/*
 * Returns `text` if it is UTF-8. Otherwise returns a copy with U+FFFD for each stray byte, and puts
 * it in `*copy` for the caller to free; or NULL when out of memory. json-c passes any bytes
 * through, and the C library's decoders depend on the host's locale or accept what JSON does not.
 */
const char *gf_utf8_repair(const char *text, char **copy);
