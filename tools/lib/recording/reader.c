// SPDX-License-Identifier: MIT
/* Reads a recording as a source of events. Its other parts go to the sink as they are reached. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "capture/stream.h"
#include "recording/part_reader.h"
#include "recording/reader.h"
#include "spans/span_clock.h"
#include "spans/utrace.h"

struct span_feed {
	struct utrace *utrace;
	struct span_scale scale;
};

struct recording_source {
	struct source source;
	struct source *stream;
	struct part_input events;
	struct span_clock clock;
	struct span_feed feeds[2];
	bool told_of_clock;
	bool has_details;
	bool has_spans;
	bool has_begun;
	uint64_t began_ns; /* this and @ended_ns come from the details, or are 0 */
	uint64_t ended_ns;
	struct holding holding; /* its times are those of the last inventory */
};

static void take_detail(struct recording_source *recording, char *line)
{
	const struct source_sink *sink = &recording->source.sink;
	const char *key = strsep(&line, "=");

	recording->has_details |= !strcmp(key, "recorder");
	if (line && !strcmp(key, "spans"))
		recording->has_spans = true;
	if (line && !strcmp(key, "began_ns"))
		recording->began_ns = strtoull(line, NULL, 10);
	if (line && !strcmp(key, "ended_ns"))
		recording->ended_ns = strtoull(line, NULL, 10);
	if (line && sink->detail)
		sink->detail(sink->context, key, line);
}

static void take_counter(const struct source_sink *sink, char *line)
{
	struct counter_point point;
	char *name;

	point.time_ns = strtoull(line, &line, 10);
	point.period_ns = strtoull(line, &line, 10);
	point.pid = strtoul(line, &line, 10);
	point.value = strtod(line, &name);
	if (name == line || *name++ != ' ' || !isfinite(point.value) ||
	    point.period_ns > point.time_ns || !sink->counter)
		return;
	point.name = strsep(&name, " ");
	point.comm = name;
	sink->counter(sink->context, &point);
}

static void take_holding(struct recording_source *recording, char *line)
{
	const struct source_sink *sink = &recording->source.sink;
	struct holding *holding = &recording->holding;
	const char *kind = strsep(&line, " ");
	uint64_t *numbers[] = { &holding->obj, &holding->size, &holding->created_ns,
				&holding->used_ns };

	if (!line || !sink->holding)
		return;
	if (!strcmp(kind, "inventory")) {
		*holding = (struct holding){ HOLDING_INVENTORY,
					     .time_ns = strtoull(line, &line, 10) };
		holding->ended_ns = strtoull(line, &line, 10);
		holding->is_incomplete = strtoull(line, NULL, 10);
	} else if (!strcmp(kind, "buffer") || !strcmp(kind, "gone")) {
		holding->kind = strcmp(kind, "gone") ? HOLDING_BUFFER : HOLDING_GONE;
		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
			*numbers[i] = strtoull(line, &line, 10);
		for (holding->pid_count = 0;
		     holding->pid_count < HOLDERS_MAX &&
		     (holding->pids[holding->pid_count] = strtoul(line, &line, 10));)
			holding->pid_count++;
	} else {
		return;
	}
	sink->holding(sink->context, holding);
}

static uint64_t to_cpu(void *scale, uint64_t time_ns)
{
	return span_scale_cpu_ns(scale, time_ns);
}

static struct utrace *utrace_for(struct recording_source *recording, const struct chunk *chunk)
{
	struct span_feed *feed = &recording->feeds[chunk->part == PART_SPANS];

	if (!recording->clock.count) {
		if (!recording->told_of_clock)
			warning("%s has spans from before any reading of the GPU's clock, and they are left out",
				recording->events.input.name);
		recording->told_of_clock = true;
		return NULL;
	}

	feed->scale.clock = &recording->clock;
	if (!feed->utrace)
		feed->utrace = utrace_new(&recording->source.sink,
					  &(struct utrace_clock){ to_cpu, &feed->scale });
	if (chunk->after_gap)
		utrace_finish(feed->utrace);
	return feed->utrace;
}

static void take_other(struct part_input *events, struct chunk *chunk)
{
	struct recording_source *recording = container_of(events, struct recording_source, events);
	struct utrace *utrace = chunk->part == PART_MESA || chunk->part == PART_SPANS ?
					utrace_for(recording, chunk) :
					NULL;
	struct clock_point point;

	if (chunk->part == PART_CLOCK) {
		/* The "spans" detail may have been in a damaged chunk. */
		if (events->chunks.damaged_places && !recording->has_spans &&
		    !recording->has_details)
			take_detail(recording, (char[]){ "spans=yes" });
		for (size_t at = 0; at + sizeof(point) <= chunk->size; at += sizeof(point)) {
			memcpy(&point, chunk->data + at, sizeof(point));
			span_clock_add(&recording->clock, point);
		}
		return;
	}

	for (char *rest = chunk->part == PART_OA ? NULL : chunk->data, *line;
	     (line = strsep(&rest, "\n"));) {
		if (chunk->part == PART_DETAILS)
			take_detail(recording, line);
		else if (chunk->part == PART_COUNTERS && recording->has_begun)
			take_counter(&recording->source.sink, line);
		else if (chunk->part == PART_BUFFERS)
			take_holding(recording, line);
		else if (utrace)
			utrace_line(utrace, line);
	}
}

static void finish(struct recording_source *recording)
{
	struct source *source = &recording->source;
	const struct chunks *chunks = &recording->events.chunks;

	source->damaged_places = chunks->damaged_places;
	source->is_cut_short = !chunks->is_complete;
	source->end_ns = recording->ended_ns ?: chunks_watched_until(chunks);
	source->unpaired_marks = 0;
	for (size_t i = 0; i < ARRAY_SIZE(recording->feeds); i++)
		if (recording->feeds[i].utrace)
			source->unpaired_marks += utrace_finish(recording->feeds[i].utrace);
}

/* Open the stream only now: the chunks before it go to the sink, which is set after opening. */
static int recording_next(struct source *source, struct event *event)
{
	struct recording_source *recording = container_of(source, struct recording_source, source);
	int ret;

	if (!recording->stream) {
		ret = part_check(&recording->events) ?:
			      stream_open(&recording->events.input, &recording->stream);
		if (ret)
			return ret;
		source->simulated = recording->stream->simulated;
	}

	ret = recording->stream->next(recording->stream, event);
	if (ret > 0 && !recording->has_begun && source->sink.begin)
		source->sink.begin(source->sink.context, MAX(event->time_ns, recording->began_ns));
	recording->has_begun |= ret > 0;
	if (!ret)
		finish(recording);
	return ret;
}

static void recording_close(struct source *source)
{
	struct recording_source *recording = container_of(source, struct recording_source, source);

	if (recording->stream)
		recording->stream->close(recording->stream);
	for (size_t i = 0; i < ARRAY_SIZE(recording->feeds); i++)
		if (recording->feeds[i].utrace)
			utrace_free(recording->feeds[i].utrace);
	span_clock_free(&recording->clock);
	part_close(&recording->events);
	free(recording);
}

int recording_open(struct input *input, struct source **source)
{
	struct recording_source *recording = xalloc(sizeof(*recording));

	part_open(&recording->events, input, PART_EVENTS);
	recording->events.other = take_other;
	recording->source = (struct source){ recording_next, recording_close, .kind = "recording" };
	*source = &recording->source;
	return 0;
}
