/* SPDX-License-Identifier: MIT */
/* A report's state: that of each section, and what feeds them. */
#ifndef ANALYSIS_SECTIONS_H
#define ANALYSIS_SECTIONS_H

#include "analysis/blame.h"
#include "analysis/frames/presents.h"
#include "analysis/frequency.h"
#include "analysis/hangs.h"
#include "analysis/memory/section.h"
#include "analysis/objects.h"
#include "analysis/provenance.h"
#include "analysis/slowest_waits.h"
#include "analysis/spans.h"
#include "analysis/trace_pl.h"

#define OBSERVED_EVENTS (EVENT_BIT(RESET) | EVENT_BIT(LOSS) | EVENT_BIT(FREQUENCY))

/*
 * For a picture: all that lies partly within the filter, as it is counted. Requests are those
 * whose submit is in the capture. Only engines, screens, processes and rows outlast a call.
 */
struct report_observer {
	void (*slice)(void *context, const struct slice *slice);
	void (*request)(void *context, const struct request *request);
	void (*wait)(void *context, const struct wait *wait);
	void (*batch)(void *context, const struct span_batch *batch,
		      const struct span_match *match);
	void (*counter)(void *context, const struct counter_row *row,
			const struct counter_point *point);
	void (*event)(void *context, const struct event *event);
	void (*frame)(void *context, const struct paced_frame *paced);
	void (*memory)(void *context, const struct process *process, uint64_t begin_ns,
		       uint64_t end_ns, uint64_t bytes);
	/* A counter has @length_ns of busy time before @time_ns, which is in no slice. */
	void (*unplaced)(void *context, const struct engine *engine, const struct request *request,
			 uint64_t time_ns, uint64_t length_ns);
	void *context;
};

struct report {
	struct scope scope;
	struct provenance provenance;
	struct usages usages;
	struct trace_pl trace_pl;
	struct frequency frequency;
	struct slowest_waits waits;
	struct blame blame;
	struct hangs hangs;
	struct presents presents;
	struct objects objects;
	struct ledger ledger;
	struct pressure pressure;
	struct spans spans;
	struct counters counters;
	struct figure *figures; /* what they all come to; NULL until the report is finished */

	struct report_observer observer; /* for the caller to set, or not */
	struct span_matcher matcher;
	struct pacing pacing;
	struct processes process_table;
	struct timeline *timeline;
};

/* These look at several sections. */
void unseen_work_add(struct report *report);
void cross_check_describe(const struct report *report);
void findings_describe(const struct report *report);
void notes_describe(const struct report *report);

#endif
