/* SPDX-License-Identifier: MIT */
/* One counter, read from perf or sysfs. A zeroed struct is a counter that does not exist. */
#ifndef MONITOR_COUNTER_H
#define MONITOR_COUNTER_H

#include "device/sysfs.h"
#include "monitor/sample.h"

struct counter {
	enum {
		COUNTER_NONE,
		COUNTER_PERF,
		COUNTER_TOTAL_FILE,
		COUNTER_GAUGE_FILE
	} kind;
	int fd;
	char *path;
	double scale;

	/* The value and time at the start of the period. */
	double base;
	uint64_t base_ns;
	/* For a gauge's time-weighted mean: the sums of value * interval, and of the intervals. */
	double weighted;
	double weight_ns;
};

/*
 * Readings are the event's rate per second, multiplied by its sysfs scale and by @scale. Returns 0,
 * or the errno of perf_event_open(). A missing event is not an error.
 */
int counter_open_perf(struct counter *counter, const char *pmu, const char *event, double scale);
/* @more_terms is as perf takes them, such as "gt=1,engine_class=2". */
int counter_open_perf_with(struct counter *counter, const char *pmu, const char *event,
			   const char *more_terms, double scale);

/* These do not read the file, and do nothing if the counter is already open. */
void counter_open_total(struct counter *counter, struct path path, double scale);
void counter_open_gauge(struct counter *counter, struct path path, double scale);

/* The reading covers the time since the last read or, if @cumulative, since the first. */
struct reading counter_read(struct counter *counter, bool cumulative);
/* Call instead of counter_read(). Unless @cumulative, a sysfs total's next reading is unknown. */
void counter_skip(struct counter *counter, bool cumulative);
void counter_close(struct counter *counter);

#endif
