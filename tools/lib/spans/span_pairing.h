/* SPDX-License-Identifier: MIT */
/* Pairs the begins and ends in each batch into nested spans. Zeroed but for its sink, it is empty. */
#ifndef SPANS_SPAN_PAIRING_H
#define SPANS_SPAN_PAIRING_H

#include "base/source.h"
#include "spans/span.h"

/* A batch that is larger than either is given out in parts. */
#define BATCH_MARKS_MAX (1u << 20)
#define BATCH_TEXT_MAX	(64u << 20)
/* Spans that are open from one batch to the next. Past it, the oldest is unpaired. */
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
	uint64_t frame; /* for the caller to keep up, as is the next */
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

/* What does not fit is dropped, as is a key that is there already. */
void params_add(struct params *params, const char *key, size_t key_length, const char *value,
		size_t value_length);

void span_pairing_add(struct span_pairing *marks, enum mark_kind kind, const char *name,
		      uint64_t time_ns, const struct params *params);
void span_pairing_end_batch(struct span_pairing *marks);
/* Drops what has not been given out, without counting it. */
void span_pairing_forget(struct span_pairing *marks);
void span_pairing_free(struct span_pairing *marks);

#endif
