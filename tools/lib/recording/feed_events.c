// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/hash.h"
#include "capture/stream.h"
#include "device/proc.h"
#include "recording/feeds.h"

#define RECORD_SIZE  sizeof(struct i915_trace_event)
#define READ_RECORDS 2048

#define NAMES_MAX 65536

struct known_name {
	uint64_t key; /* the pid */
	struct i915_trace_event records[3]; /* the last is its "process" event, or zeros */
	uint64_t chunk; /* the last chunk that included this name */
	UT_hash_handle hh;
};

static void note_name(struct event_feed *feed, const struct i915_trace_event *record)
{
	struct known_name *name = hash_find(feed->names, record->arg2);

	if (!name) {
		name = hash_recycle(feed->names, NAMES_MAX);
		*name = (struct known_name){ .key = record->arg2 };
		hash_add(feed->names, name);
	}
	name->records[MIN(record->id - I915_TRACE_TASK_NAME, 2)] = *record;
	name->chunk = feed->chunks;
}

static bool is_name(const struct i915_trace_event *record)
{
	return record->id == I915_TRACE_TASK_NAME || record->id == I915_TRACE_TASK_NAME_TAIL;
}

static struct known_name *name_of(struct event_feed *feed, const struct i915_trace_event *record)
{
	if (record->id >= EVENT_ID_LIMIT || !(event_types[record->id].extras & I915_TRACE_F(PID)))
		return NULL;
	return hash_find(feed->names, i915_trace_get(record, FIELD(PID)));
}

static char *put_record(char *out, struct i915_trace_event record, uint64_t time_ns)
{
	record.time = time_ns;
	return mempcpy(out, &record, sizeof(record));
}

/* Writes a chunk's context: the stream header, the mask, and the process names that it uses. */
static size_t describe(void *context, const char *data, size_t size, char out[CHUNK_CONTEXT_MAX])
{
	const struct i915_trace_event *records = (const void *)data;
	struct event_feed *feed = context;
	uint64_t time_ns = size ? MIN(feed->chunk_ns, records->time) : feed->chunk_ns;
	char *end = put_record(out, feed->header, time_ns);

	if (feed->mask.id)
		end = put_record(end, feed->mask, time_ns);
	feed->chunks++;
	for (const struct i915_trace_event *record = records; record < records + size / RECORD_SIZE;
	     record++) {
		struct known_name *name = name_of(feed, record);

		feed->chunk_ns = MAX(feed->chunk_ns, record->time);
		if (record->id == I915_TRACE_MASK)
			feed->mask = *record;
		if (is_name(record) || record->id == I915_TRACE_PROCESS)
			note_name(feed, record);
		if (!name || name->chunk == feed->chunks ||
		    end + sizeof(name->records) > out + CHUNK_CONTEXT_MAX)
			continue;
		name->chunk = feed->chunks;
		for (size_t i = 0; i < ARRAY_SIZE(name->records) && name->records[i].id; i++)
			end = put_record(end, name->records[i], time_ns);
	}
	feed->chunk_ns = MAX(feed->chunk_ns, monotonic_ns() - LIVE_DELAY_MAX_NS);
	return end - out;
}

static void judge(struct event_feed *feed, uint32_t pid)
{
	uint32_t *judged = &feed->judged[pid % ARRAY_SIZE(feed->judged)];

	if (*judged != pid && !proc_descends_from("", pid, proc_self()))
		recording_add_detail(feed->recording, "outsider", path_of("%u", pid).text);
	*judged = pid;
}

static void see(struct event_feed *feed, const struct i915_trace_event *record)
{
	struct event event;

	feed->last_ns = MAX(feed->last_ns, record->time);
	if (is_name(record) && feed->notes_outsiders)
		judge(feed, record->arg2);
	if (!stream_decode(record, &feed->continuation, &event))
		return;

	if (event.id == I915_TRACE_MASK) {
		feed->mask_changed |= !!(feed->last_mask & ~event.value[FIELD(EVENTS)] &
					 feed->wanted);
		feed->last_mask = event.value[FIELD(EVENTS)];
	}
	feed->lost += event_get(&event, FIELD(LOST));
	if (event_has(&event, FIELD(MISSED)))
		feed->missed += event_get(&event, FIELD(LOST));
	feed->events += event.id != I915_TRACE_MASK && event.id != I915_TRACE_LOSS;
	feed->has_reset |= event.id == I915_TRACE_RESET;
	feed->requests += event.id == I915_TRACE_SUBMIT;
	if (event.id == I915_TRACE_PROCESS)
		lineage_feed_process(feed->lineage, event_get(&event, FIELD(PID)),
				     event_get(&event, FIELD(PARENT)),
				     event_get(&event, FIELD(CGROUP)), NULL);
	if (event_has(&event, FIELD(TID)) &&
	    event.value[FIELD(TID)] != event_get(&event, FIELD(PID)))
		lineage_feed_thread(feed->lineage, event.value[FIELD(TID)]);
	buffer_feed_see(feed->buffers, &event);
	if (feed->trigger)
		trigger_see(feed->trigger, &event);
}

/* Returns 1 if there may be more from before @until_ns, 0 if not, or an error. */
static int read_some(struct event_feed *feed, uint64_t until_ns)
{
	static struct i915_trace_event records[READ_RECORDS];
	ssize_t size = TEMP_FAILURE_RETRY(read(feed->live.fd, records, sizeof(records)));
	size_t count = MAX(size, 0) / RECORD_SIZE, first = 0;

	if (size < 0 && errno == ENODEV)
		return fail(
			errno,
			"the GPU has been unbound from its driver\nWhat came before has been kept.");
	if (size < 0 && errno != EAGAIN)
		return fail(errno, "cannot read the events: %m");
	if (!size && until_ns != NO_TIME)
		return fail(EIO, "the process that reads tracefs has died");
	if (!count)
		return 0;

	if (!feed->header.time) {
		feed->header = records[first++];
		feed->chunk_ns = feed->header.time;
	}
	for (size_t i = first; i < count; i++)
		see(feed, &records[i]);
	recording_add(feed->recording, PART_EVENTS, records, size);
	return records[count - 1].time <= until_ns;
}

static int read_until(struct event_feed *feed, uint64_t until_ns)
{
	int ret;

	while ((ret = read_some(feed, until_ns)) > 0)
		;
	return ret;
}

int event_feed_open(struct event_feed *feed, const struct gpu *gpu,
		    const struct selection *selection, bool without_module)
{
	int err = live_open(&feed->live, gpu, selection, without_module);

	if (err)
		return err;
	feed->wanted = selection->on;
	feed->recording->parts[PART_EVENTS].describe = describe;
	feed->recording->parts[PART_EVENTS].context = feed;
	return 0;
}

int event_feed_read(struct event_feed *feed)
{
	uint64_t now_ns = monotonic_ns();
	int err = feed->header.time ? 0 : MIN(read_some(feed, now_ns), 0);

	fcntl(feed->live.fd, F_SETFL, O_NONBLOCK);
	err = err ?: read_until(feed, now_ns);
	if (feed->trigger)
		trigger_check(feed->trigger, now_ns - feed->live.ops->delay_ns);
	return err;
}

void event_feed_repeat_lineage(struct event_feed *feed)
{
	struct i915_trace_event *alive = NULL;
	size_t count = 0;

	/* Adding a detail can flush a chunk, and so change the names. */
	for (const struct known_name *name = feed->names; name; name = name->hh.next) {
		if (!name->records[2].id || !proc_stat("", name->key).parent)
			continue;
		alive = xappend(alive, count, sizeof(*alive));
		alive[count++] = name->records[2];
	}
	lineage_feed_forget(feed->lineage);
	for (const struct i915_trace_event *process = alive; count--; process++)
		lineage_feed_process(feed->lineage, i915_trace_get(process, FIELD(PID)),
				     i915_trace_get(process, FIELD(PARENT)),
				     i915_trace_get(process, FIELD(CGROUP)), NULL);
	free(alive);
}

int event_feed_close(struct event_feed *feed)
{
	int err = 0;

	if (live_stop(&feed->live)) {
		fcntl(feed->live.fd, F_SETFL, 0);
		err = read_until(feed, NO_TIME);
	}
	close(feed->live.fd);
	live_finish(&feed->live);
	return err;
}

void event_feed_free(struct event_feed *feed)
{
	hash_free(feed->names, free);
}
