/* SPDX-License-Identifier: MIT */
/* A recording's events or OA reports, as the file that they would be on their own. */
#ifndef RECORDING_PART_READER_H
#define RECORDING_PART_READER_H

#include "recording/chunk_reader.h"

struct part_input {
	struct input input;
	struct chunks chunks;
	enum part part;

	/* If set, it gets the chunks of the other parts on the way. */
	void (*other)(struct part_input *part, struct chunk *chunk);

	bool marks_cut; /* end with a record of loss, if the recording is cut short */

	bool has_begun;
	bool had_gap;
	size_t next;
	size_t size;
	char bytes[CHUNK_CONTENT_MAX + 64];
};

/* @part starts zeroed, and @recording must outlive it. */
void part_open(struct part_input *part, struct input *recording, enum part kind);
void part_close(struct part_input *part);

/* Reads up to the part's first bytes, and fails if it has none. */
int part_check(struct part_input *part);

#endif
