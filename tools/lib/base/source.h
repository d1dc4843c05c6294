/* SPDX-License-Identifier: MIT */
/* Kernel events, and whatever else a capture holds. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/event.h"
#include "base/input.h"
#include "base/util.h"

struct span_batch;

/* One figure of a sample, as a recording keeps it. */
struct counter_point {
	uint64_t time_ns; /* at the period's end */
	uint64_t period_ns;
	uint32_t pid; /* 0 for the GPU's own */
	double value;
	const char *name;
	const char *comm; /* or NULL */
};

/* What is not an event goes here, from inside next(). It lasts only for the call. */
struct source_sink {
	/* A recording calls this once, ahead of any event or counter. */
	void (*begin)(void *context, uint64_t time_ns);
	void (*batch)(void *context, const struct span_batch *batch);
	void (*counter)(void *context, const struct counter_point *point);
	void (*detail)(void *context, const char *key, const char *value);
	void *context;
};

struct source {
	/* Returns 1 and fills @event, 0 at the end, or an error. */
	int (*next)(struct source *source, struct event *event);
	void (*close)(struct source *source);

	const char *kind; /* for people, and for the report's JSON */
	bool simulated; /* a recording knows this only once it has begun */
	bool is_imported; /* it is another tracer's, so its events need normalising */
	bool is_text; /* so that parsing is most of the work */
	uint64_t damaged_lines;
	uint64_t unpaired_marks; /* begins and ends of spans */

	bool is_cut_short;
	bool has_xe; /* it has events of xe's, which are not read */
	/* Of a recording. */
	uint64_t damaged_places;
	uint64_t end_ns; /* until when it was being recorded */

	const struct input *input; /* if source_open() made it */

	struct source_sink sink; /* for the caller to fill in, or not */
};

#endif
