// SPDX-License-Identifier: MIT
#include <math.h>

#include "output/distribution.h"
#include "base/phrase.h"
#include "output/report.h"
#include "output/report_spans.h"

static void print_busy(yajl_gen json, const struct report *report, uint64_t busy_ns,
		       enum basis basis)
{
	json_real(json, "busy_percent", report_percent(report, busy_ns, basis));
	json_optional(json, "busy_ns", busy_ns, basis != BASIS_UNKNOWN);
	json_string(json, "busy_basis", basis_name(basis));
}

static void print_usage(yajl_gen json, const struct report *report, const struct usage *usage)
{
	json_optional(json, "requests", usage->requests, report_has(report, EVENT_BIT(SUBMIT)));
	print_busy(json, report, usage->busy.total_ns, usage->busy_basis);
	json_optional(json, "preemptions", usage->preemptions,
		      usage->busy_basis == BASIS_MEASURED ||
			      (usage->busy_basis == BASIS_INFERRED &&
			       report_has(report, EVENT_BIT(PREEMPT))));
	json_optional(json, "resets", usage->resets, report_has(report, EVENT_BIT(RESET)));
	json_distribution(json, "queue", &usage->queue, usage->queue.count);
	json_distribution(json, "run", &usage->run, usage->run.count);
	json_distribution(json, "latency", &usage->latency, usage->latency.count);
	json_distribution(json, "unfinished", &usage->unfinished,
			  report->captured & (EVENT_BIT(COMPLETE) | EVENT_BIT(OUT)));
	json_distribution(json, "waits", &usage->waits, report_has(report, WAIT_EVENTS));
}

static void print_engine_name(yajl_gen json, const char *key, const struct engine *engine)
{
	char name[ENGINE_NAME_SIZE];

	json_string(json, key, engine->id ? engine_name(name, engine->id) : NULL);
	json_string(json, "class", engine_class_name(engine->id));
	json_optional(json, "device", engine->device, engine->device != DEVICE_UNKNOWN);
}

static void print_process_name(yajl_gen json, const struct process *process)
{
	json_optional(json, "pid", process ? process->pid : 0, process);
	json_string(json, "name", process && process->is_named ? process->name : NULL);
	json_bool(json, "pid_is_thread", process && process->is_thread);
}

static void print_gpus(yajl_gen json, const struct report *report)
{
	const struct frequency *frequency = &report->frequency;

	json_begin_object(json, "gpu");
	print_usage(json, report, &report->total);
	json_begin_object(json, "frequency");
	json_optional(json, "min_mhz", frequency->min_mhz, frequency->max_mhz);
	json_real(json, "mean_mhz", frequency->mhz_ns / (double)frequency->known_ns);
	json_optional(json, "max_mhz", frequency->max_mhz, frequency->max_mhz);
	yajl_gen_map_close(json);
	yajl_gen_map_close(json);

	json_begin_array(json, "devices");
	for (const struct device_usage *gpu = report->devices;
	     gpu < report->devices + report->device_count; gpu++) {
		json_begin_object(json, NULL);
		json_optional(json, "device", gpu->device, gpu->device != DEVICE_UNKNOWN);
		print_busy(json, report, gpu->busy.total_ns, gpu->busy_basis);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);

	json_begin_array(json, "engines");
	for (size_t i = 0; i < report->engine_count; i++) {
		json_begin_object(json, NULL);
		print_engine_name(json, "name", report->engines[i]->engine);
		print_usage(json, report, &report->engines[i]->usage);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void print_process(yajl_gen json, const struct report *report,
			  const struct process_usage *process)
{
	json_begin_object(json, NULL);
	print_process_name(json, process->process);
	print_usage(json, report, &process->usage);
	json_begin_array(json, "engines");
	for (size_t i = 0; i < process->share_count; i++) {
		const struct engine_share *share = &process->shares[i];
		json_begin_object(json, NULL);
		print_engine_name(json, "name", share->engine);
		print_busy(json, report, share->busy_ns,
			   process->usage.busy_basis || share->busy_ns ||
					   !process->usage.blind_requests ?
				   share->engine->basis :
				   BASIS_UNKNOWN);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
}

static void print_part(yajl_gen json, const char *key, uint64_t time_ns)
{
	json_optional(json, key, time_ns, time_ns != NO_TIME);
}

static void print_wait(yajl_gen json, const struct wait *wait)
{
	json_begin_object(json, NULL);
	print_process_name(json, wait->process);
	json_optional(json, "tid", wait->tid, wait->tid);
	print_engine_name(json, "engine", wait->engine);
	json_optional(json, "ctx", wait->ctx, wait->ctx);
	json_integer(json, "seqno", wait->seqno);
	json_integer(json, "time_ns", wait->begin_ns);
	json_integer(json, "duration_ns", wait->end_ns - wait->begin_ns);
	json_bool(json, "unfinished", wait->unfinished);
	json_bool(json, "began_earlier", wait->began_earlier);
	json_string(json, "basis", basis_name(wait->basis));
	print_part(json, "running_ns", wait->running_ns);
	print_part(json, "own_earlier_ns", wait->own_earlier_ns);
	print_part(json, "others_ns", wait->others_ns);
	print_part(json, "dependencies_ns", wait->dependencies_ns);
	print_part(json, "waking_ns", wait->waking_ns);

	json_begin_array(json, "others");
	for (const struct rival *rival = wait->rivals;
	     rival < wait->rivals + WAIT_RIVALS && rival->time_ns; rival++) {
		json_begin_object(json, NULL);
		print_process_name(json, rival->process);
		json_integer(json, "time_ns", rival->time_ns);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
	json_string(json, "explanation", sentence_wait(wait).text);
	yajl_gen_map_close(json);
}

static void print_waits(yajl_gen json, const struct report *report)
{
	const struct histogram *waits = &report->total.waits;
	bool known = report_has(report, WAIT_EVENTS);

	json_begin_object(json, "waits");
	json_optional(json, "count", waits->count, known);
	json_optional(json, "total_ns", waits->sum, known);
	json_optional(json, "unfinished", report->unfinished_waits, known);
	json_percentiles(json, waits);
	json_begin_array(json, "slowest");
	for (size_t i = 0; i < report->slowest_count; i++)
		print_wait(json, &report->slowest[i]);
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
}

static void print_object_totals(yajl_gen json, const struct report *report,
				const struct object_totals *totals)
{
	bool creates = report_has(report, EVENT_BIT(OBJECT_CREATE)),
	     lives = report_has(report, LIFE_EVENTS) && objects_know_live(&report->objects, totals);

	json_optional(json, "created", totals->created, creates);
	json_optional(json, "created_bytes", totals->created_bytes, creates);
	json_optional(json, "live", totals->live, lives);
	json_optional(json, "live_bytes", totals->live_bytes, lives);
	json_optional(json, "peak_bytes", totals->peak_bytes,
		      lives && objects_know_peak(&report->objects, totals));
}

static void print_objects(yajl_gen json, const struct report *report)
{
	static const struct {
		const char *key;
		unsigned int id;
	} counts[] = {
		{ "destroyed", I915_TRACE_OBJECT_DESTROY },
		{ "binds", I915_TRACE_OBJECT_BIND },
		{ "unbinds", I915_TRACE_OBJECT_UNBIND },
		{ "domain_changes", I915_TRACE_OBJECT_CHANGE_DOMAIN },
		{ "fences", I915_TRACE_OBJECT_GET_FENCE },
		{ "faults", I915_TRACE_FAULT },
		{ "evictions", I915_TRACE_EVICT },
		{ "shrinks", I915_TRACE_SHRINK },
	};
	const struct objects *objects = &report->objects;
	uint64_t followed = objects->has_nameless ? 0 : report->captured;

	json_begin_object(json, "objects");
	print_object_totals(json, report, &objects->totals);
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		json_optional(json, counts[i].key, objects->counts[counts[i].id],
			      report_has(report, I915_TRACE_BIT(counts[i].id)));
	json_optional(json, "rebinds", objects->rebinds,
		      (followed & EVENT_BIT(OBJECT_BIND)) && (followed & EVENT_BIT(OBJECT_UNBIND)));
	json_optional(json, "most_binds", objects->most_binds, followed & EVENT_BIT(OBJECT_BIND));
	json_optional(json, "most_domain_changes", objects->most_domain_changes,
		      followed & EVENT_BIT(OBJECT_CHANGE_DOMAIN));
	json_distribution(json, "lifetime", &objects->lifetime,
			  (followed & LIFE_EVENTS) == LIFE_EVENTS);

	json_begin_array(json, "creators");
	for (size_t i = 0; i < objects->creator_count; i++) {
		json_begin_object(json, NULL);
		print_process_name(json, objects->creators[i].process);
		print_object_totals(json, report, &objects->creators[i].totals);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
}

static void print_notes(yajl_gen json, const struct report *report)
{
	char *notes[REPORT_NOTES_MAX];
	size_t count = report_notes(report, notes);

	json_begin_array(json, "notes");
	for (size_t i = 0; i < count; i++) {
		json_string(json, NULL, notes[i]);
		free(notes[i]);
	}
	yajl_gen_array_close(json);
}

static void print_recording(yajl_gen json, const struct report *report)
{
	json_begin_object(json, "details");
	for (size_t i = 0; i < report->detail_count; i++)
		json_string(json, phrase_text(report->details[i].key).text,
			    report->details[i].value);
	yajl_gen_map_close(json);

	json_begin_array(json, "counters");
	for (const struct counter_row *row = report->counters; row; row = row->hh.next) {
		json_begin_object(json, NULL);
		json_string(json, "name", row->name);
		json_optional(json, "pid", row->pid, row->pid);
		json_string(json, "process", row->pid ? row->comm : NULL);
		json_real(json, "min", row->min);
		json_real(json, "mean", counter_mean(row));
		json_real(json, "max", row->max);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

void report_to_json(const struct report *report, yajl_gen json, const char *key)
{
	struct filter_text filter = report_filter_describe(report->filter);

	json_begin_object(json, key);
	json_string(json, "source", report->kind);
	json_bool(json, "simulated", report->simulated);
	json_integer(json, "start_ns", report->from_ns);
	json_integer(json, "duration_ns", report->duration_ns);
	json_integer(json, "events", report->events);
	json_optional(json, "lost_events", report->lost_events,
		      report->lost_events || !report->uncounted_gaps);
	json_integer(json, "uncounted_gaps", report->uncounted_gaps);
	json_integer(json, "late_events", report->late_events);
	json_integer(json, "damaged_lines", report->damaged_lines);
	json_integer(json, "damaged_places", report->damaged_places);
	json_bool(json, "cut_short", report_is_cut(report));
	json_bool(json, "whole", !report_is_incomplete(report));
	json_string(json, "filter", *filter.text ? filter.text : NULL);
	json_optional(json, "exit_status", report_exit_status(report),
		      report_exit_status(report) >= 0);
	print_gpus(json, report);

	json_begin_array(json, "processes");
	for (size_t i = 0; i < report->process_count; i++)
		print_process(json, report, report->processes[i]);
	yajl_gen_array_close(json);

	print_waits(json, report);
	print_objects(json, report);
	spans_print_json(report, json);
	print_recording(json, report);
	print_notes(json, report);
	yajl_gen_map_close(json);
}

void report_print_json(const struct report *report, struct writer *writer)
{
	yajl_gen json = json_open(writer, true);

	report_to_json(report, json, NULL);
	yajl_gen_free(json);
}
