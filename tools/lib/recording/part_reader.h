/* SPDX-License-Identifier: MIT */
/* Presents a recording's events or OA reports as an input, in their stand-alone file format. */
#ifndef RECORDING_PART_READER_H
#define RECORDING_PART_READER_H

#include "recording/chunk_reader.h"

struct part_input {
	struct input input;
	struct chunks chunks;
	enum part part;

	/* If set, called for each chunk of another part that is passed while reading. */
	void (*other)(struct part_input *part, struct chunk *chunk);

	bool marks_cut; /* append a loss record if the recording is truncated */

	bool has_begun;
	bool had_gap;
	size_t next;
	size_t size;
	char bytes[CHUNK_CONTENT_MAX + 64];
};

/* Zero @part first. @recording must outlive it. */
void part_open(struct part_input *part, struct input *recording, enum part kind);
void part_close(struct part_input *part);

/* Reads up to the part's first bytes, and fails if it has none. */
int part_check(struct part_input *part);

#endif
