/* SPDX-License-Identifier: MIT */
/* The interface to a capture of any format: kernel events, and its spans, counters and details. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/event.h"
#include "base/input.h"
#include "base/util.h"

struct span_batch;

/* One counter value from one sample, as stored in a recording. */
struct counter_point {
	uint64_t time_ns; /* at the period's end */
	uint64_t period_ns;
	uint32_t pid; /* 0 for a counter of the whole GPU */
	double value;
	const char *name;
	const char *comm; /* or NULL */
};

#define HOLDERS_MAX 64

/* A line of a recording's inventories of buffers. */
struct holding {
	enum {
		HOLDING_INVENTORY, /* one was taken; the lines that follow are what had changed */
		HOLDING_BUFFER,
		HOLDING_GONE, /* nothing holds the buffer any more */
	} kind;
	uint64_t time_ns; /* when that inventory began */
	uint64_t ended_ns;
	bool is_incomplete; /* that inventory missed some buffers, or all */
	uint64_t obj;
	uint64_t size;
	uint64_t created_ns; /* this and the next are 0 if unknown */
	uint64_t used_ns;
	size_t pid_count;
	uint32_t pids[HOLDERS_MAX];
};

/* next() passes all data but events to these callbacks. Arguments are valid only during the call. */
struct source_sink {
	/* A recording calls this once, ahead of any event or counter. */
	void (*begin)(void *context, uint64_t time_ns);
	void (*batch)(void *context, const struct span_batch *batch);
	void (*counter)(void *context, const struct counter_point *point);
	void (*detail)(void *context, const char *key, const char *value);
	void *context;
	void (*holding)(void *context, const struct holding *holding);
};

struct source {
	/* Returns 1 and fills @event, 0 at the end, or an error. */
	int (*next)(struct source *source, struct event *event);
	void (*close)(struct source *source);

	const char *kind; /* the format's name, shown in reports */
	bool simulated; /* for a recording, valid only after the first next() */
	bool is_imported; /* from another tracer, so its events need normalise() */
	bool has_xe; /* from another tracer, with xe's events */
	bool is_text; /* parsing text is slow enough to be worth a thread */
	uint64_t damaged_lines;
	uint64_t unpaired_marks; /* span begins without an end, and ends without a begin */

	bool is_cut_short;
	/* Set only for a recording. */
	uint64_t damaged_places;
	uint64_t end_ns; /* when recording stopped */

	const struct input *input; /* set by source_open() */

	struct source_sink sink; /* optional; set by the caller */
};

#endif
