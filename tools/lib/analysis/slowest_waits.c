// SPDX-License-Identifier: MIT
#include "analysis/slowest_waits.h"

#include "analysis/ranking.h"
#include "base/text.h"

const struct column wait_columns[] = {
	{ "explanation", .page_heading = "" },
	{ "time_ns", .page_heading = "", .link_length = "duration_ns" },
	{ 0 },
};

static uint64_t length_of(const struct wait *wait)
{
	return wait->end_ns - wait->begin_ns;
}

void slowest_waits_add(struct slowest_waits *waits, const struct wait *wait)
{
	ranking_offer(waits->slowest, waits->count, wait, length_of);
	waits->unfinished += wait->unfinished;
}

struct part {
	uint64_t time_ns;
	const char *what;
	const struct rival *rival;
};

static int longest_first(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return COMPARE(second->time_ns, first->time_ns) ?: strcmp(first->what, second->what);
}

static uint64_t or_zero(uint64_t time_ns)
{
	return time_ns == NO_TIME ? 0 : time_ns;
}

struct sentence wait_explanation(const struct wait *wait)
{
	const struct rival *rivals = wait->rivals;
	uint64_t total = wait->end_ns - wait->begin_ns;
	struct part parts[] = {
		{ total, wait->basis == BASIS_UNKNOWN ? "queued or running" : "in the driver",
		  NULL },
		{ or_zero(wait->running_ns), "in its own execution", NULL },
		{ or_zero(wait->own_earlier_ns), "behind the same submitter's other requests",
		  NULL },
		{ rivals[0].time_ns, "behind ", &rivals[0] },
		{ rivals[1].time_ns, "behind ", &rivals[1] },
		{ or_zero(wait->others_ns) - rivals[0].time_ns - rivals[1].time_ns, "behind others",
		  NULL },
		{ or_zero(wait->dependencies_ns), "on its dependencies", NULL },
		{ or_zero(wait->waking_ns), "waking up", NULL },
	};
	struct sentence sentence = { "" };

	for (size_t i = 1; i < ARRAY_SIZE(parts); i++)
		parts[0].time_ns -= MIN(parts[0].time_ns, parts[i].time_ns);
	qsort(parts, ARRAY_SIZE(parts), sizeof(*parts), longest_first);

	TEXT_APPEND(sentence.text, "%s %s %s for request %u:%u on %s",
		    wait->process ? phrase_process(wait->process).text : "A process",
		    wait->unfinished	? "was still waiting after" :
		    wait->began_earlier ? "was waiting as the capture began, and for another" :
					  "waited",
		    phrase_duration(total).text, wait->ctx, wait->seqno,
		    phrase_engine(wait->engine, false).text);

	/* A part under 1% of the wait explains nothing. */
	for (size_t i = 0; i < ARRAY_SIZE(parts) && parts[i].time_ns > total / 100; i++)
		TEXT_APPEND(sentence.text, "%s %s %s%s", i ? "," : ":",
			    phrase_duration(parts[i].time_ns).text, parts[i].what,
			    parts[i].rival ? phrase_process(parts[i].rival->process).text : "");
	TEXT_APPEND(sentence.text, "%s.", wait->basis == BASIS_INFERRED ? " (inferred)" : "");
	return sentence;
}

static void describe_part(struct figure *row, const char *key, uint64_t time_ns, enum basis basis)
{
	figure_number(row, key, time_ns, time_ns == NO_TIME ? BASIS_UNKNOWN : basis);
}

static void describe_wait(struct figure *row, const struct wait *wait)
{
	struct figure *others;

	figure_process(row, wait->process);
	figure_number(row, "tid", wait->tid, measured_if(wait->tid));
	figure_engine(row, "engine", wait->engine);
	figure_number(row, "ctx", wait->ctx, measured_if(wait->ctx));
	figure_number(row, "seqno", wait->seqno, BASIS_MEASURED);
	figure_number(row, "time_ns", wait->begin_ns, BASIS_MEASURED);
	figure_number(row, "duration_ns", length_of(wait), BASIS_MEASURED);
	figure_flag(row, "unfinished", wait->unfinished);
	figure_flag(row, "began_earlier", wait->began_earlier);
	figure_text(row, "basis", basis_name(wait->basis));
	describe_part(row, "running_ns", wait->running_ns, wait->basis);
	describe_part(row, "own_earlier_ns", wait->own_earlier_ns, wait->basis);
	describe_part(row, "others_ns", wait->others_ns, wait->basis);
	describe_part(row, "dependencies_ns", wait->dependencies_ns, BASIS_MEASURED);
	describe_part(row, "waking_ns", wait->waking_ns, BASIS_MEASURED);

	others = figure_list(row, "others");
	for (size_t i = 0; i < WAIT_RIVALS && wait->rivals[i].time_ns; i++) {
		struct figure *other = figure_group(others, NULL);

		figure_process(other, wait->rivals[i].process);
		figure_number(other, "time_ns", wait->rivals[i].time_ns, wait->basis);
	}
	figure_text(row, "explanation", wait_explanation(wait).text);
}

void slowest_waits_describe(const struct slowest_waits *waits, const struct histogram *all,
			    bool were_captured, struct figure *report)
{
	struct figure *group = figure_group(report, "waits"), *slowest;

	figure_number(group, "count", all->count, measured_if(were_captured));
	figure_number(group, "total_ns", all->sum, measured_if(were_captured));
	figure_number(group, "unfinished", waits->unfinished, measured_if(were_captured));
	figure_percentiles(group, all);
	slowest = figure_list(group, "slowest");
	for (size_t i = 0; i < waits->count; i++)
		describe_wait(figure_group(slowest, NULL), &waits->slowest[i]);
}
