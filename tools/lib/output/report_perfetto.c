// SPDX-License-Identifier: MIT
/* A capture as a Perfetto trace. Each request's serial is its flow. */
#include <stdio.h>

#include "analysis/frames/hitch_explanation.h"
#include "output/perfetto.h"
#include "output/tracks.h"

/* Perfetto drops slices that nest much deeper. */
#define DEPTH_MAX 128

/* Something that has been given a Perfetto track, or several as lanes. */
struct place {
	uint64_t key;
	uint64_t track;
	uint64_t free_from_ns; /* of a thread's track */
	struct lanes lanes;
	UT_hash_handle hh;
};

struct exporter {
	struct picture picture;
	struct perfetto perfetto;
	struct place *places;
	uint64_t wait_track; /* of the last wait */

	/* The batch of spans that is being drawn. */
	uint64_t span_track;
	uint64_t ends_ns[DEPTH_MAX];
	size_t depth;
};

static struct place *place_of(struct exporter *exporter, const char *kind, uint64_t id)
{
	uint64_t key = hash_text(kind) + id;
	struct place *place = hash_find(exporter->places, key);

	if (!place) {
		place = xalloc(sizeof(*place));
		place->key = key;
		hash_add(exporter->places, place);
	}
	return place;
}

/* A pid of 0 gives the GPU's own track. */
static uint64_t parent_track(struct exporter *exporter, uint64_t pid, const char *name)
{
	struct place *place = place_of(exporter, "process", pid);
	bool is_simulated = exporter->picture.report->provenance.source.simulated;

	if (!place->track)
		place->track = pid ? perfetto_process(&exporter->perfetto, pid, name) :
				     perfetto_track(&exporter->perfetto, 0,
						    is_simulated ? "GPU (SIMULATED)" : "GPU");
	return place->track;
}

static struct place *place_for(struct exporter *exporter, const struct item *item)
{
	const struct track *track = item->track;
	const struct engine *engine = track->owner == OF_ENGINE ? item->engine : NULL;
	const struct process *process = engine || item->screen ? NULL : item->process;
	const struct counter_row *counter = item->counter;
	uint64_t pid = counter ? counter->pid : process ? process->pid : 0;
	struct place *place = place_of(exporter,
				       track->title && !item->screen ? track->title : track->kind,
				       item->screen ? item->screen->index :
				       counter	    ? counter->index :
				       engine	    ? engine->index :
						      pid);

	if (!place->lanes.parent) {
		place->lanes.parent = parent_track(exporter, pid,
						   counter			? counter->comm :
						   process && process->is_named ? process->name :
										  NULL);
		snprintf(place->lanes.name, sizeof(place->lanes.name), "%.64s%s",
			 item->screen ? phrase_screen(item->screen).text :
			 engine	      ? phrase_engine(engine, engine->device != 0).text :
					"",
			 track->title ?: item->name);
	}
	return place;
}

static struct perfetto_label label_of(const struct item *item)
{
	struct perfetto_label label = { item->track->category, item->name,
					.flow = item->is_linked ? item->serial : 0 };
	const struct process *process = item->process;
	const struct figure *value = item->values;

	label.second_flow = item->dependent_serial;
	for_each_bit(field,
		     item->event ? item->event->known & (I915_TRACE_BIT(FIELD_COUNT) - 1) : 0)
		label_number(&label, field_types[field].key, item->event->value[field]);
	for (const char *const *key = item->track->keys; *key; key++, value++) {
		if (**key != '_' && value->basis && value->unit == UNIT_TEXT)
			label_text(&label, *key, value->text);
		else if (**key != '_' && value->basis)
			label_number(&label, *key, value->number);
		if (process && !strcmp(*key, "seqno")) {
			label_number(&label, process->is_thread ? "tid" : "pid", process->pid);
			label_text(&label, "process", process->is_named ? process->name : NULL);
		}
	}
	if (item->span)
		label_params(&label, item->span->params);
	return label;
}

/* A thread's own track takes an item if it is free. Anything else goes in a lane. */
static void draw_bar(struct exporter *exporter, struct place *place, const struct item *item,
		     const struct perfetto_label *label)
{
	uint64_t end_ns = MAX(item->end_ns == NO_TIME ? exporter->picture.report->scope.last_ns :
							item->end_ns,
			      item->begin_ns);
	struct place *thread = item->tid && item->process ?
				       place_of(exporter, "thread",
						item->process->pid << 32 | item->tid) :
				       NULL;
	uint64_t track;

	if (thread && !thread->track)
		thread->track = perfetto_thread(&exporter->perfetto, item->process->pid, item->tid);
	if (thread && thread->free_from_ns <= item->begin_ns) {
		thread->free_from_ns = end_ns;
		track = thread->track;
	} else if (item->is_exclusive) {
		/* Perfetto sorts by time alone, so this end must come before a begin that is already written. */
		end_ns -= end_ns < place->free_from_ns && end_ns > item->begin_ns;
		place->free_from_ns = MAX(place->free_from_ns, end_ns);
		track = perfetto_lane(&exporter->perfetto, &place->lanes, NO_TIME, end_ns);
	} else {
		track = perfetto_lane(&exporter->perfetto, &place->lanes, item->begin_ns, end_ns);
	}
	perfetto_begin(&exporter->perfetto, track, item->begin_ns, label);
	perfetto_end(&exporter->perfetto, track, end_ns, NULL);
	exporter->wait_track = track;
}

/* A span that overlaps its neighbour, or came from an earlier batch, gets a lane of its own. */
static void draw_span(struct exporter *exporter, struct place *place, const struct item *item,
		      const struct perfetto_label *label)
{
	const struct span_batch *batch = item->batch;
	const struct span *span = item->span;
	struct perfetto *perfetto = &exporter->perfetto;
	uint64_t *ends = exporter->ends_ns;
	size_t depth = exporter->depth;

	if (span == batch->spans)
		exporter->span_track = perfetto_lane(perfetto, &place->lanes, batch->begin_ns,
						     batch->end_ns);
	while (depth && ends[depth - 1] <= span->begin_ns && ends[depth - 1] < span->end_ns)
		perfetto_end(perfetto, exporter->span_track, ends[--depth], NULL);

	if (span->self_ns == NO_TIME || depth == DEPTH_MAX ||
	    (depth && ends[depth - 1] < span->end_ns)) {
		draw_bar(exporter, place, item, label);
	} else if (span->is_instant) {
		perfetto_instant(perfetto, exporter->span_track, span->begin_ns, label);
	} else {
		perfetto_begin(perfetto, exporter->span_track, span->begin_ns, label);
		ends[depth++] = span->end_ns;
	}
	while (depth && span == batch->spans + batch->count - 1)
		perfetto_end(perfetto, exporter->span_track, ends[--depth], NULL);
	exporter->depth = depth;
}

static void draw(struct picture *picture, const struct item *item)
{
	struct exporter *exporter = container_of(picture, struct exporter, picture);
	struct perfetto *perfetto = &exporter->perfetto;
	struct perfetto_label label = label_of(item);
	bool ends_wait = item->track->owner == OF_THREAD && item->track->shape == SHAPE_INSTANT;
	struct place *place;

	if (!item->track->category && item->track->shape != SHAPE_VALUE)
		return;
	place = ends_wait ? NULL : place_for(exporter, item);
	if (ends_wait) {
		perfetto_instant(perfetto, exporter->wait_track, item->begin_ns, &label);
	} else if (item->track->shape == SHAPE_BAR) {
		(item->span ? draw_span : draw_bar)(exporter, place, item, &label);
	} else if (item->track->shape == SHAPE_INSTANT) {
		place->track = place->track ?:
					      perfetto_track(perfetto, place->lanes.parent,
							     place->lanes.name);
		perfetto_instant(perfetto, place->track, item->begin_ns, &label);
	} else {
		place->track = place->track ?:
					      perfetto_counter_track(perfetto, place->lanes.parent,
								     place->lanes.name);
		perfetto_value(perfetto, place->track, item->begin_ns, item->values[0].real);
	}
}

/* A trace that is of a part must not look whole. */
static void put_notes(struct exporter *exporter, const struct report *report)
{
	bool is_whole = figure_at(report->figures, "whole")->number;
	uint64_t track = parent_track(exporter, 0, NULL);

	if (is_whole && !figure_at(report->figures, "filter")->basis)
		return;
	track = perfetto_track(&exporter->perfetto, track,
			       is_whole ? "FILTERED: notes" : "INCOMPLETE: notes");
	for_each_row(note, report->figures, "notes")
		perfetto_instant(&exporter->perfetto, track, report->scope.from_ns,
				 &(struct perfetto_label){ "note", .name = note->text });
}

static void free_place(struct place *place)
{
	free(place->lanes.lanes);
	free(place);
}

static int end(struct picture *picture, bool has_failed)
{
	struct exporter *exporter = container_of(picture, struct exporter, picture);

	if (!has_failed)
		put_notes(exporter, picture->report);
	hash_free(exporter->places, free_place);
	free(exporter);
	return 0;
}

struct picture *report_begin_perfetto(struct report *report, struct writer *writer)
{
	struct exporter *exporter = xalloc(sizeof(*exporter));

	exporter->picture = (struct picture){ draw, .end = end };
	exporter->perfetto.writer = writer;
	picture_observe(&exporter->picture, report);
	return &exporter->picture;
}
