// SPDX-License-Identifier: MIT
/* A CSV row for each frame. The columns up to DisplayedTime have PresentMon's names and meanings. */
#include <errno.h>
#include <inttypes.h>

#include "analysis/frames/hitch_explanation.h"
#include "base/error.h"
#include "output/csv.h"
#include "output/tracks.h"

#define HEADER                                                                                  \
	"Application,ProcessID,TimeInSeconds,Dropped,MsBetweenPresents,MsGPULatency,MsGPUTime," \
	"MsGPUBusy,MsGPUWait,MsRenderPresentLatency,MsUntilDisplayed,MsBetweenDisplayChange,"   \
	"DisplayedTime,Cause,Rival,RivalProcessID,Screen,Vblank,Context,Seqno,Inferred\n"

struct table {
	struct picture picture;
	struct writer *writer;
	bool has_header;
};

static void put_cell(struct writer *writer, const char *text)
{
	writer_commit(writer, put_text(csv_put_text(writer->next, text ?: "NA"), ","));
}

static void put_number(struct writer *writer, uint64_t value, bool is_known)
{
	writer_printf(writer, is_known ? "%" PRIu64 "," : "NA,", value);
}

static void put_process(struct writer *writer, const struct process *process)
{
	put_cell(writer, process && process->is_named ? process->name : NULL);
	put_number(writer, process ? process->pid : 0, process);
}

static void put_ms(struct writer *writer, uint64_t time_ns)
{
	writer_printf(writer, time_ns == NO_TIME ? "NA," : "%.4f,", (double)time_ns / NS_PER_MS);
}

static uint64_t between(uint64_t begin_ns, uint64_t end_ns)
{
	return begin_ns == NO_TIME || end_ns == NO_TIME ? NO_TIME : end_ns - MIN(begin_ns, end_ns);
}

static void put_header(struct table *table)
{
	if (!table->has_header)
		writer_printf(table->writer, HEADER);
	table->has_header = true;
}

/* As in PresentMon, a frame starts when the one before it has been presented. */
static void on_frame(void *context, const struct paced_frame *paced)
{
	const struct frame *frame = &paced->frame;
	uint64_t gpu_ns = between(frame->start_ns, frame->done_ns);
	uint64_t busy_ns = frame->busy_ns == NO_TIME ? NO_TIME : MIN(frame->busy_ns, gpu_ns);
	struct table *table = context;
	struct writer *writer = table->writer;

	put_header(table);
	put_process(writer, frame->process);
	writer_printf(writer, "%.6f,%d,",
		      (double)(int64_t)(frame->present_ns - table->picture.report->scope.start_ns) /
			      NS_PER_S,
		      frame->is_dropped);
	put_ms(writer, frame->interval_ns);
	put_ms(writer, between(between(frame->interval_ns, frame->present_ns), frame->start_ns));
	put_ms(writer, gpu_ns);
	put_ms(writer, busy_ns);
	put_ms(writer, between(busy_ns, gpu_ns));
	put_ms(writer, between(frame->present_ns, frame->done_ns));
	put_ms(writer, between(frame->present_ns, frame->shown_ns));
	put_ms(writer, paced->gap_ns);
	put_ms(writer, paced->displayed_ns);

	put_cell(writer, paced->is_hitch ? hitch_cause(paced) ?: "unknown" : NULL);
	put_process(writer, hitch_rival(paced));
	put_cell(writer, phrase_screen(frame->screen).text);
	put_number(writer, frame->vblank, frame->shown_ns != NO_TIME);
	put_number(writer, frame->ctx, frame->ctx);
	put_number(writer, frame->seqno, frame->ctx);
	writer_printf(writer, "%d\n", frame->basis == BASIS_INFERRED);
}

static int end(struct picture *picture, bool has_failed)
{
	struct table *table = container_of(picture, struct table, picture);
	const struct report *report = picture->report;
	bool are_known = has_failed || presents_are_known(&report->scope);

	if (!has_failed && are_known) {
		put_header(table);
		if (!figure_at(report->figures, "whole")->number)
			warning("the capture is incomplete, so frames may be missing\nThe notes of its report say why.");
	}
	free(table);
	return are_known ?
		       0 :
		       fail(ENODATA,
			    "the capture's frames are unknown\n"
			    "They need the events access, commit and flip, so use: i915-trace record");
}

struct picture *report_begin_frames(struct report *report, struct writer *writer)
{
	struct table *table = xalloc(sizeof(*table));

	*table = (struct table){ { .end = end, .report = report }, .writer = writer };
	report->observer = (struct report_observer){ .frame = on_frame, .context = table };
	return &table->picture;
}
