// SPDX-License-Identifier: MIT
#include "monitor/counter.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Parses terms such as "event=0x02,umask=0x1". The PMU's format/ files give their bit positions. */
static uint64_t parse_config(const char *folder, char *terms)
{
	uint64_t config = 0;
	char *term;

	while ((term = strsep(&terms, ","))) {
		const char *name = strsep(&term, "="), *bits;
		char format[64];

		sysfs_read(path_of("%s/format/%s", folder, name), format, sizeof(format));
		bits = strchr(format, ':');
		config |= (term ? strtoull(term, NULL, 0) : 1)
			  << (bits ? strtoul(bits + 1, NULL, 10) % 64 : 0);
	}
	return config;
}

int counter_open_perf(struct counter *counter, const char *pmu, const char *event, double scale)
{
	return counter_open_perf_with(counter, pmu, event, "", scale);
}

int counter_open_perf_with(struct counter *counter, const char *pmu, const char *event,
			   const char *more_terms, double scale)
{
	struct path more = path_of("%s", more_terms);
	struct path folder = path_of("%s/sys/bus/event_source/devices/%s", sysfs_root(), pmu);
	struct perf_event_attr attr = { .size = sizeof(attr),
					.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED };
	double type, cpu, own_scale;
	char terms[128];
	int fd;

	if (counter->kind || !*pmu ||
	    !sysfs_read(path_of("%s/events/%s", folder.text, event), terms, sizeof(terms)))
		return 0;
	type = sysfs_number(path_of("%s/type", folder.text));
	cpu = sysfs_number(path_of("%s/cpumask", folder.text));
	own_scale = sysfs_number(path_of("%s/events/%s.scale", folder.text, event));
	if (isnan(type))
		return ENOENT;

	attr.type = (uint32_t)type;
	attr.config = parse_config(folder.text, terms) |
		      (*more.text ? parse_config(folder.text, more.text) : 0);
	fd = (int)syscall(SYS_perf_event_open, &attr, -1, isnan(cpu) ? 0 : (int)cpu, -1,
			  PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return errno;

	*counter = (struct counter){ COUNTER_PERF, fd,
				     .scale = isnan(own_scale) ? scale : scale * own_scale,
				     .base = NAN };
	return 0;
}

void counter_open_total(struct counter *counter, struct path path, double scale)
{
	if (!counter->kind)
		*counter = (struct counter){ COUNTER_TOTAL_FILE, .path = xasprintf("%s", path.text),
					     scale, NAN };
}

void counter_open_gauge(struct counter *counter, struct path path, double scale)
{
	if (!counter->kind)
		*counter = (struct counter){ COUNTER_GAUGE_FILE, .path = xasprintf("%s", path.text),
					     scale };
}

static double read_gauge(struct counter *counter, bool cumulative)
{
	double value = sysfs_number(path_of("%s", counter->path));
	uint64_t now_ns = monotonic_ns();
	double since_ns = counter->base_ns ? (double)(now_ns - counter->base_ns) : 1;

	counter->base_ns = now_ns;
	if (!cumulative || isnan(value))
		return value;
	counter->weighted += value * since_ns;
	counter->weight_ns += since_ns;
	return counter->weighted / counter->weight_ns;
}

static double read_rate(struct counter *counter, bool cumulative)
{
	struct {
		uint64_t value;
		uint64_t time_ns;
	} perf = { .time_ns = monotonic_ns() };
	double total, rate = NAN;

	if (counter->kind == COUNTER_TOTAL_FILE)
		total = sysfs_number(path_of("%s", counter->path));
	else
		total = read(counter->fd, &perf, sizeof(perf)) == sizeof(perf) ?
				(double)perf.value :
				NAN;

	/* perf's time stops when the device is removed, and a total that fell was reset. */
	if (perf.time_ns > counter->base_ns && total >= counter->base)
		rate = (total - counter->base) * NS_PER_S /
		       (double)(perf.time_ns - counter->base_ns);
	if (!cumulative || isnan(rate)) {
		counter->base = total;
		counter->base_ns = perf.time_ns;
	}
	return rate;
}

struct reading counter_read(struct counter *counter, bool cumulative)
{
	bool is_gauge = counter->kind == COUNTER_GAUGE_FILE;
	double value;

	if (!counter->kind)
		return (struct reading){ .value = NAN };
	value = is_gauge ? read_gauge(counter, cumulative) : read_rate(counter, cumulative);
	return (struct reading){ true, counter->scale * value, is_gauge };
}

void counter_skip(struct counter *counter, bool cumulative)
{
	if (counter->kind == COUNTER_GAUGE_FILE)
		counter->base_ns = monotonic_ns();
	else if (!cumulative)
		counter->base = NAN;
}

void counter_close(struct counter *counter)
{
	if (counter->kind == COUNTER_PERF)
		close(counter->fd);
	free(counter->path);
}
