// SPDX-License-Identifier: MIT
#include "analysis/blame.h"

struct blame_pair {
	uint64_t key;
	const struct process *waiter;
	const struct process *culprit;
	uint64_t time_ns;
	uint64_t waits;
	uint64_t last_wait_ns; /* the begin of the last wait that was counted */
	bool is_inferred;
	UT_hash_handle hh;
};

const struct column blame_columns[] = {
	{ "culprit._label", "", -27, "", NULL },
	{ "waiter._label", "made this wait", -27, "made this wait", NULL },
	{ "count", "waits", 8, "waits", NULL },
	{ "total_ns", "in all", 10, "in all", NULL },
	{ 0 },
};

static void add(struct blame *blame, const struct wait *wait, const struct process *culprit,
		uint64_t time_ns, bool is_inferred)
{
	uint64_t key = (uint64_t)(wait->process ? wait->process->index + 1 : 0) << 32 |
		       (culprit ? culprit->index + 1 : 0);
	struct blame_pair *pair;

	if (!time_ns || culprit == wait->process)
		return;
	pair = hash_find(blame->pairs, key);
	if (!pair && HASH_COUNT(blame->pairs) == BLAME_PAIRS_MAX) {
		blame->overflowed = true;
		return;
	}
	if (!pair) {
		pair = xalloc(sizeof(*pair));
		*pair = (struct blame_pair){ key, wait->process, culprit, .last_wait_ns = NO_TIME };
		hash_add(blame->pairs, pair);
	}
	pair->time_ns += time_ns;
	pair->waits += pair->last_wait_ns != wait->begin_ns;
	pair->last_wait_ns = wait->begin_ns;
	pair->is_inferred |= is_inferred;
}

/* A dependency's time is its submitter's, but for the part in which another process had its engine. */
void blame_add(struct blame *blame, const struct wait *wait)
{
	for (size_t i = 0; i < WAIT_RIVALS; i++)
		add(blame, wait, wait->rivals[i].process, wait->rivals[i].time_ns,
		    wait->basis == BASIS_INFERRED);

	for (size_t i = 0; i < wait->chain_length; i++) {
		const struct link *link = &wait->chain[i];
		uint64_t others_ns = i ? link->rival_ns : time_or_zero(link->others_ns);
		bool is_inferred = others_ns && link->engine->basis == BASIS_INFERRED;

		if (i || link->process)
			add(blame, wait, link->process,
			    link->time_ns - MIN(others_ns, link->time_ns), is_inferred);
		if (i)
			add(blame, wait, link->rival, link->rival_ns, is_inferred);
	}
}

static int longest_first(const struct blame_pair *a, const struct blame_pair *b)
{
	return COMPARE(b->time_ns, a->time_ns);
}

void blame_describe(struct blame *blame, struct figure *report)
{
	struct figure *list = figure_list(report, "blame");

	HASH_SORT(blame->pairs, longest_first);
	for (const struct blame_pair *pair = blame->pairs; pair; pair = pair->hh.next) {
		struct figure *row = figure_group(list, NULL);

		figure_process(figure_group(row, "culprit"), pair->culprit);
		figure_process(figure_group(row, "waiter"), pair->waiter);
		figure_number(row, "count", pair->waits, BASIS_MEASURED);
		figure_number(row, "total_ns", pair->time_ns,
			      pair->is_inferred ? BASIS_INFERRED : BASIS_MEASURED);
	}
}

void blame_free(struct blame *blame)
{
	hash_free(blame->pairs, free);
}
