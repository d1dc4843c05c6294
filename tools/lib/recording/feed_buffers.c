// SPDX-License-Identifier: MIT
#include "recording/feed_buffers.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/source.h"
#include "base/text.h"
#include "memory/from_module.h"

#define PERIOD_NS NS_PER_S
/* With very many buffers, inventories come further apart, so as to take no more than this part of the time. */
#define COST_PARTS 50
#define TOLD_MAX   (1u << 21)

struct told_buffer {
	uint64_t key;
	uint64_t summary; /* a hash of its size and holders */
	uint64_t since_ns; /* when it was made, or first listed */
	uint64_t used_ns;
	uint64_t inventory; /* the last that had it */
	UT_hash_handle hh;
};

static uint64_t mix(uint64_t summary, uint64_t number)
{
	return (summary ^ number) * 0x100000001b3;
}

static struct told_buffer *add_told(struct buffer_feed *feed, uint64_t key, uint64_t since_ns)
{
	struct told_buffer *told;

	if (HASH_COUNT(feed->told) == TOLD_MAX)
		return NULL;
	told = xalloc(sizeof(*told));
	*told = (struct told_buffer){ key, .since_ns = since_ns };
	hash_add(feed->told, told);
	return told;
}

static void forget(struct buffer_feed *feed, struct told_buffer *told)
{
	hash_remove(feed->told, told);
	free(told);
}

void buffer_feed_see(struct buffer_feed *feed, const struct event *event)
{
	struct told_buffer *told;

	if (!feed->gpu || !(I915_TRACE_BIT(event->id) & LIFE_EVENTS))
		return;
	told = hash_find(feed->told, event_get(event, FIELD(OBJ)));
	if (told)
		forget(feed, told);
	if (event->id != I915_TRACE_OBJECT_CREATE || !event_has(event, FIELD(PID)))
		return;
	told = add_told(feed, event_get(event, FIELD(OBJ)), event->time_ns);
	if (told)
		told->summary = mix(event_get(event, FIELD(SIZE)) << 22, event->value[FIELD(PID)]);
}

static void add_line(struct buffer_feed *feed, char *line)
{
	recording_add(feed->lineage->recording, PART_BUFFERS, line, text_end_line(line));
}

/* A buffer in use would be in every inventory, so this tells of a use only as its age doubles. */
static bool has_new_use(const struct told_buffer *told, const struct buffer *buffer, bool is_last)
{
	uint64_t told_ns = MAX(told->used_ns, told->since_ns);

	return buffer->used_ns > told->used_ns &&
	       (is_last || buffer->used_ns > told_ns + MAX(told_ns - told->since_ns, NS_PER_S));
}

static void add_buffer(struct buffer_feed *feed, const struct buffer *buffer, uint64_t time_ns,
		       bool is_last)
{
	struct told_buffer *told = hash_find(feed->told, buffer->key) ?:
					   add_told(feed, buffer->key, time_ns);
	size_t count = MIN(buffer->owner_count, HOLDERS_MAX);
	uint64_t summary = buffer->size << 22;
	char line[1024];

	if (!told)
		return;
	for (size_t i = 0; i < count; i++)
		summary = mix(summary, buffer->owners[i]->key);
	told->inventory = feed->inventories;
	if (summary == told->summary && !has_new_use(told, buffer, is_last) &&
	    feed->inventories > 1)
		return;

	told->summary = summary;
	told->used_ns = buffer->used_ns;
	snprintf(line, sizeof(line), "buffer %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
		 buffer->key, buffer->size, buffer->created_ns, buffer->used_ns);
	for (size_t i = 0; i < count; i++)
		TEXT_APPEND(line, " %" PRIu64, buffer->owners[i]->key);
	add_line(feed, line);
}

static void add_heading(struct buffer_feed *feed, uint64_t began_ns, uint64_t ended_ns,
			bool is_incomplete)
{
	add_line(feed,
		 path_of("inventory %" PRIu64 " %" PRIu64 " %d", began_ns, ended_ns, is_incomplete)
			 .text);
}

static void add_inventory(struct buffer_feed *feed, const struct inventory *inventory, bool is_last)
{
	struct told_buffer *told, *next;

	feed->inventories++;
	for (const struct owner *owner = inventory->owners; owner; owner = owner->hh.next)
		lineage_feed_process(feed->lineage, owner->key, owner->parent, owner->cgroup_id,
				     owner->name);
	add_heading(feed, inventory->began_ns, inventory->ended_ns, inventory->skipped_lists);
	for (const struct buffer *buffer = inventory->buffers; buffer; buffer = buffer->hh.next)
		add_buffer(feed, buffer, inventory->began_ns, is_last);

	HASH_ITER(hh, feed->told, told, next) {
		if (told->inventory == feed->inventories)
			continue;
		add_line(feed, path_of("gone %" PRIu64, told->key).text);
		forget(feed, told);
	}
}

/* One that skipped a list would take that list's buffers from their holders. */
void buffer_feed_read(struct buffer_feed *feed, bool is_last)
{
	struct inventory inventory = { 0 };
	uint64_t began_ns = monotonic_ns();
	int err;

	if (!feed->gpu || (began_ns < feed->due_ns && !is_last))
		return;
	err = inventory_add_from_module(&inventory, feed->gpu, false);
	if (err && !feed->inventories) {
		warning("the recording will have no inventory of buffers: %s", error_message());
		feed->gpu = NULL;
	} else if (err || (inventory.skipped_lists && feed->inventories)) {
		add_heading(feed, began_ns, began_ns, true);
	} else {
		add_inventory(feed, &inventory, is_last);
	}
	inventory_free(&inventory);
	feed->due_ns = began_ns + MAX(PERIOD_NS, COST_PARTS * (monotonic_ns() - began_ns));
}

void buffer_feed_free(struct buffer_feed *feed)
{
	hash_free(feed->told, free);
}
