/*
 * Every number that decides what is measured. GPUFRAME_BUDGET is the only other one.
 * tests/measuring/test_sampler.c shows what they make of each kind of workload.
 */
#pragma once

#include "util/util.h"

/* The budget: a bucket of time that starts full, and refills at GPUFRAME_BUDGET. */
#define BUCKET_NS GF_NS_PER_S
/* Work leaves this much in the bucket for each kind of work that is more urgent. */
#define RESERVE_NS (BUCKET_NS / 8)
/* A short draw's first trial ranks with others' later ones, but may take this much more. */
#define ADVANCE_NS (RESERVE_NS / 2)
/* A scene's figures are firmed up as fast as the bucket allows for this long. */
#define FRESH_NS (6 * GF_NS_PER_S)
/* After that, all but news gets this part of the refill, and the bucket fills for the next. */
#define ROUTINE_SHARE (1.0 / 8)
/* However cheap its draw frames are, this much flows in between two: a second's worth at 3%. */
#define LEAST_ROUTINE_REFILL_NS (30.0 * GF_NS_PER_MS)
/* While frames stay the same, that gap grows to this part of their age, and up to this factor. */
#define SAMENESS_SHARE 0.25
#define MOST_ROUTINE_GAPS 3
/* A signature or a number of draws that has held for this long is worth a look when it changes. */
#define STEADY_DRAWS_NS (2 * GF_NS_PER_S)
/* What every frame costs can take all of the refill but this part. */
#define SAFE_SHARE (1.0 / 3)
/* Measuring also cools the host's caches, which no clock around it sees. */
#define COST_MARGIN 1.25
/* However cheap a detail frame is, the next may lose this much. It adds up in a fresh scene. */
#define COOLING_NS (1 * GF_NS_PER_MS)

/* A draw frame is planned to grow by this part of a usual frame, and at least by these. */
#define GROWTH 0.25
#define LEAST_GROWTH_NS (2.0 * GF_NS_PER_MS)
#define LEAST_ROUTINE_GROWTH_NS (1.0 * GF_NS_PER_MS)

/* One with trials may double, and grow by this much more. It is planned to use a part of that. */
#define TRIAL_GROWTH_NS (8.0 * GF_NS_PER_MS)
#define TRIAL_MARGIN 0.6
/* No single trial gets more than this part of that, since it cannot be stopped if it overruns. */
#define ONE_TRIAL_SHARE 0.8
/* A frame with this part to spare keeps a pace, and is planned to use only the next part of that.
 */
#define PACED_SHARE 0.25
#define SLACK_MARGIN 0.35
/* That is less the most that a detail frame has lately grown by, which fades by this in each. */
#define PEAK_DECAY 0.97
#define LEAST_PACED_TRIAL_NS (2.0 * GF_NS_PER_MS)
/* Each trial that makes it late anyway puts off all but urgent ones for this many more frames. */
#define PENALTY_FRAMES 1000
/* A pace is kept, with no slack, until this long after time to spare was last seen. */
#define PACE_MEMORY_NS (3 * GF_NS_PER_S)
/* One trial takes this many times its draw's time and the least, up to the longest. */
#define TRIAL_DRAWINGS 3
#define LEAST_TRIAL_NS (4.0 * GF_NS_PER_MS)
#define LONGEST_TRIAL_NS (40.0 * GF_NS_PER_MS)

/* A first trial may compile for this part of what its program took, which has more stages. */
#define VARIANT_SHARE 0.5
/* It is not made if that would take this many usual frames, and this long. */
#define LONGEST_COMPILE_FRAMES 8
#define LONGEST_COMPILE_NS (300.0 * GF_NS_PER_MS)

/* A draw with this part of the frame is measured alone in every draw frame, and is tried often. */
#define HEAVY_SHARE 0.015
/* With this part, its second trial is as urgent as a first. With twice that, or as the heaviest,
 * both may use the reserve. */
#define MAJOR_SHARE 0.15
/* The lightest draws, up to this part of the frame together, are never tried. */
#define UNTRIED_SHARE 0.02
/* Under isolation, a draw quicker than this is short, unless it is much of its frame. */
#define SHORT_DRAW_NS (250.0 * GF_NS_PER_US)
/* To be tried, it needs this much beside the floor, half a floor, and this part of the frame. */
#define LEAST_TRIED_NS (40.0 * GF_NS_PER_US)
#define LEAST_TRIED_SHARE 0.001
/* After this many trials of them in a scene, short draws wait for routine frames. */
#define MOST_SHORT_NEWS 128

/* While a draw's trial is too dear, those of draws with this part of its stake may go first. */
#define PEER_SHARE 0.25

/* While a minor draw waits to be tried afresh, its old figure is taken to be only this far off. */
#define STALE_DOUBT 0.1F
/* No cache makes a draw this many times as quick. */
#define MOST_WARMTH 16
/* No trial follows a frame that took this many times the usual, and the least growth more. */
#define HITCH_FACTOR 1.4
/* The first many trials give a figure to go by. After the second, a draw is settled in any case. */
#define ROUGH_TRIALS 8
#define MOST_TRIALS 64
/* A stall ratio that may be this far off is as good as none. */
#define GREAT_DOUBT 0.25
/* With more than this, a major draw needs twice the trials for a figure to go by. */
#define FAIR_DOUBT 0.025

/*
 * Frames are watched this many in a row, so that an upload meets the last one to its object even in
 * a ring of them. The gaps double from that length to the longest, and then keep to this part of
 * the refill.
 */
#define WATCHED_FRAMES 12
#define LONGEST_WATCH_GAP 384
#define WATCH_SHARE 0.1

/* This many of anything give a first figure, and this many a settled one. */
#define FEW 4
#define ENOUGH 16

/* Prices. The first two stand until better is known. The last keeps the log small. */
#define FIRST_SPAN_NS (100.0 * GF_NS_PER_US)
#define VARIANT_COMPILE_NS (20 * GF_NS_PER_MS)
#define LINE_NS (20 * GF_NS_PER_US)

/* In a frame of this many calls, most of them quicker than this, the usual call is the floor. */
#define CROWD_CALLS 64
#define CROWD_CALL_NS (500 * GF_NS_PER_US)
/* Under GPUFRAME_DETAIL=all, one in this many tiny calls has its turn alone in a frame. */
#define TINY_TURNS 8
