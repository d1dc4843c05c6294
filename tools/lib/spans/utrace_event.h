/* SPDX-License-Identifier: MIT */
/* Parser state shared by utrace.c and the text, JSON and CSV parsers. */
#ifndef SPANS_UTRACE_EVENT_H
#define SPANS_UTRACE_EVENT_H

#include "spans/gpu_clock.h"
#include "spans/span_pairing.h"

enum dialect {
	DIALECT_UNKNOWN,
	DIALECT_TEXT,
	DIALECT_JSON,
	DIALECT_CSV
};

enum csv_column {
	CSV_FRAME,
	CSV_BATCH,
	CSV_TIME,
	CSV_EVENT,
	CSV_COLUMNS
};

struct utrace {
	enum dialect dialect;
	bool is_settled; /* @dialect is final; it is a guess until a span has ended */
	struct utrace_clock clock;
	struct steady_clock steady;
	struct span_pairing pairing;

	/* The event being read. */
	char name[2 * SPAN_NAME_SIZE];
	uint64_t time_ns;
	struct params params;

	struct {
		unsigned int keys; /* HAS_* bits for the keys seen in this event */
		bool in_params;
		bool is_sorted;
		bool has_frame;
		uint64_t frame;
	} json;
	struct {
		char separator;
		unsigned int places[CSV_COLUMNS];
		unsigned int width; /* columns in the header */
		uint32_t extras; /* a bit for each column that Mesa did not write */
		unsigned int payload_place;
		uint64_t batch;
		bool has_warned;
	} csv;
};

void utrace_set_name(struct utrace *utrace, const char *name, size_t length);
/* Takes "key=value, ..." or any other text as the event's parameters. */
void utrace_set_payload(struct utrace *utrace, const char *payload);
void utrace_see_header(struct utrace *utrace, enum dialect dialect);
void utrace_add_event(struct utrace *utrace, enum dialect dialect);
void utrace_start_frame(struct utrace *utrace, uint64_t number);

/* Returns the length of the identifier at @text. */
size_t utrace_word(const char *text);
/* Parses a decimal integer. Returns its end, or NULL if there is none or it is too long. */
const char *utrace_number(const char *text, uint64_t *number);

void utrace_text_line(struct utrace *utrace, const char *line);
void utrace_csv_line(struct utrace *utrace, const char *line);
void utrace_json_line(struct utrace *utrace, const char *line);
void utrace_json_finish(struct utrace *utrace);

#endif
