/* SPDX-License-Identifier: MIT */
/* Defines our kprobe events in tracefs, reads their records, and removes them. */
#ifndef CAPTURE_TRACEFS_KPROBES_H
#define CAPTURE_TRACEFS_KPROBES_H

#include <tracefs.h>

#include "capture/tracefs/probes.h"

/* An instance and its group of kprobe events end in the same id, as eight hex digits. */
#define INSTANCE_PREFIX "i915-trace-"

struct kprobes {
	uint32_t id;
	char group[32];
	uint64_t events; /* that they give */
	int signalled_bit;
	long reservation_offset;
	struct attached {
		bool is_used;
		bool is_defined; /* a tracepoint is not */
		char name[32];
		const struct tep_event *type;
		struct tep_format_field *fields[FETCHES_MAX];
		uint64_t misses;
	} attached[PROBES_MAX];
};

/* Defines what this kernel allows for @events. Call kprobes_remove() afterwards. */
void kprobes_define(struct kprobes *kprobes, uint32_t id, const struct driver *driver,
		    uint64_t events);
/* @tep must have their group's events, the scheduler's and DRM's. */
void kprobes_enable(struct kprobes *kprobes, struct tracefs_instance *instance,
		    struct tep_handle *tep);
/* Their instance must have been removed. */
void kprobes_remove(struct kprobes *kprobes);
/* Removes those whose instance is gone. */
void kprobes_remove_stale(void);

/* Returns false if @record is not from one of them. */
bool kprobes_read(const struct kprobes *kprobes, struct tep_event *type, struct tep_record *record,
		  struct hit *hit);
/* Adds to @misses, by event id, the hits that the kernel has skipped since the last call. */
void kprobes_count_misses(struct kprobes *kprobes, uint64_t misses[EVENT_ID_LIMIT]);

#endif
