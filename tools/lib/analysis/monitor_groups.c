// SPDX-License-Identifier: MIT
#include "analysis/monitor_groups.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/histogram.h"
#include "base/text.h"
#include "monitor/clients.h"

/* A total that has had no process for this long makes room for a new one. */
#define STALE_NS (600 * NS_PER_S)

/* Names that print alike are one, since Prometheus refuses a series that comes twice. */
static int by_group(const void *first, const void *second, void *context)
{
	bool by_cgroup = *(enum grouping *)context == GROUP_BY_CGROUP;
	const struct client_sample *a = first, *b = second;
	char texts[2][TEXT_SIZE(CGROUP_PATH_SIZE)];

	return strcmp(text_utf8(texts[0], sizeof(texts[0]), by_cgroup ? a->cgroup : a->name),
		      text_utf8(texts[1], sizeof(texts[1]), by_cgroup ? b->cgroup : b->name));
}

static void add_member(struct client_sample *sum, const struct client_sample *member)
{
	client_add(sum, member);
	request_counts_add(&sum->counts, &member->counts);
	sum->requests_per_s = add_known(sum->requests_per_s, member->requests_per_s);
	sum->frames_per_s = add_known(sum->frames_per_s, member->frames_per_s);
	if (strcmp(sum->cgroup, member->cgroup) != 0)
		*sum->cgroup = *sum->cgroup_name = '\0';
	if (strcmp(sum->name, member->name) != 0)
		*sum->name = '\0';
}

static struct client_sample merge(const struct client_sample *members, size_t count)
{
	struct client_sample sum = *members;
	struct histogram latency = { 0 };

	for (size_t i = 0; i < count; i++) {
		if (i)
			add_member(&sum, &members[i]);
		if (members[i].latency)
			histogram_merge(&latency, members[i].latency);
	}
	sum.pid = 0;
	sum.members = count;
	sum.latency_inferred = latency.inferred;
	sum.latency_p99_ns = latency.count ? (double)histogram_percentile(&latency, 99) : NAN;
	histogram_free(&latency);
	return sum;
}

void sample_group(struct gpu_sample *sample)
{
	struct client_list *list = &sample->processes;
	size_t kept = 0;

	if (!grouping_merges(sample->by) || !list->count)
		return;
	qsort_r(list->items, list->count, sizeof(*list->items), by_group, &sample->by);
	for (size_t first = 0, end = 1; first < list->count; first = end++) {
		while (end < list->count &&
		       !by_group(&list->items[first], &list->items[end], &sample->by))
			end++;
		list->items[kept++] = merge(&list->items[first], end - first);
	}
	list->count = kept;
}

static struct total *find_total(struct totals *totals, const char *name)
{
	for (size_t i = 0; i < totals->count; i++)
		if (!strcmp(totals->groups[i].name, name))
			return &totals->groups[i];
	return NULL;
}

static struct total *total_of(struct totals *totals, const char *raw_name, uint64_t time_ns)
{
	char name[CGROUP_NAME_SIZE];
	struct total *total = find_total(totals, text_utf8(name, sizeof(name), raw_name));
	struct total *stalest = totals->groups;

	if (total)
		return total;
	for (size_t i = 0; i < MIN(totals->count, TOTALS_MAX); i++)
		stalest = totals->groups[i].seen_ns < stalest->seen_ns ? &totals->groups[i] :
									 stalest;

	if (totals->count >= TOTALS_MAX && time_ns - stalest->seen_ns > STALE_NS) {
		total = memset(stalest, 0, sizeof(*stalest));
	} else if (totals->count >= TOTALS_MAX) {
		snprintf(name, sizeof(name), TOTALS_OTHERS);
		total = find_total(totals, name);
	}
	total = total ?: &totals->groups[totals->count++];
	memcpy(total->name, name, sizeof(name));
	return total;
}

static double seconds_of(double percent, const struct gpu_sample *sample)
{
	return fmax(percent, 0) / 100 * (double)sample->period_ns / NS_PER_S;
}

void totals_add(struct totals *totals, const struct gpu_sample *sample)
{
	totals->by_cgroup = sample->by == GROUP_BY_CGROUP;
	totals->resets += sample->resets;
	totals->lost_events += sample->lost_events;
	for (unsigned int i = 0; i < sample->engine_count; i++)
		totals->engine_busy_s[i] += seconds_of(sample->engines[i].busy_percent.value,
						       sample);

	for (const struct client_sample *row = sample->processes.items;
	     row && row < sample->processes.items + sample->processes.count; row++) {
		struct total *total = total_of(totals,
					       totals->by_cgroup ? row->cgroup_name : row->name,
					       sample->time_ns);

		total->seen_ns = sample->time_ns;
		request_counts_add(&total->counts, &row->counts);
		for (int class = 0; class < ENGINE_CLASSES; ++class) {
			total->has_class[class] |= !isnan(row->busy_percent[class]);
			total->busy_s[class] += seconds_of(row->busy_percent[class], sample) *
						(sample->capacity[class] ?: 1);
		}
	}
}
