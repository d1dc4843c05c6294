// SPDX-License-Identifier: MIT
#include "analysis/report_read.h"

#include "import/normalise.h"
#include "import/parse_thread.h"
#include "model/reorder.h"

struct reader {
	struct report *report;
	const struct source *source;
};

static void on_begin(void *context, uint64_t time_ns)
{
	const struct reader *reader = context;

	reader->report->provenance.source.simulated = reader->source->simulated;
	scope_begin(&reader->report->scope, time_ns);
}

/* Text that has spans has nothing else. */
static void on_batch(void *context, const struct span_batch *batch)
{
	const struct reader *reader = context;

	report_add_batch(reader->report, batch, reader->source->is_text);
}

static void on_counter(void *context, const struct counter_point *point)
{
	report_add_counter(((struct reader *)context)->report, point);
}

static void on_detail(void *context, const char *key, const char *value)
{
	report_add_detail(((struct reader *)context)->report, key, value);
}

static void on_holding(void *context, const struct holding *holding)
{
	ledger_add_holding(&((struct reader *)context)->report->ledger, holding);
}

int report_read(struct report *report, struct source *source, bool is_file, const bool *stop)
{
	struct source *ahead = source->is_text && is_file ? parse_thread_open(source) : NULL;
	struct reorder *reorder = reorder_new(ahead ?: source);
	struct provenance *provenance = &report->provenance;
	struct reader reader = { report, source };
	struct normaliser normaliser = { 0 };
	struct event *event;
	int ret;

	provenance->source.simulated = source->simulated;
	report->process_table.has_own_names = !source->is_imported;
	source->sink = (struct source_sink){ on_begin,	on_batch, on_counter,
					     on_detail, &reader,  on_holding };
	while ((ret = reorder_next(reorder, &event)) > 0) {
		if (source->is_imported)
			normalise(&normaliser, event);
		ret = report_add(report, event, reorder_ids_seen(reorder, event->device));
		if (ret || (stop && *stop))
			break;
	}
	if (ahead)
		ahead->close(ahead);
	source->sink = (struct source_sink){ 0 };

	provenance->source = *source;
	provenance->source.is_cut_short |= source->input && source->input->is_cut_short;
	provenance->is_interrupted = source->input &&
				     (source->input->stopped || (source->input->was_interrupted &&
								 source->input->was_interrupted()));
	provenance->late_events = reorder_late(reorder);
	if (report->scope.start_ns != NO_TIME)
		report->scope.last_ns = MAX(report->scope.last_ns, source->end_ns);
	reorder_free(reorder);
	normaliser_free(&normaliser);
	return ret ?: report_finish(report);
}
