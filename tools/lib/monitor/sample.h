/* SPDX-License-Identifier: MIT */
/* One GPU's counter values over one period. An unknown value is NaN. */
#ifndef MONITOR_SAMPLE_H
#define MONITOR_SAMPLE_H

#include <stddef.h>

#include "base/event.h"
#include "base/grouping.h"
#include "device/cgroup.h"

#define GTS_MAX		   4
#define SAMPLE_ENGINES_MAX 48
#define REGIONS_MAX	   8
#define SAMPLE_SCREENS_MAX 8
#define SAMPLE_NOTES_MAX   8

/* Counters and the clock are not read at the same instant, so a little over 100% is noise. */
#define IMPLAUSIBLE_PERCENT 105

struct reading {
	bool exists; /* there is such a counter, even if it has no value this time */
	double value;
	bool is_gauge; /* it is of an instant, and no mean over the period */
};

struct gt_sample {
	struct reading requested_mhz;
	struct reading actual_mhz;
	struct reading rc6_percent;
	bool has_throttle;
	char throttle[128]; /* active throttle reasons, space-separated */
};

struct engine_sample {
	unsigned int class;
	int instance; /* negative for the mean of a class */
	struct reading busy_percent;
	struct reading semaphore_percent;
	struct reading wait_percent;
	bool implausible; /* the counter ran ahead of the clock */
};

enum memory_kind {
	MEMORY_TOTAL,
	MEMORY_SHARED,
	MEMORY_RESIDENT,
	MEMORY_PURGEABLE,
	MEMORY_ACTIVE,
	MEMORY_KINDS
};

#define MEMORY_KIND_NAMES "total", "shared", "resident", "purgeable", "active"

struct memory {
	unsigned int count;
	struct region {
		char name[24];
		double bytes[MEMORY_KINDS];
	} regions[REGIONS_MAX];
};

/* The bounds of a histogram of latency, for Prometheus. One more bucket has what is above them all. */
#define LATENCY_BOUNDS_MS 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000
#define LATENCY_BUCKETS	  12

/* What the module's events add up to. */
struct request_counts {
	uint64_t requests;
	uint64_t resets;
	struct latency_counts {
		uint64_t buckets[LATENCY_BUCKETS];
		uint64_t sum_ns;
	} latencies[2]; /* measured, and inferred */
};

/* One DRM client, or the sum of a process's clients, or of several processes. */
struct client_sample {
	uint64_t id;
	uint32_t pid; /* 0 for several */
	uint32_t tid; /* of a row that is for a thread other than the first, or 0 */
	unsigned int members; /* of a row that is for a name or a cgroup, or 0 */
	bool has_ended;
	char name[COMM_SIZE];
	char cgroup[CGROUP_PATH_SIZE]; /* "" if unknown */
	char cgroup_name[CGROUP_NAME_SIZE];
	double busy_percent[ENGINE_CLASSES]; /* averaged over the class's engines */
	struct memory memory;
	double requests_per_s;
	double latency_p99_ns;
	bool latency_inferred;
	double frames_per_s;
	struct request_counts counts;
	const struct histogram *latency; /* or NULL; only while the sample is being made */
};

struct client_list {
	struct client_sample *items;
	size_t count;
};

struct screen_sample {
	char name[16];
	double refresh_hz;
	double flips_per_s;
	double missed_per_s;
};

struct gpu_sample {
	unsigned int card;
	const char *address;
	const char *driver;
	bool simulated;
	uint64_t time_ns; /* CLOCK_MONOTONIC, at the period's end */
	uint64_t period_ns;

	struct gt_sample gts[GTS_MAX];
	unsigned int gt_count;
	struct engine_sample engines[SAMPLE_ENGINES_MAX];
	unsigned int engine_count;
	bool engines_from_clients; /* the PMU is unavailable, so @engines come from fdinfo */
	bool has_class[ENGINE_CLASSES];
	unsigned int capacity[ENGINE_CLASSES]; /* engines in each class; 0 means 1 */
	bool is_asleep; /* suspended, at the period's end */
	bool slept_throughout;

	struct reading interrupts_per_s;
	struct reading gpu_watts;
	struct reading package_watts;
	struct reading read_mib_per_s;
	struct reading write_mib_per_s;
	struct reading temperature_c;

	struct client_list clients;
	struct client_list unhandled; /* what each process holds only by descriptors of dma-bufs */
	struct client_list processes;
	enum grouping by; /* what the rows of @processes are for */
	const struct totals *totals; /* since the monitor began, or NULL */
	uint64_t resets;
	uint64_t lost_events;
	bool has_requests;
	bool has_frames; /* they can be seen */
	struct screen_sample
		screens[SAMPLE_SCREENS_MAX]; /* those that have flipped since we began */
	unsigned int screen_count;

	/* Messages for the user about what is missing, and why. */
	const char *notes[SAMPLE_NOTES_MAX];
	unsigned int note_count;
};

void sample_note(struct gpu_sample *sample, const char *note);

/* Writes a name such as "vcs1", or "vcs" for a class. Returns @out. */
const char *engine_sample_name(char out[ENGINE_NAME_SIZE], const struct engine_sample *engine);

/* Stores the mean of each class that has engines, and returns how many there are. */
unsigned int sample_classes(const struct gpu_sample *sample,
			    struct engine_sample classes[ENGINE_CLASSES]);

/* Appends a client whose values are all unknown. */
struct client_sample *client_list_add(struct client_list *list, uint32_t pid);

/* Finds or adds the region @name. Returns NULL if it does not fit. */
struct region *memory_region(struct memory *memory, const char *name, size_t length);
double memory_sum(const struct memory *memory, enum memory_kind kind);

void request_counts_add(struct request_counts *sum, const struct request_counts *part);

/* Adds @a and @b, ignoring a NaN unless both are NaN. */
double add_known(double a, double b);

#endif
