// SPDX-License-Identifier: MIT
/* A capture as Perfetto's tracks. Each request's serial is its flow. */
#include <stdio.h>

#include "output/perfetto.h"
#include "base/phrase.h"
#include "output/report.h"

/* Perfetto drops slices that nest much deeper. */
#define DEPTH_MAX 128

struct engine_tracks {
	struct lanes running;
	struct lanes requests;
};

struct process_tracks {
	uint64_t key; /* the pid, or 0 */
	uint64_t track;
	uint64_t submits;
	struct lanes waits; /* of unknown threads */
	struct lanes spans;
	UT_hash_handle hh;
};

struct thread_track {
	uint64_t key; /* the pid and the tid */
	uint64_t track;
	uint64_t free_from_ns;
	UT_hash_handle hh;
};

struct exporter {
	struct picture picture;
	const struct report *report;
	struct perfetto perfetto;
	struct engine_tracks *engines[ENGINES_MAX];
	struct process_tracks *processes;
	struct thread_track *threads;
	uint64_t *counters; /* by row */
	size_t counter_count;
	uint64_t gpu;
	uint64_t marks;
	uint64_t frequency;
};

static uint64_t gpu_track(struct exporter *exporter)
{
	if (!exporter->gpu)
		exporter->gpu = perfetto_track(&exporter->perfetto, 0,
					       exporter->report->simulated ? "GPU (SIMULATED)" :
									     "GPU");
	return exporter->gpu;
}

static struct engine_tracks *of_engine(struct exporter *exporter, const struct engine *engine)
{
	struct engine_tracks **tracks = &exporter->engines[engine->index];
	struct phrase name = phrase_engine(engine, engine->device != 0);

	if (!*tracks) {
		*tracks = xalloc(sizeof(**tracks));
		(*tracks)->running.parent = (*tracks)->requests.parent = gpu_track(exporter);
		snprintf((*tracks)->running.name, PERFETTO_NAME_SIZE, "%.64s", name.text);
		snprintf((*tracks)->requests.name, PERFETTO_NAME_SIZE, "%.64s requests", name.text);
	}
	return *tracks;
}

static struct process_tracks *of_pid(struct exporter *exporter, uint64_t pid, const char *name)
{
	struct process_tracks *tracks = hash_find(exporter->processes, pid);

	if (!tracks) {
		uint64_t track = pid ? perfetto_process(&exporter->perfetto, pid, name) :
				       gpu_track(exporter);

		tracks = xalloc(sizeof(*tracks));
		*tracks = (struct process_tracks){ pid, track, .waits = { track, .name = "waits" },
						   .spans = { track, .name = "GPU spans" } };
		hash_add(exporter->processes, tracks);
	}
	return tracks;
}

static struct process_tracks *of_process(struct exporter *exporter, const struct process *process)
{
	return of_pid(exporter, process ? process->pid : 0,
		      process && process->is_named ? process->name : NULL);
}

static void label_request(struct perfetto_label *label, const struct process *process, uint32_t ctx,
			  uint32_t seqno)
{
	label_number(label, "ctx", ctx ?: NO_TIME);
	label_number(label, "seqno", seqno);
	label_number(label, process && process->is_thread ? "tid" : "pid",
		     process ? process->pid : NO_TIME);
	label_text(label, "process", process && process->is_named ? process->name : NULL);
}

static void put_slice(struct exporter *exporter, uint64_t track, uint64_t begin_ns, uint64_t end_ns,
		      const struct perfetto_label *label)
{
	perfetto_begin(&exporter->perfetto, track, begin_ns, label);
	perfetto_end(&exporter->perfetto, track, end_ns, NULL);
}

static void put_in_lane(struct exporter *exporter, struct lanes *lanes, uint64_t begin_ns,
			uint64_t end_ns, const struct perfetto_label *label)
{
	put_slice(exporter, perfetto_lane(&exporter->perfetto, lanes, begin_ns, end_ns), begin_ns,
		  end_ns, label);
}

static void on_slice(void *context, const struct slice *slice)
{
	const struct request *request = slice->request;
	bool is_inferred = slice->engine->basis != BASIS_MEASURED ||
			   request->run_basis == BASIS_INFERRED;
	struct phrase name = phrase_marked(phrase_process(request->process), is_inferred);
	struct perfetto_label label = { "execution", name.text, .flow = request->serial };

	label_request(&label, request->process, request->ctx, request->seqno);
	label_text(&label, "basis", basis_name(is_inferred ? BASIS_INFERRED : BASIS_MEASURED));
	put_in_lane(context, &of_engine(context, slice->engine)->running, slice->start_ns,
		    slice->end_ns, &label);
}

static uint64_t since_submit(const struct request *request, uint64_t time_ns, bool is_known)
{
	return is_known && time_ns != NO_TIME && time_ns >= request->submit_ns ?
		       time_ns - request->submit_ns :
		       NO_TIME;
}

static void on_request(void *context, const struct request *request)
{
	struct exporter *exporter = context;
	struct process_tracks *process = of_process(exporter, request->process);
	uint64_t end_ns = MAX(request->complete_ns == NO_TIME ? exporter->report->last_ns :
								request->complete_ns,
			      request->submit_ns);
	struct perfetto_label label = { "submit", "submit", .flow = request->serial };

	label_request(&label, request->process, request->ctx, request->seqno);
	process->submits = process->submits ?:
					      perfetto_track(&exporter->perfetto, process->track,
							     "GPU submits");
	perfetto_instant(&exporter->perfetto, process->submits, request->submit_ns, &label);

	label.category = "request";
	label.name = request->complete_ns == NO_TIME ? "request (unfinished)" :
		     request->complete_basis	     ? "request" :
						       "request (until retired)";
	label.flow = 0;
	label_number(&label, "ready_after_ns", since_submit(request, request->ready_ns, true));
	label_number(&label, "started_after_ns",
		     since_submit(request, request->start_ns, request->start_basis));
	label_number(&label, "run_ns", request->run_basis ? request->run_ns : NO_TIME);
	label_number(&label, "preemptions", request->preemptions ?: NO_TIME);
	label_text(&label, "end_basis", basis_name(request->complete_basis));
	label_text(&label, "guilty", request->guilty ? "of a reset" : NULL);
	put_in_lane(exporter, &of_engine(exporter, request->engine)->requests, request->submit_ns,
		    end_ns, &label);
}

static uint64_t track_for_wait(struct exporter *exporter, const struct wait *wait)
{
	struct process_tracks *process = of_process(exporter, wait->process);
	uint64_t key = process->key << 32 | wait->tid;
	struct thread_track *thread = hash_find(exporter->threads, key);

	if (!thread && process->key && wait->tid) {
		thread = xalloc(sizeof(*thread));
		thread->key = key;
		thread->track = perfetto_thread(&exporter->perfetto, process->key, wait->tid);
		hash_add(exporter->threads, thread);
	}
	if (!thread || thread->free_from_ns > wait->begin_ns)
		return perfetto_lane(&exporter->perfetto, &process->waits, wait->begin_ns,
				     wait->end_ns);
	thread->free_from_ns = wait->end_ns;
	return thread->track;
}

static void on_wait(void *context, const struct wait *wait)
{
	struct exporter *exporter = context;
	struct perfetto_label label = { "wait",
					.name = wait->unfinished ? "wait (unfinished)" : "wait" };
	struct sentence explanation = sentence_wait(wait);
	uint64_t track = track_for_wait(exporter, wait);

	label_request(&label, wait->process, wait->ctx, wait->seqno);
	label_text(&label, "explanation", explanation.text);
	put_slice(exporter, track, wait->begin_ns, wait->end_ns, &label);
	if (!wait->unfinished)
		perfetto_instant(&exporter->perfetto, track, wait->end_ns,
				 &(struct perfetto_label){ "wake-up", "wake-up",
							   .flow = wait->serial });
}

/* A span that overlaps its neighbour, or came from an earlier batch, gets a lane of its own. */
static void on_batch(void *context, const struct span_batch *batch, const struct tie *tie)
{
	struct exporter *exporter = context;
	struct lanes *lanes = &of_process(exporter, tie ? tie->process : NULL)->spans;
	uint64_t track = perfetto_lane(&exporter->perfetto, lanes, batch->begin_ns, batch->end_ns),
		 ends[DEPTH_MAX];
	size_t depth = 0;

	for (const struct span *span = batch->spans; span < batch->spans + batch->count; span++) {
		struct perfetto_label label = { "span", .name = span->name };

		if (tie && !span->depth) {
			label_number(&label, "request_ctx", tie->ctx);
			label_number(&label, "request_seqno", tie->seqno);
		}
		label_params(&label, span->params);

		while (depth && ends[depth - 1] <= span->begin_ns && ends[depth - 1] < span->end_ns)
			perfetto_end(&exporter->perfetto, track, ends[--depth], NULL);
		if (span->self_ns == NO_TIME || depth == DEPTH_MAX ||
		    (depth && ends[depth - 1] < span->end_ns)) {
			put_in_lane(exporter, lanes, span->begin_ns, span->end_ns, &label);
		} else if (span->is_instant) {
			perfetto_instant(&exporter->perfetto, track, span->begin_ns, &label);
		} else {
			perfetto_begin(&exporter->perfetto, track, span->begin_ns, &label);
			ends[depth++] = span->end_ns;
		}
	}
	while (depth)
		perfetto_end(&exporter->perfetto, track, ends[--depth], NULL);
}

/* A value is drawn from its time on, so that is where its period began. */
static void on_counter(void *context, const struct counter_row *row,
		       const struct counter_point *point)
{
	struct exporter *exporter = context;

	exporter->counters = xextend(exporter->counters, &exporter->counter_count, row->index,
				     sizeof(*exporter->counters));
	if (!exporter->counters[row->index])
		exporter->counters[row->index] =
			perfetto_counter_track(&exporter->perfetto,
					       of_pid(exporter, row->pid, row->comm)->track,
					       row->name);
	perfetto_value(&exporter->perfetto, exporter->counters[row->index],
		       point->time_ns - point->period_ns, point->value);
}

static void on_event(void *context, const struct event *event)
{
	struct exporter *exporter = context;
	struct perfetto_label label = { "event", .name = event_types[event->id].name };

	if (event->id == I915_TRACE_FREQUENCY) {
		exporter->frequency = exporter->frequency ?:
					      perfetto_counter_track(&exporter->perfetto,
								     gpu_track(exporter),
								     "frequency_mhz");
		perfetto_value(&exporter->perfetto, exporter->frequency, event->time_ns,
			       (double)event->value[FIELD(MHZ)]);
		return;
	}

	for_each_bit(field, event->known)
		label_number(&label, field_types[field].key, event->value[field]);
	label_text(&label, "process", event->comm);
	exporter->marks = exporter->marks ?:
					    perfetto_track(&exporter->perfetto, gpu_track(exporter),
							   "resets and losses");
	perfetto_instant(&exporter->perfetto, exporter->marks, event->time_ns, &label);
}

/* A trace that is of a part must not look whole. */
static void put_notes(struct exporter *exporter)
{
	const struct report *report = exporter->report;
	char *notes[REPORT_NOTES_MAX];
	uint64_t track;

	if (!report_is_incomplete(report) && !*report_filter_describe(report->filter).text)
		return;
	track = perfetto_track(&exporter->perfetto, gpu_track(exporter),
			       report_is_incomplete(report) ? "INCOMPLETE: notes" :
							      "FILTERED: notes");
	for (size_t i = 0, count = report_notes(report, notes); i < count; i++) {
		perfetto_instant(&exporter->perfetto, track, report->from_ns,
				 &(struct perfetto_label){ "note", .name = notes[i] });
		free(notes[i]);
	}
}

static void free_process(struct process_tracks *tracks)
{
	free(tracks->waits.lanes);
	free(tracks->spans.lanes);
	free(tracks);
}

static int end(struct picture *picture, bool has_failed)
{
	struct exporter *exporter = container_of(picture, struct exporter, picture);

	if (!has_failed) {
		gpu_track(exporter);
		put_notes(exporter);
	}
	for (size_t i = 0; i < ENGINES_MAX; i++) {
		if (exporter->engines[i]) {
			free(exporter->engines[i]->running.lanes);
			free(exporter->engines[i]->requests.lanes);
		}
		free(exporter->engines[i]);
	}
	hash_free(exporter->processes, free_process);
	hash_free(exporter->threads, free);
	free(exporter->counters);
	free(exporter);
	return 0;
}

struct picture *report_begin_perfetto(struct report *report, struct writer *writer)
{
	struct exporter *exporter = xalloc(sizeof(*exporter));

	exporter->picture.end = end;
	exporter->report = report;
	exporter->perfetto.writer = writer;
	report->observer = (struct report_observer){ on_slice,	 on_request, on_wait, on_batch,
						     on_counter, on_event,   exporter };
	return &exporter->picture;
}
