/* SPDX-License-Identifier: MIT */
/* Events and spans, one to a line. */
#ifndef OUTPUT_EVENTS_H
#define OUTPUT_EVENTS_H

#include <yajl/yajl_gen.h>

#include "base/event.h"
#include "output/writer.h"
#include "spans/span.h"

/* In CSV, fields that are newer than the first release follow the spans' columns, so that none moves. */
#define CSV_LAST_FIELDS	 ((1ull << I915_TRACE_FIELD_COUNT) - I915_TRACE_F(VIA))
#define CSV_FIRST_FIELDS ((1ull << FIELD_COUNT) - 1 - CSV_LAST_FIELDS)

struct event_printer {
	void (*print)(struct event_printer *printer, const struct event *event);
	void (*print_span)(struct event_printer *printer, const struct span_batch *batch,
			   const struct span *span);
	struct writer *writer;
	yajl_gen json;
	bool with_spans; /* CSV needs their columns too; set it before the first event */
	bool started;
	bool has_event_columns;

	/* The leading digits of the last time, which seldom change. */
	uint64_t tenths;
	size_t tenths_length;
	char tenths_text[32];
};

/* @format is text, classic, json or csv. Nothing is written until the first event or the end. */
int event_printer_init(struct event_printer *printer, const char *format, struct writer *writer);
/* Returns false if the format has no spans. */
bool event_printer_batch(struct event_printer *printer, const struct span_batch *batch);
void event_printer_finish(struct event_printer *printer);
void event_printer_free(struct event_printer *printer);

/* Whether the format leaves out records of loss, so that they must be told another way. */
bool event_printer_hides_loss(const struct event_printer *printer);

/* span_lines.c: a span as a line, in each format. */
#define SPAN_COLUMNS	"name,duration_ns,self_ns,depth,frame,batch,params"
#define NO_SPAN_COLUMNS ",,,,,,,"

void span_print_text(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span);
void span_print_json(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span);
void span_print_csv(struct event_printer *printer, const struct span_batch *batch,
		    const struct span *span);

#endif
