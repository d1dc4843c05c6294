// SPDX-License-Identifier: MIT
#include "analysis/hangs.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/text.h"

const struct column hang_columns[] = {
	{ "explanation", .page_heading = "" },
	{ "time_ns", .page_heading = "", .link_length = "run_ns" },
	{ 0 },
};

struct stuck {
	uint64_t key; /* the request's serial */
	UT_hash_handle hh;
};

static bool is_stuck(const struct request *request, const struct request *hung, struct stuck *known)
{
	for (unsigned int i = 0; i < request->dependency_count; i++) {
		const struct request *other = request->dependencies[i].request;

		if (other && other->complete_ns == NO_TIME &&
		    (other->engine == hung->engine || hash_find(known, other->serial)))
			return true;
	}
	return request->engine == hung->engine;
}

static void add_victim(struct hang *hang, const struct process *process)
{
	struct victim *victim = hang->stuck;

	while (victim < hang->stuck + VICTIMS_MAX && victim->requests && victim->process != process)
		victim++;
	if (victim < hang->stuck + VICTIMS_MAX)
		*victim = (struct victim){ process, victim->requests + 1 };
	else
		hang->other_stuck++;
}

/* A request comes after those that it needs, so one pass finds all that need @hung through others. */
static void find_victims(struct hang *hang, const struct timeline *timeline,
			 const struct request *hung)
{
	struct stuck *known = NULL, *stuck;

	for (const struct request *other = NULL;
	     (other = timeline_next_request(timeline, other));) {
		if (other == hung || other->submit_ns == NO_TIME || other->complete_ns != NO_TIME ||
		    !is_stuck(other, hung, known))
			continue;
		add_victim(hang, other->process);
		stuck = xalloc(sizeof(*stuck));
		stuck->key = other->serial;
		hash_add(known, stuck);
	}
	hash_free(known, free);
}

void hangs_add(struct hangs *hangs, const struct timeline *timeline, const struct request *request,
	       uint64_t time_ns)
{
	struct hang *hang = &hangs->hangs[hangs->count];

	hangs->overflowed |= hangs->count == HANGS_MAX;
	if (hangs->overflowed)
		return;
	hangs->count++;
	*hang = (struct hang){ time_ns,
			       request->engine,
			       request->process,
			       request->ctx,
			       request->seqno,
			       request->guilty,
			       request->start_ns == NO_TIME ? NO_TIME : request->run_ns,
			       .ran_longer = !request->run_basis };

	if (request->guilty)
		find_victims(hang, timeline, request);
}

static struct sentence explain(const struct hang *hang)
{
	struct phrase owner = hang->process ? phrase_process(hang->process) :
					      (struct phrase){ "an unknown process" };
	struct sentence out = { "" };

	TEXT_APPEND(out.text, "%s was reset. Request %u:%u of %s ",
		    phrase_engine(hang->engine, false).text, hang->ctx, hang->seqno, owner.text);
	TEXT_APPEND(out.text, "%s",
		    hang->is_guilty ? "was guilty" : "was caught by it, but was not guilty");
	if (hang->is_guilty && hang->run_ns != NO_TIME)
		TEXT_APPEND(out.text, ", after running for %s%s",
			    hang->ran_longer ? "at least " : "",
			    phrase_marked(phrase_duration(hang->run_ns),
					  hang->engine->basis != BASIS_MEASURED)
				    .text);
	TEXT_APPEND(out.text, "%s",
		    hang->is_guilty ? ". Its work was lost." : ". The driver runs it again.");

	for (size_t i = 0; i < VICTIMS_MAX && hang->stuck[i].requests; i++)
		TEXT_APPEND(out.text, "%s %" PRIu64 " of %s",
			    i ? "," : " Requests stuck behind it:", hang->stuck[i].requests,
			    phrase_process(hang->stuck[i].process).text);
	if (hang->other_stuck)
		TEXT_APPEND(out.text, ", and %" PRIu64 " of other processes", hang->other_stuck);
	TEXT_APPEND(out.text, "%s", hang->stuck->requests ? "." : "");
	return out;
}

void hangs_describe(const struct hangs *hangs, struct figure *report)
{
	struct figure *list = figure_list(report, "hangs");

	for (const struct hang *hang = hangs->hangs; hang < hangs->hangs + hangs->count; hang++) {
		struct figure *row = figure_group(list, NULL), *stuck;

		figure_number(row, "time_ns", hang->time_ns, BASIS_MEASURED);
		figure_engine(row, "engine", hang->engine);
		figure_process(row, hang->process);
		figure_number(row, "ctx", hang->ctx, measured_if(hang->ctx));
		figure_number(row, "seqno", hang->seqno, BASIS_MEASURED);
		figure_flag(row, "guilty", hang->is_guilty);
		figure_number(row, "run_ns", hang->run_ns,
			      hang->run_ns == NO_TIME ? BASIS_UNKNOWN : hang->engine->basis);
		stuck = figure_list(row, "stuck");
		for (size_t i = 0; i < VICTIMS_MAX && hang->stuck[i].requests; i++) {
			struct figure *victim = figure_group(stuck, NULL);

			figure_process(victim, hang->stuck[i].process);
			figure_number(victim, "requests", hang->stuck[i].requests, BASIS_MEASURED);
		}
		figure_number(row, "other_stuck_requests", hang->other_stuck, BASIS_MEASURED);
		figure_text(row, "explanation", explain(hang).text);
	}
}
