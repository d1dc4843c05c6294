/* SPDX-License-Identifier: MIT */
/* One number from perf or sysfs. Zeroed, it does not exist. */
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

	/* Where the period began. */
	double base;
	uint64_t base_ns;
	/* Of a gauge: each reading times the time since the one before, and the sum of those times. */
	double weighted;
	double weight_ns;
};

/*
 * The reading is the event's rate a second, times its own scale and @scale.
 * Returns 0, or the errno of perf_event_open(). An event that is not there is no error.
 */
int counter_open_perf(struct counter *counter, const char *pmu, const char *event, double scale);

/* These read nothing, and do nothing if the counter exists already. */
void counter_open_total(struct counter *counter, struct path path, double scale);
void counter_open_gauge(struct counter *counter, struct path path, double scale);

/* Over the time since the last read or, if @cumulative, since the first. */
struct reading counter_read(struct counter *counter, bool cumulative);
/* In place of a read. The next period of a total in a file is then unknown, unless @cumulative. */
void counter_skip(struct counter *counter, bool cumulative);
void counter_close(struct counter *counter);

#endif
