/* SPDX-License-Identifier: MIT */
/* One line of perf script, ftrace or trace-cmd report. */
#ifndef IMPORT_TRACE_LINE_H
#define IMPORT_TRACE_LINE_H

#include "base/event.h"

enum line_kind {
	LINE_EVENT,
	LINE_LOSS, /* an event too, but with no time of its own */
	LINE_BUFFER_STARTED, /* one CPU's events before this were overwritten */
	LINE_UNRELATED, /* a comment, another subsystem's event, a stack */
	LINE_XE, /* an event of xe's */
	LINE_UNKNOWN, /* fine above the first event, and damage below it */
	LINE_DAMAGED, /* one of our events, but unreadable */
};

struct line_facts {
	/* Of an event. */
	unsigned int buffer; /* 0 unless the line names one, and below 64 */
	bool is_perfs;
	/* Of a damaged line: the cause, in sentences. */
	const char *why;
};

/* @line ends with a NUL at @end, has INPUT_SLACK after it, and may be written to. */
enum line_kind trace_line_parse(char *line, const char *end, struct event *event,
				struct line_facts *facts);

#endif
