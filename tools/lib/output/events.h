/* SPDX-License-Identifier: MIT */
/* Events, one to a line. */
#ifndef OUTPUT_EVENTS_H
#define OUTPUT_EVENTS_H

#include <yajl/yajl_gen.h>

#include "base/event.h"
#include "output/writer.h"

struct event_printer {
	void (*print)(struct event_printer *printer, const struct event *event);
	struct writer *writer;
	yajl_gen json;
	bool started;

	/* The leading digits of the last time, which seldom change. */
	uint64_t tenths;
	size_t tenths_length;
	char tenths_text[32];
};

/* @format is text, classic, json or csv. Nothing is written until the first event or the end. */
int event_printer_init(struct event_printer *printer, const char *format, struct writer *writer);
void event_printer_finish(struct event_printer *printer);
void event_printer_free(struct event_printer *printer);

/* Whether the format leaves out records of loss, so that they must be told another way. */
bool event_printer_hides_loss(const struct event_printer *printer);

#endif
