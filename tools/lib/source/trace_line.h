/* SPDX-License-Identifier: MIT */
/* One line of perf script, ftrace or trace-cmd report. */
#ifndef SOURCE_TRACE_LINE_H
#define SOURCE_TRACE_LINE_H

#include "base/event.h"

enum line_kind {
	LINE_EVENT,
	LINE_LOSS, /* an event too, but with no time of its own */
	LINE_UNRELATED, /* a comment, another subsystem's event, a stack */
	LINE_UNKNOWN, /* fine above the first event, and damage below it */
	LINE_DAMAGED, /* one of our events, but unreadable */
};

/* @line ends with a NUL at @end, has INPUT_SLACK after it, and may be written to. */
enum line_kind trace_line_parse(char *line, const char *end, struct event *event);

#endif
