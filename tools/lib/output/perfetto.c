// SPDX-License-Identifier: MIT
#include "output/perfetto.h"

#include <perfetto.pb-c.h>

#include "base/text.h"
#include "spans/span.h"

#define SEQUENCE_ID   1
#define STATE_CLEARED 1
#define TEXT_MAX      1024

/* The first lanes are tried first, to keep them few. In a deep queue that would be slow. */
#define FIRST_LANES 64

void label_text(struct perfetto_label *label, const char *name, const char *text)
{
	if (text && label->count < PERFETTO_ARGUMENTS_MAX)
		label->arguments[label->count++] = (struct perfetto_argument){ name, text, 0 };
}

void label_number(struct perfetto_label *label, const char *name, uint64_t number)
{
	if (number != NO_TIME && label->count < PERFETTO_ARGUMENTS_MAX)
		label->arguments[label->count++] = (struct perfetto_argument){ name, NULL, number };
}

void label_params(struct perfetto_label *label, const char *params)
{
	for_each_param(key, params)
		label_text(label, key, param_value(key));
}

struct sink {
	ProtobufCBuffer buffer;
	struct writer *writer;
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes)
{
	writer_write(container_of(buffer, struct sink, buffer)->writer, (const char *)bytes, size);
}

/* Traces that follow one another are one trace. */
static void put(struct perfetto *perfetto, Pf__Packet *packet)
{
	struct sink sink = { { append }, perfetto->writer };
	Pf__Trace trace = PF__TRACE__INIT;

	packet->sequence_id = SEQUENCE_ID;
	packet->has_sequence_flags = !perfetto->has_begun;
	packet->sequence_flags = STATE_CLEARED;
	perfetto->has_begun = true;
	trace.n_packet = 1;
	trace.packet = &packet;
	pf__trace__pack_to_buffer(&trace, &sink.buffer);
}

static char *valid(char out[TEXT_MAX], const char *text)
{
	return text && text_utf8(out, TEXT_MAX, text) ? out : NULL;
}

static uint64_t put_track(struct perfetto *perfetto, Pf__Track *track, uint64_t parent,
			  const char *name)
{
	Pf__Packet packet = PF__PACKET__INIT;
	char text[TEXT_MAX];

	track->uuid = ++perfetto->last_track;
	track->has_parent = parent != 0;
	track->parent = parent;
	track->name = valid(text, name);
	packet.track = track;
	put(perfetto, &packet);
	track->name = NULL;
	return track->uuid;
}

uint64_t perfetto_track(struct perfetto *perfetto, uint64_t parent, const char *name)
{
	return put_track(perfetto, &(Pf__Track)PF__TRACK__INIT, parent, name);
}

uint64_t perfetto_counter_track(struct perfetto *perfetto, uint64_t parent, const char *name)
{
	Pf__Track track = PF__TRACK__INIT;

	track.counter = &(Pf__Counter)PF__COUNTER__INIT;
	return put_track(perfetto, &track, parent, name);
}

uint64_t perfetto_process(struct perfetto *perfetto, uint32_t pid, const char *name)
{
	Pf__Track track = PF__TRACK__INIT;
	char text[TEXT_MAX];

	track.process = &(Pf__Process)PF__PROCESS__INIT;
	track.process->pid = (int32_t)(pid & INT32_MAX);
	track.process->name = valid(text, name);
	return put_track(perfetto, &track, 0, NULL);
}

uint64_t perfetto_thread(struct perfetto *perfetto, uint32_t pid, uint32_t tid)
{
	Pf__Track track = PF__TRACK__INIT;

	track.thread = &(Pf__Thread)PF__THREAD__INIT;
	track.thread->pid = (int32_t)(pid & INT32_MAX);
	track.thread->tid = (int32_t)(tid & INT32_MAX);
	return put_track(perfetto, &track, 0, NULL);
}

static size_t find_lane(const struct lanes *lanes, uint64_t begin_ns)
{
	for (size_t i = 0; i < MIN(lanes->count, FIRST_LANES); i++)
		if (lanes->lanes[i].free_from_ns <= begin_ns)
			return i;
	for (size_t i = 1; lanes->count > FIRST_LANES && i <= 2 * FIRST_LANES; i++)
		if (lanes->lanes[(lanes->last_used + i) % lanes->count].free_from_ns <= begin_ns)
			return (lanes->last_used + i) % lanes->count;
	return lanes->count;
}

uint64_t perfetto_lane(struct perfetto *perfetto, struct lanes *lanes, uint64_t begin_ns,
		       uint64_t end_ns)
{
	size_t index = find_lane(lanes, begin_ns);

	if (index == lanes->count) {
		lanes->lanes = xextend(lanes->lanes, &lanes->capacity, lanes->count++,
				       sizeof(*lanes->lanes));
		lanes->lanes[index].track = perfetto_track(perfetto, lanes->parent, lanes->name);
	}
	lanes->last_used = index;
	lanes->lanes[index].free_from_ns = end_ns;
	return lanes->lanes[index].track;
}

static void put_event(struct perfetto *perfetto, Pf__Event *event, uint64_t track, uint64_t time_ns)
{
	Pf__Packet packet = PF__PACKET__INIT;

	event->track = track;
	packet.has_timestamp = true;
	packet.timestamp = time_ns;
	packet.event = event;
	put(perfetto, &packet);
}

static void put_labelled(struct perfetto *perfetto, Pf__Event__Type type, uint64_t track,
			 uint64_t time_ns, const struct perfetto_label *label)
{
	Pf__Annotation annotations[PERFETTO_ARGUMENTS_MAX], *pointers[PERFETTO_ARGUMENTS_MAX];
	char texts[PERFETTO_ARGUMENTS_MAX][TEXT_MAX], name[TEXT_MAX],
		*category = (char *)label->category;
	Pf__Event event = PF__EVENT__INIT;
	uint64_t flows[] = { label->flow, label->second_flow };

	for (size_t i = 0; i < label->count; i++) {
		pf__annotation__init(pointers[i] = &annotations[i]);
		annotations[i].name = (char *)label->arguments[i].name;
		annotations[i].text = valid(texts[i], label->arguments[i].text);
		annotations[i].has_number = !annotations[i].text;
		annotations[i].number = label->arguments[i].number;
	}
	event.type = type;
	event.name = valid(name, label->name);
	event.n_annotations = label->count;
	event.annotations = pointers;
	event.n_categories = category != NULL;
	event.categories = &category;
	event.n_flows = !!flows[0] + !!flows[1];
	event.flows = flows;
	put_event(perfetto, &event, track, time_ns);
}

void perfetto_begin(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		    const struct perfetto_label *label)
{
	put_labelled(perfetto, PF__EVENT__TYPE__BEGIN, track, time_ns, label);
}

void perfetto_end(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		  const struct perfetto_label *label)
{
	static const struct perfetto_label none;

	put_labelled(perfetto, PF__EVENT__TYPE__END, track, time_ns, label ?: &none);
}

void perfetto_instant(struct perfetto *perfetto, uint64_t track, uint64_t time_ns,
		      const struct perfetto_label *label)
{
	put_labelled(perfetto, PF__EVENT__TYPE__INSTANT, track, time_ns, label);
}

void perfetto_value(struct perfetto *perfetto, uint64_t track, uint64_t time_ns, double value)
{
	Pf__Event event = PF__EVENT__INIT;

	event.type = PF__EVENT__TYPE__COUNTER;
	event.has_value = true;
	event.value = value;
	put_event(perfetto, &event, track, time_ns);
}
