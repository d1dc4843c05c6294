// SPDX-License-Identifier: MIT
/* Reads text from perf script, ftrace, trace-cmd report or u_trace. The first event decides which. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/text.h"
#include "import/duplicates.h"
#include "import/import.h"
#include "import/trace_line.h"
#include "import/tracepoint.h"
#include "import/xe_jobs.h"
#include "spans/utrace.h"

#define QUOTE_SIZE     120
#define STEPS_BACK_MAX 2

struct trace_text {
	struct source source;
	struct lines lines;
	struct utrace *utrace;
	bool has_events;
	uint64_t last_time_ns;
	bool has_counted_loss;
	bool is_our_output;
	unsigned int steps_back;
	struct duplicates duplicates;
	struct xe_jobs xe;
	const char *why; /* explains the first damaged line, or NULL */
	uint64_t first_damaged;
	char quote[QUOTE_SIZE];
};

static void tell_cut(const struct lines *lines)
{
	warning("%s is cut short inside line %" PRIu64 ", which begins at offset %" PRIu64,
		lines->input->name, lines->number, lines->cut_offset);
}

static void note_damage(struct trace_text *text, const char *why)
{
	const struct lines *lines = &text->lines;
	const char *start = lines->start;

	if (lines->unterminated && text->has_events) {
		tell_cut(lines);
		text->source.is_cut_short = true;
	} else if (!text->source.damaged_lines++) {
		text->why = why;
		while (*start == ' ')
			start++;
		text->first_damaged = lines->number;
		text_escape(text->quote, sizeof(text->quote), start);
	}
}

static int explain_no_events(const struct trace_text *text)
{
	const char *name = text->lines.input->name;

	if (text->is_our_output)
		return fail(
			ENODATA,
			"%s is what \"i915-trace cat\" or i915_trace_pipe printed, which is not read back\n"
			"Save a capture with: i915-trace record -o FILE\n"
			"or with: cat /sys/kernel/debug/dri/0/i915_trace > FILE",
			name);
	if (text->why)
		return fail(EINVAL,
			    "%s has no i915 events that can be read; the first is line %" PRIu64
			    ":\n%s\n%s",
			    name, text->first_damaged, text->quote, text->why);
	return fail(ENODATA, "%s has no i915 events\n" HOW_TO_TRACE, name);
}

static int finish(const struct trace_text *text)
{
	const struct input *input = text->lines.input;
	uint64_t damaged = text->source.damaged_lines;

	if (!text->has_events && !input->stopped)
		return explain_no_events(text);
	if (damaged)
		warning("%s: skipped %" PRIu64 " damaged line%s; the first is line %" PRIu64
			":\n%s%s%s",
			input->name, damaged, damaged == 1 ? "" : "s", text->first_damaged,
			text->quote, text->why ? "\n" : "", text->why ?: "");
	return 0;
}

/* Detects the output of "i915-trace cat", as text, JSON or CSV. */
static bool is_our_output(const char *line)
{
	const char *call = text_after(line + strspn(line, "0123456789"), ": ");

	if (call && call > line + strlen(": "))
		return call[strspn(call, "abcdefghijklmnopqrstuvwxyz_")] == '(';
	return text_after(line, "{\"time_ns\":") || text_after(line, "time_ns,device,event,");
}

/* Program output mixed into u_trace may contain NUL bytes, and lines of any length. */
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
	text->source.is_cut_short = unpaired && lines->cut_offset;
	if (text->source.is_cut_short)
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

/* perf sorts by time, so small times that go backwards are the output of --deltatime. */
static bool are_differences(struct trace_text *text, uint64_t time_ns)
{
	return time_ns < text->last_time_ns && time_ns < NS_PER_S &&
	       (time_ns < text->last_time_ns / 2 || ++text->steps_back > STEPS_BACK_MAX);
}

/* Returns 1 if the event is to be used, 0 if not, or an error. */
static int take_event(struct trace_text *text, const struct event *event,
		      const struct line_facts *facts)
{
	const struct lines *lines = &text->lines;

	if (facts->is_perfs && are_differences(text, event->time_ns))
		return fail(
			EINVAL,
			"%s: at line %" PRIu64
			" the time goes back to near 0, so these are the differences that --deltatime prints\n"
			"Run perf script again without it.",
			lines->input->name, lines->number);
	if (lines->unterminated)
		warning("%s may be cut short: its last line, at offset %" PRIu64 ", has no end",
			lines->input->name, lines->cut_offset);
	text->has_events = true;
	text->last_time_ns = event->time_ns;
	return !event->id || !duplicates_is_copy(&text->duplicates, event, facts->buffer);
}

static int take_line(struct trace_text *text, struct event *event, struct xe_step *step)
{
	struct line_facts facts;

	if (text->lines.has_zeros && text->has_events) {
		note_damage(text, "It has zero bytes in it, where events may have been.");
		return 0;
	}
	switch (trace_line_parse(text->lines.start, text->lines.end, event, &facts)) {
	case LINE_EVENT:
		return take_event(text, event, &facts);
	case LINE_LOSS:
		event->time_ns = text->last_time_ns;
		text->has_counted_loss = true;
		return 1;
	case LINE_BUFFER_STARTED:
		/* If the file had its header, that has already counted the overwritten events. */
		event_make_loss(event, text->last_time_ns, text->has_counted_loss ? 0 : -1);
		return 1;
	case LINE_XE:
		if (facts.step.kind >= XE_STEP_QUEUED && !text->xe.state)
			break;
		*step = facts.step;
		return take_event(text, event, &facts);
	case LINE_UNKNOWN:
		if (text->has_events)
			note_damage(text, NULL);
		break;
	case LINE_DAMAGED:
		note_damage(text, facts.why);
		break;
	case LINE_UNRELATED:
		break;
	}
	return 0;
}

static int read_next(struct source *source, struct event *event, struct xe_step *step)
{
	struct trace_text *text = container_of(source, struct trace_text, source);
	int ret;

	while ((ret = lines_next(&text->lines)) > 0) {
		if (!text->has_events) {
			text->is_our_output |= is_our_output(text->lines.start);
			if (is_utrace(text))
				continue;
		}
		ret = take_line(text, event, step);
		if (ret)
			return ret;
	}
	if (ret)
		return ret;
	return !text->has_events && utrace_was_seen(text->utrace) ? finish_spans(text) :
								    finish(text);
}

static int trace_text_next(struct source *source, struct event *event)
{
	return xe_jobs_next(&container_of(source, struct trace_text, source)->xe, source, event);
}

static void trace_text_close(struct source *source)
{
	struct trace_text *text = container_of(source, struct trace_text, source);

	xe_jobs_free(&text->xe);
	utrace_free(text->utrace);
	free(text);
}

int trace_text_open(struct input *input, struct source **source)
{
	struct trace_text *text = xalloc(sizeof(*text));

	text->lines.input = input;
	text->xe.read = read_next;
	text->source = (struct source){ trace_text_next, trace_text_close, .kind = "trace text",
					.is_imported = true, .is_text = true };
	text->utrace = utrace_new(&text->source.sink, NULL);
	*source = &text->source;
	return 0;
}
