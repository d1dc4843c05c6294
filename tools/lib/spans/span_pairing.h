/* SPDX-License-Identifier: MIT */
/* Pairs each batch's begins and ends into nested spans. Set @sink, and zero the other members. */
#ifndef SPANS_SPAN_PAIRING_H
#define SPANS_SPAN_PAIRING_H

#include "base/source.h"
#include "spans/span.h"

/* A batch that exceeds either limit goes to the sink in several parts. */
#define BATCH_MARKS_MAX (1u << 20)
#define BATCH_TEXT_MAX	(64u << 20)
/* The most spans that may stay open across batches. Beyond it, the oldest counts as unpaired. */
#define CARRIED_MAX 256

enum mark_kind {
	MARK_BEGIN,
	MARK_END,
	MARK_INSTANT
};

struct params {
	size_t size; /* without the last NUL */
	char text[SPAN_PARAMS_SIZE];
};

struct span_pairing {
	const struct source_sink *sink;
	uint64_t frame; /* the caller updates @frame and @starts_frame */
	bool starts_frame;
	uint64_t unpaired;

	uint64_t batches;
	struct mark *marks;
	size_t count;
	size_t capacity;
	char *text;
	size_t text_size;
	size_t text_capacity;
	struct carried {
		uint64_t key;
		uint64_t time_ns;
	} carried[CARRIED_MAX];
	size_t carried_count;
};

/* Drops the parameter if it does not fit, or if @key is already present. */
void params_add(struct params *params, const char *key, size_t key_length, const char *value,
		size_t value_length);

void span_pairing_add(struct span_pairing *marks, enum mark_kind kind, const char *name,
		      uint64_t time_ns, const struct params *params);
void span_pairing_end_batch(struct span_pairing *marks);
/* Discards the marks not yet passed to the sink, and resets the count of unpaired marks. */
void span_pairing_forget(struct span_pairing *marks);
void span_pairing_free(struct span_pairing *marks);

#endif
