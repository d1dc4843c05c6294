/* SPDX-License-Identifier: MIT */
/* The tracks of a timeline, and the items on them. The page and Perfetto both draw these. */
#ifndef OUTPUT_TRACKS_H
#define OUTPUT_TRACKS_H

#include "analysis/sections.h"
#include "output/writer.h"

#define TRACK_KEYS_MAX 12

struct track {
	const char *kind; /* the page's name for its items */
	const char *category; /* Perfetto's, which draws no bar or instant that has none */
	const char *title; /* of an engine's track, what follows the engine's name */
	enum {
		OF_GPU,
		OF_SCREEN,
		OF_ENGINE,
		OF_PROCESS,
		OF_THREAD
	} owner;
	enum {
		SHAPE_BAR,
		SHAPE_INSTANT,
		SHAPE_VALUE
	} shape;
	bool is_on_page;
	const char *keys[TRACK_KEYS_MAX +
			 1]; /* Perfetto leaves out those that start with an underscore */
};

/* It ends with an empty track. */
extern const struct track tracks[];

struct item {
	const struct track *track;
	const char *name;
	uint64_t begin_ns;
	uint64_t end_ns; /* NO_TIME if the capture ended first */
	uint64_t serial; /* of its request, or 0 */
	bool is_linked; /* by arrows, to the other items of that request */
	const struct process *process;
	const struct engine *engine;
	uint32_t tid;
	struct figure values[TRACK_KEYS_MAX]; /* one for each key of the track */
	uint64_t dependent_serial; /* of a second request that it is linked to, or 0 */
	bool is_exclusive; /* it overlaps no other item of its track and owner, but may come out of order */

	/* What it was made from, if that is one of these. */
	const struct screen *screen;
	const struct span_batch *batch;
	const struct span *span;
	const struct counter_row *counter;
	const struct event *event;
};

/* A picture is written as the report is made. Once that has finished or failed, call end(). */
struct picture {
	void (*draw)(struct picture *picture, const struct item *item);
	int (*end)(struct picture *picture, bool has_failed);
	const struct report *report;
	bool is_full; /* there is no use in going on, and end() will say why */
};

void picture_observe(struct picture *picture, struct report *report);

struct picture *report_begin_html(struct report *report, struct writer *writer);
struct picture *report_begin_perfetto(struct report *report, struct writer *writer);
/* No picture, but a CSV row for each frame, written in the same way. */
struct picture *report_begin_frames(struct report *report, struct writer *writer);

#endif
