/* SPDX-License-Identifier: MIT */
/* The report's sections on screens, on each program's frames, and on hitches. */
#ifndef ANALYSIS_FRAMES_PRESENTS_H
#define ANALYSIS_FRAMES_PRESENTS_H

#include "analysis/figure.h"
#include "analysis/frames/pacing.h"
#include "analysis/scope.h"

/* For each program, and for all together. The others are only counted. */
#define WORST_HITCHES 100

/* One program on one screen. */
struct presenter {
	uint64_t key;
	const struct process *process;
	const struct screen *screen;
	const struct process *compositor; /* that showed its latest frame */
	uint64_t count;
	uint64_t dropped;
	uint64_t missed;
	uint64_t bounds[BOUNDS];
	struct histogram frame_time;
	struct histogram on_screen;
	struct histogram to_display;
	uint64_t hitch_count;
	struct paced_frame *hitches; /* the worst first */
	UT_hash_handle hh;
};

struct presents {
	struct screen_row {
		const struct screen *screen;
		uint64_t flips;
		uint64_t missed;
	} screens[SCREENS_MAX];
	struct presenter *presenters;
	bool has_more_hitches; /* than are described */
};

extern const struct column display_columns[], present_columns[], hitch_columns[];

static inline bool presents_are_known(const struct scope *scope)
{
	return scope_has(scope, EVENT_BIT(COMMIT) | EVENT_BIT(FLIP));
}

void presents_add_flip(struct presents *presents, const struct screen *screen);
void presents_add(struct presents *presents, const struct paced_frame *paced);
/* The hitch that a request of @process from serial @first to @last ended, or NULL. */
const struct paced_frame *presents_find_hitch(const struct presents *presents,
					      const struct process *process, uint64_t first,
					      uint64_t last);
void presents_describe(struct presents *presents, const struct scope *scope, struct figure *report);
void presents_free(struct presents *presents);

#endif
