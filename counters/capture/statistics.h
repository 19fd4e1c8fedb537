/* Reads the statistics that Mesa's compilers report as debug messages. */
#pragma once

#include "counters/gl/stages.h"
#include "output/record.h"

#define GF_MAX_STATISTICS 48
#define GF_STATISTIC_NAME_SIZE 32

/* One compiled binary. `stats` points into `names`, so it cannot be copied. */
struct gf_statistics {
    enum gf_stage stage;
    char variant[GF_STATISTIC_NAME_SIZE]; /* empty for a stage's only or main binary */
    struct gf_shader_stat stats[GF_MAX_STATISTICS];
    char names[GF_MAX_STATISTICS][GF_STATISTIC_NAME_SIZE];
    size_t count;
};

/* False if the message holds no statistics, or names no stage of a GL program. */
bool gf_statistics_parse(const char *message, struct gf_statistics *statistics);
