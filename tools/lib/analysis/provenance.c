// SPDX-License-Identifier: MIT
#include "analysis/provenance.h"

#include <stdio.h>

#define KEY_LENGTH_MAX 31

void provenance_add_loss(struct provenance *provenance, const struct event *event)
{
	if (event_has(event, FIELD(MISSED)))
		provenance->missed_probes += event_get(event, FIELD(LOST));
	provenance->lost_events += event_get(event, FIELD(LOST));
	provenance->uncounted_gaps += !event_has(event, FIELD(LOST));
}

const char *provenance_detail(const struct provenance *provenance, const char *key)
{
	for (size_t i = 0; i < provenance->detail_count; i++)
		if (!strcmp(provenance->details[i].key.text, key))
			return provenance->details[i].value;
	return NULL;
}

void provenance_add_detail(struct provenance *provenance, const char *key, const char *value)
{
	struct detail *detail = &provenance->details[provenance->detail_count];

	if (provenance->detail_count == DETAILS_MAX || strlen(key) > KEY_LENGTH_MAX ||
	    provenance_detail(provenance, phrase_text(key).text))
		return;
	detail->key = phrase_text(key);
	snprintf(detail->value, sizeof(detail->value), "%s", value);
	provenance->detail_count++;
}

bool provenance_has_stray_outs(const struct provenance *provenance)
{
	return provenance->omissions.stray_outs > 2 + provenance->omissions.outs / 50;
}

bool provenance_has_losses(const struct provenance *provenance)
{
	return provenance->lost_events > provenance->missed_probes || provenance->uncounted_gaps ||
	       provenance->late_events || provenance->source.damaged_lines ||
	       provenance->source.damaged_places || provenance->omissions.waits ||
	       provenance->omissions.requests || provenance_has_stray_outs(provenance);
}

void provenance_describe(const struct provenance *provenance, const struct scope *scope,
			 struct figure *report)
{
	const struct source *source = &provenance->source;
	struct filter_text filter = report_filter_describe(scope->filter);
	const char *status = provenance_detail(provenance, "exit_status");
	bool is_cut = source->is_cut_short || provenance->is_interrupted;

	figure_text(report, "source", source->kind);
	figure_flag(report, "simulated", source->simulated);
	figure_number(report, "start_ns", scope->from_ns, BASIS_MEASURED);
	figure_number(report, "_origin_ns", scope->start_ns, BASIS_MEASURED);
	figure_number(report, "duration_ns", scope->duration_ns, BASIS_MEASURED);
	figure_number(report, "events", provenance->events, BASIS_MEASURED);
	figure_flag(report, "_has_kernel", provenance->events || scope->coverage.has_mask);
	figure_number(report, "lost_events", provenance->lost_events,
		      measured_if(provenance->lost_events || !provenance->uncounted_gaps));
	figure_number(report, "uncounted_gaps", provenance->uncounted_gaps, BASIS_MEASURED);
	figure_number(report, "late_events", provenance->late_events, BASIS_MEASURED);
	figure_number(report, "damaged_lines", source->damaged_lines, BASIS_MEASURED);
	figure_number(report, "damaged_places", source->damaged_places, BASIS_MEASURED);
	figure_flag(report, "cut_short", is_cut);
	figure_flag(report, "whole", !is_cut && !provenance_has_losses(provenance));
	figure_text(report, "filter", *filter.text ? filter.text : NULL);
	figure_number(report, "exit_status", strtoul(status ?: "", NULL, 10) & 0xff,
		      measured_if(status));
}

void provenance_describe_details(const struct provenance *provenance, struct figure *report)
{
	struct figure *details = figure_group(report, "details");

	for (size_t i = 0; i < provenance->detail_count; i++)
		figure_text(details, provenance->details[i].key.text, provenance->details[i].value)
			->is_hidden = false;
}
