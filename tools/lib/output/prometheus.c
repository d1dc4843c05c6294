// SPDX-License-Identifier: MIT
#include "output/prometheus.h"

#include <inttypes.h>

#include "analysis/monitor_groups.h"
#include "base/text.h"

/* The format escapes only \, " and a line feed, so other control characters become text first. */
void prometheus_print_label(struct writer *writer, const char *label, const char *raw)
{
	char text[TEXT_SIZE(256)];

	writer_printf(writer, ",%s=\"", label);
	for (const char *c = text_utf8(text, sizeof(text), raw); *c; c++) {
		if ((unsigned char)*c < ' ' || *c == 0x7f)
			writer_printf(writer, "\\\\x%02x", *c);
		else
			writer_printf(writer, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
	}
	writer_printf(writer, "\"");
}

struct series {
	struct writer *writer;
	const struct family *family;
	const struct gpu_sample *sample;
	const struct total *total; /* NULL for the GPU's own */
	bool described;
};

struct family {
	const char *name;
	const char *type;
	bool is_of_groups;
	bool needs_module;
	void (*print)(struct series *series);
	const char *help;
};

/* Leaves the list of labels open. */
static void begin(struct series *series, const char *suffix)
{
	const struct family *family = series->family;

	if (!series->described)
		writer_printf(series->writer, "# HELP i915_%s %s\n# TYPE i915_%s %s\n",
			      family->name, family->help, family->name, family->type);
	series->described = true;
	writer_printf(series->writer, "i915_%s%s{card=\"%u\"", family->name, suffix,
		      series->sample->card);
	prometheus_print_label(series->writer, "address", series->sample->address);
	if (series->total)
		prometheus_print_label(series->writer,
				       series->sample->totals->by_cgroup ? "cgroup_name" : "name",
				       series->total->name);
}

static void print_count(struct series *series, uint64_t count)
{
	begin(series, "");
	writer_printf(series->writer, "} %" PRIu64 "\n", count);
}

static void print_engines(struct series *series)
{
	const struct gpu_sample *sample = series->sample;
	char name[ENGINE_NAME_SIZE];

	for (unsigned int i = 0; !sample->engines_from_clients && i < sample->engine_count; i++) {
		begin(series, "");
		writer_printf(series->writer, ",engine=\"%s\"} %.6f\n",
			      engine_sample_name(name, &sample->engines[i]),
			      sample->totals->engine_busy_s[i]);
	}
}

static void print_resets(struct series *series)
{
	print_count(series,
		    series->total ? series->total->counts.resets : series->sample->totals->resets);
}

static void print_losses(struct series *series)
{
	print_count(series, series->sample->totals->lost_events);
}

static void print_requests(struct series *series)
{
	print_count(series, series->total->counts.requests);
}

static void print_classes(struct series *series)
{
	for (int class = 0; class < ENGINE_CLASSES; ++class) {
		if (!series->total->has_class[class])
			continue;
		begin(series, "");
		writer_printf(series->writer, ",class=\"%s\"} %.6f\n", engine_classes[class].name,
			      series->total->busy_s[class]);
	}
}

static void print_latency(struct series *series)
{
	static const double bounds_ms[LATENCY_BUCKETS - 1] = { LATENCY_BOUNDS_MS };
	struct writer *writer = series->writer;

	for (int is_inferred = 0; is_inferred < 2; is_inferred++) {
		const struct latency_counts *counts = &series->total->counts.latencies[is_inferred];
		const char *basis = is_inferred ? "inferred" : "measured";
		uint64_t count = 0;

		for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
			count += counts->buckets[i];
			begin(series, "_bucket");
			if (i < ARRAY_SIZE(bounds_ms))
				writer_printf(writer, ",basis=\"%s\",le=\"%g\"} %" PRIu64 "\n",
					      basis, bounds_ms[i] / 1000, count);
			else
				writer_printf(writer, ",basis=\"%s\",le=\"+Inf\"} %" PRIu64 "\n",
					      basis, count);
		}
		begin(series, "_sum");
		writer_printf(writer, ",basis=\"%s\"} %.6f\n", basis,
			      (double)counts->sum_ns / NS_PER_S);
		begin(series, "_count");
		writer_printf(writer, ",basis=\"%s\"} %" PRIu64 "\n", basis, count);
	}
}

/* clang-format off */
static const struct family families[] = {
	{ "engine_busy_seconds_total", "counter", false, false, print_engines, "Time for which the engine was busy." },
	{ "resets_total", "counter", false, true, print_resets, "Resets of an engine that a request caused." },
	{ "lost_events_total", "counter", false, true, print_losses, "Events that this monitor lost, so that its counts are too low." },
	{ "group_busy_seconds_total", "counter", true, false, print_classes, "Time on a class of engines, by name or cgroup." },
	{ "group_requests_total", "counter", true, true, print_requests, "Requests submitted, by name or cgroup." },
	{ "group_resets_total", "counter", true, true, print_resets, "Resets caused, by name or cgroup." },
	{ "group_latency_seconds", "histogram", true, true, print_latency, "From submit to completion. An inferred one is an upper bound." },
};
/* clang-format on */

void prometheus_print_totals(struct writer *writer, const struct gpu_sample *samples, size_t count)
{
	for (const struct family *family = families; family < families + ARRAY_SIZE(families);
	     family++) {
		struct series series = { writer, .family = family };

		for (series.sample = samples; series.sample < samples + count; series.sample++) {
			const struct totals *totals = series.sample->totals;

			if (!totals || (family->needs_module && !series.sample->has_requests))
				continue;
			for (size_t i = 0; i < (family->is_of_groups ? totals->count : 1); i++) {
				series.total = family->is_of_groups ? &totals->groups[i] : NULL;
				family->print(&series);
			}
		}
	}
}
