// SPDX-License-Identifier: MIT
/* What is wrong in a capture, the worst first, gathered from the other sections' figures. */
#include <inttypes.h>
#include <math.h>

#include "analysis/ranking.h"
#include "analysis/sections.h"
#include "base/text.h"

#define FINDINGS_MAX 20
#define EACH_MAX     5

/* A wait is slow if it is longer than a frame, or else both long enough to matter and unusual. */
#define WAIT_SLOW_NS	 (17 * NS_PER_MS)
#define WAIT_NOTICED_NS	 NS_PER_MS
#define WAIT_USUAL_TIMES 3

/* A late frame is seen, and a wait may not be. These rank above any delay. */
#define HITCH_WEIGHT 2
#define COST_LEAK    1e17
#define COST_LOSS    1e18
#define COST_RESET   1e19

/* A skipped probe was often for something that we do not record. */
#define COST_MISSED_PROBES 1

struct finding {
	const char *kind;
	double cost;
	const struct figure *row; /* NULL for a loss */
};

struct findings {
	struct finding worst[FINDINGS_MAX];
	size_t count;
};

static double cost_of_reset(const struct figure *row, const struct figure *report)
{
	return figure_at(row, "guilty")->number || !figure_at(report, "gpu.resets")->number ?
		       COST_RESET :
		       0;
}

static double cost_of_leak(const struct figure *row, const struct figure *report)
{
	(void)row, (void)report;
	return COST_LEAK;
}

static double cost_of_hitch(const struct figure *row, const struct figure *report)
{
	(void)report;
	return HITCH_WEIGHT * (figure_value(row, "duration_ns") - figure_value(row, "usual_ns"));
}

static double cost_of_wait(const struct figure *row, const struct figure *report)
{
	double length_ns = figure_value(row, "duration_ns");
	double unusual_ns = fmax(WAIT_NOTICED_NS,
				 WAIT_USUAL_TIMES * figure_value(report, "waits.p50_ns"));

	return length_ns > fmin(WAIT_SLOW_NS, unusual_ns) ? length_ns : 0;
}

/* A cost of 0 is no finding. */
static const struct kind {
	const char *name;
	const char *path;
	double (*cost_of)(const struct figure *row, const struct figure *report);
} kinds[] = {
	{ "reset", "hangs", cost_of_reset },
	{ "leak", "memory.leaks", cost_of_leak },
	{ "hitch", "hitches", cost_of_hitch },
	{ "wait", "waits.slowest", cost_of_wait },
};

static double cost_of(const struct finding *finding)
{
	return finding->cost;
}

static void offer(struct findings *findings, struct finding finding)
{
	ranking_offer(findings->worst, findings->count, &finding, cost_of);
}

static struct sentence explain_loss(const struct finding *finding,
				    const struct provenance *provenance)
{
	struct sentence sentence = { "" };

	if (finding->cost == COST_MISSED_PROBES)
		TEXT_APPEND(sentence.text, "The kernel skipped %" PRIu64 " of our probes",
			    provenance->missed_probes);
	else if (provenance->lost_events > provenance->missed_probes)
		TEXT_APPEND(sentence.text, "%s%" PRIu64 " events were lost",
			    provenance->uncounted_gaps ? "More than " : "",
			    provenance->lost_events - provenance->missed_probes);
	else
		TEXT_APPEND(sentence.text, "Parts of the capture are missing");
	TEXT_APPEND(sentence.text, ", so counts and times may be too low. The notes say more.");
	return sentence;
}

static void describe(struct figure *group, const struct finding *finding,
		     const struct provenance *provenance)
{
	static const char *const keys[] = { "time_ns", "duration_ns", "pid" };

	figure_text(group, "kind", finding->kind);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const struct figure *figure = finding->row ? figure_at(finding->row, keys[i]) :
							     NULL;

		figure_number(group, keys[i], figure ? figure->number : 0,
			      figure ? figure->basis : BASIS_UNKNOWN);
	}
	figure_text(group, "explanation",
		    finding->row ? figure_at(finding->row, "explanation")->text :
				   explain_loss(finding, provenance).text);
}

void findings_describe(const struct report *report)
{
	struct findings findings = { 0 };
	struct figure *list;

	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		size_t count = 0;

		for_each_row(row, report->figures, kind->path) {
			double cost = kind->cost_of(row, report->figures);

			if (cost > 0 && count++ < EACH_MAX)
				offer(&findings, (struct finding){ kind->name, cost, row });
		}
	}
	if (!figure_at(report->figures, "whole")->number)
		offer(&findings, (struct finding){ "loss", COST_LOSS, NULL });
	else if (report->provenance.missed_probes)
		offer(&findings, (struct finding){ "loss", COST_MISSED_PROBES, NULL });

	list = figure_list(report->figures, "findings");
	for (size_t i = 0; i < findings.count; i++)
		describe(figure_group(list, NULL), &findings.worst[i], &report->provenance);
}
