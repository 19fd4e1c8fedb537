/* Turns the return addresses of a call site into functions and source lines, with libdw. */
#pragma once

#include "output/record.h"
#include "tools/util/json.h"

struct gf_sites *gf_sites_create(void);
void gf_sites_destroy(struct gf_sites *sites);

/* Before it is used for another profile. What it has read of the modules is kept. */
void gf_sites_forget_log(struct gf_sites *sites);

/*
 * Takes a site line, or NULL. Returns an array to put, innermost call first, with an
 * entry for each inlined call too. Each has `module` and `offset`; and `function`, `file` and
 * `line` as far as the module here has symbols and is the build that was recorded. Without symbols,
 * a virtual function has its `class`.
 */
struct json_object *gf_sites_resolve(struct gf_sites *sites, const struct gf_site_record *site);
