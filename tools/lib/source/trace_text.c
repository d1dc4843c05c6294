// SPDX-License-Identifier: MIT
/* The text of perf script, ftrace, trace-cmd report or u_trace. Its first event tells which. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "source/lines.h"
#include "source/source.h"
#include "source/trace_line.h"
#include "source/utrace.h"

#define QUOTE_SIZE 120

struct trace_text {
	struct source source;
	struct lines lines;
	struct utrace *utrace;
	bool has_events;
	uint64_t last_time_ns;
	uint64_t first_damaged;
	char quote[QUOTE_SIZE];
};

static void tell_cut(const struct lines *lines)
{
	warning("%s is cut short inside line %" PRIu64 ", which begins at offset %" PRIu64,
		lines->input->name, lines->number, lines->cut_offset);
}

static void note_damage(struct trace_text *text)
{
	const struct lines *lines = &text->lines;
	const char *start = lines->start;

	if (lines->unterminated && text->has_events) {
		tell_cut(lines);
	} else if (!text->source.damaged_lines++) {
		while (*start == ' ')
			start++;
		text->first_damaged = lines->number;
		text_escape(text->quote, sizeof(text->quote), start);
	}
}

static int finish(const struct trace_text *text)
{
	const struct input *input = text->lines.input;
	uint64_t damaged = text->source.damaged_lines;

	if (damaged)
		warning("%s: skipped %" PRIu64 " damaged line%s; the first is line %" PRIu64
			":\n%s",
			input->name, damaged, damaged == 1 ? "" : "s", text->first_damaged,
			text->quote);
	if (!text->has_events && !input->stopped)
		return fail(ENODATA, "%s has no i915 events\n" HOW_TO_TRACE, input->name);
	return 0;
}

/* What the program printed may have any bytes in it, and any length. */
static bool is_utrace(struct trace_text *text)
{
	struct lines *lines = &text->lines;

	for (const char *part = lines->start; part < lines->end; part += strlen(part) + 1)
		lines->keeps_tails = utrace_line(text->utrace, part);
	return lines->keeps_tails;
}

static int finish_spans(struct trace_text *text)
{
	const struct lines *lines = &text->lines;
	uint64_t unpaired = text->source.unpaired_marks = utrace_finish(text->utrace);

	text->source.kind = "u_trace";
	text->source.damaged_lines = 0;
	if (unpaired && lines->cut_offset)
		tell_cut(lines);
	if (unpaired)
		warning("%s: left out %" PRIu64 " span%s whose begin or end is missing",
			lines->input->name, unpaired, unpaired == 1 ? "" : "s");
	if (!utrace_has_spans(text->utrace) && !lines->input->stopped)
		return fail(
			ENODATA,
			"%s is u_trace with no spans\nMesa writes its last ones only when the program exits cleanly.",
			lines->input->name);
	return 0;
}

static int trace_text_next(struct source *source, struct event *event)
{
	struct trace_text *text = container_of(source, struct trace_text, source);
	int ret;

	while ((ret = lines_next(&text->lines)) > 0) {
		if (!text->has_events && is_utrace(text))
			continue;

		switch (trace_line_parse(text->lines.start, text->lines.end, event)) {
		case LINE_EVENT:
			if (text->lines.unterminated)
				warning("%s may be cut short: its last line, at offset %" PRIu64
					", has no end",
					text->lines.input->name, text->lines.cut_offset);
			text->has_events = true;
			text->last_time_ns = event->time_ns;
			return 1;
		case LINE_LOSS:
			event->time_ns = text->last_time_ns;
			return 1;
		case LINE_UNKNOWN:
			if (text->has_events)
				note_damage(text);
			break;
		case LINE_DAMAGED:
			note_damage(text);
			break;
		case LINE_UNRELATED:
			break;
		}
	}
	return ret							  ?:
		       !text->has_events && utrace_was_seen(text->utrace) ? finish_spans(text) :
									    finish(text);
}

static void trace_text_close(struct source *source)
{
	struct trace_text *text = container_of(source, struct trace_text, source);

	utrace_free(text->utrace);
	free(text);
}

int trace_text_open(struct input *input, struct source **source)
{
	struct trace_text *text = xalloc(sizeof(*text));

	text->lines.input = input;
	text->source = (struct source){ trace_text_next, trace_text_close, .kind = "trace text",
					.is_text = true };
	text->utrace = utrace_new(&text->source.sink, NULL);
	*source = &text->source;
	return 0;
}
