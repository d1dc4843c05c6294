/* SPDX-License-Identifier: MIT */
/* Parses one line of output from perf script, ftrace or trace-cmd report. */
#ifndef IMPORT_TRACE_LINE_H
#define IMPORT_TRACE_LINE_H

#include "base/event.h"
#include "import/xe_step.h"

enum line_kind {
	LINE_EVENT,
	LINE_LOSS, /* fills in a loss event, but not its time */
	LINE_BUFFER_STARTED, /* one CPU's events before this were overwritten */
	LINE_UNRELATED, /* a comment, another subsystem's event, a stack */
	LINE_XE, /* fills in the step, and the event's time and task */
	LINE_UNKNOWN, /* ignored before the first event; damage after it */
	LINE_DAMAGED, /* one of our events, but unreadable */
};

struct line_facts {
	/* Set for LINE_EVENT. */
	unsigned int buffer; /* 0 unless the line names one, and below 64 */
	bool is_perfs;
	/* Set for LINE_XE. */
	struct xe_step step;
	/* Set for LINE_DAMAGED: an explanation for the user. */
	const char *why;
};

/* Modifies @line, which must have a NUL at @end and INPUT_SLACK readable bytes after that. */
enum line_kind trace_line_parse(char *line, const char *end, struct event *event,
				struct line_facts *facts);

#endif
