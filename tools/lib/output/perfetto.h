/* SPDX-License-Identifier: MIT */
/* A Perfetto trace, a packet at a time and in any order of time. Any text may be any bytes. */
#ifndef OUTPUT_PERFETTO_H
#define OUTPUT_PERFETTO_H

#include <stdbool.h>

#include "output/writer.h"

#define PERFETTO_NAME_SIZE     200
#define PERFETTO_ARGUMENTS_MAX 24

/* Set @writer, and zero the other members. Tracks are numbered from 1, and 0 is none. */
struct perfetto {
	struct writer *writer;
	uint64_t last_track;
	bool has_begun;
};

/* Slices on a track must nest, so those that may overlap are spread over tracks of one name. */
struct lanes {
	uint64_t parent;
	char name[PERFETTO_NAME_SIZE];
	struct lane {
		uint64_t track;
		uint64_t free_from_ns;
	} * lanes;
	size_t count;
	size_t capacity;
	size_t last_used;
};

struct perfetto_argument {
	const char *name;
	const char *text; /* or NULL for a number */
	uint64_t number;
};

/* What a slice or an instant says. Those with the same @flow, unless it is 0, are joined by arrows. */
struct perfetto_label {
	const char *category;
	const char *name;
	uint64_t flow;
	uint64_t second_flow;
	size_t count;
	struct perfetto_argument arguments[PERFETTO_ARGUMENTS_MAX];
};

void label_text(struct perfetto_label *label, const char *name, const char *text);
/* NO_TIME is left out. */
void label_number(struct perfetto_label *label, const char *name, uint64_t number);
void label_params(struct perfetto_label *label, const char *params);

uint64_t perfetto_track(struct perfetto *perfetto, uint64_t parent, const char *name);
uint64_t perfetto_counter_track(struct perfetto *perfetto, uint64_t parent, const char *name);
uint64_t perfetto_process(struct perfetto *perfetto, uint32_t pid, const char *name);
uint64_t perfetto_thread(struct perfetto *perfetto, uint32_t pid, uint32_t tid);

/* Returns a track that has nothing else between these times. */
uint64_t perfetto_lane(struct perfetto *perfetto, struct lanes *lanes, uint64_t begin_ns,
		       uint64_t end_ns);

void perfetto_begin(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		    const struct perfetto_label *label);
/* @label, which may be NULL, adds arguments. */
void perfetto_end(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		  const struct perfetto_label *label);
void perfetto_instant(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		      const struct perfetto_label *label);
void perfetto_value(struct perfetto *perfetto, uint64_t track, uint64_t time_ns, double value);

#endif
