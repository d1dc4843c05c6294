// SPDX-License-Identifier: MIT
#include "analysis/memory/ledger.h"

/* A use as soon as this after a buffer was made is a part of making it. */
#define USED_AGAIN_NS NS_PER_S
/* Changes that come closer together are drawn as one. */
#define DRAW_STEP_NS (10 * NS_PER_MS)
#define QUEUE_MAX    LEDGER_BUFFERS_MAX
/* So that no sum overflows, however damaged the capture is. */
#define SIZE_MAX_BYTES (1ull << 42)

struct queued_holding {
	struct queued_holding *prev, *next;
	size_t size;
	char holding[]; /* only the pids that are in use */
};

static struct account *account_of(struct ledger *ledger, const struct process *process)
{
	enum grouping by = ledger->scope->filter->by == GROUP_BY_CGROUP ? GROUP_BY_CGROUP :
									  GROUP_BY_NAME;
	struct account *account = hash_find(ledger->accounts, process->index);
	uint64_t group_key;

	if (account)
		return account;
	account = xalloc(sizeof(*account));
	account->key = process->index;
	account->process = process;
	account->drawn_ns = ledger->now_ns;
	hash_add(ledger->accounts, account);

	group_key = process_group_key(process, by);
	account->group = hash_find(ledger->groups, group_key);
	if (!account->group) {
		account->group = xalloc(sizeof(*account->group));
		*account->group = (struct group_account){ group_key, .process = process };
		hash_add(ledger->groups, account->group);
	}
	account->group->members++;
	return account;
}

static void draw(struct ledger *ledger, struct account *account, uint64_t step_ns)
{
	uint64_t begin_ns = MAX(account->drawn_ns, ledger->scope->from_ns);

	if (ledger->is_at_start || !ledger->draw || ledger->now_ns <= begin_ns ||
	    ledger->now_ns - begin_ns < step_ns)
		return;
	ledger->draw(ledger->context, account->process, begin_ns, ledger->now_ns,
		     account->level.bytes);
	account->drawn_ns = ledger->now_ns;
}

static bool is_held_by_group(const struct held_buffer *buffer, const struct group_account *group)
{
	for (const struct hold *hold = buffer->holds; hold; hold = hold->next_of_buffer)
		if (hold->account->group == group)
			return true;
	return false;
}

static bool was_used_again(const struct held_buffer *buffer)
{
	return buffer->used_ns > (buffer->created_ns ?: buffer->seen_ns) + USED_AGAIN_NS;
}

static void take(struct ledger *ledger, struct held_buffer *buffer, const struct process *process)
{
	struct account *account = account_of(ledger, process);
	struct level *group = &account->group->level;
	struct hold *hold = xalloc(sizeof(*hold));

	if (!is_held_by_group(buffer, account->group))
		level_set(group, group->bytes + buffer->size, ledger->now_ns, ledger->is_at_start);
	*hold = (struct hold){ account, buffer->size, ledger->now_ns, was_used_again(buffer),
			       .next_of_buffer = buffer->holds };
	buffer->holds = hold;
	draw(ledger, account, DRAW_STEP_NS);
	account_take(account, hold, ledger->now_ns, ledger->is_at_start);
}

static void release(struct ledger *ledger, struct held_buffer *buffer, struct hold **link)
{
	struct hold *hold = *link;
	struct level *group = &hold->account->group->level;

	*link = hold->next_of_buffer;
	if (!is_held_by_group(buffer, hold->account->group))
		level_set(group, group->bytes - buffer->size, ledger->now_ns, ledger->is_at_start);
	draw(ledger, hold->account, DRAW_STEP_NS);
	account_release(hold->account, hold, ledger->now_ns, ledger->is_at_start);
}

static void set_counted(struct ledger *ledger, struct held_buffer *buffer, bool is_counted)
{
	if (is_counted != buffer->is_counted)
		level_set(&ledger->total,
			  is_counted ? ledger->total.bytes + buffer->size :
				       ledger->total.bytes - buffer->size,
			  ledger->now_ns, ledger->is_at_start);
	buffer->is_counted = is_counted;
}

static bool has_pid(const struct process *const *processes, size_t count, uint64_t pid)
{
	while (count && processes[count - 1]->pid != pid)
		count--;
	return count;
}

static bool is_held_by(const struct held_buffer *buffer, uint64_t pid)
{
	for (const struct hold *hold = buffer->holds; hold; hold = hold->next_of_buffer)
		if (hold->account->process->pid == pid)
			return true;
	return false;
}

static void set_holders(struct ledger *ledger, struct held_buffer *buffer,
			const struct process *const *holders, size_t count)
{
	const struct report_filter *filter = ledger->scope->filter;

	for (struct hold **link = &buffer->holds; *link;)
		if (has_pid(holders, count, (*link)->account->process->pid))
			link = &(*link)->next_of_buffer;
		else
			release(ledger, buffer, link);
	for (size_t i = 0; i < count; i++)
		if (!is_held_by(buffer, holders[i]->pid) &&
		    report_filter_passes_process(filter, holders[i]))
			take(ledger, buffer, holders[i]);
	buffer->holder_count = count;
	set_counted(ledger, buffer, buffer->holds || !filter->processes.count);
}

static void forget(struct ledger *ledger, struct held_buffer *buffer)
{
	set_holders(ledger, buffer, NULL, 0);
	set_counted(ledger, buffer, false);
	hash_remove(ledger->buffers, buffer);
	free(buffer);
}

/* Returns NULL if there are too many, or its size makes no sense. */
static struct held_buffer *follow(struct ledger *ledger, uint64_t obj, uint64_t size)
{
	struct held_buffer *buffer;

	ledger->unfollowed += HASH_COUNT(ledger->buffers) == LEDGER_BUFFERS_MAX;
	if (HASH_COUNT(ledger->buffers) == LEDGER_BUFFERS_MAX || !size || size > SIZE_MAX_BYTES)
		return NULL;
	buffer = xalloc(sizeof(*buffer));
	*buffer = (struct held_buffer){ obj, size, .seen_ns = ledger->now_ns,
					.gaps = ledger->gaps };
	hash_add(ledger->buffers, buffer);
	return buffer;
}

static void note_use(struct held_buffer *buffer, uint64_t time_ns)
{
	buffer->used_ns = MAX(buffer->used_ns, time_ns);
	for (struct hold *hold = buffer->holds; hold; hold = hold->next_of_buffer)
		hold->was_used_again = was_used_again(buffer);
}

static void apply_buffer(struct ledger *ledger, const struct holding *holding)
{
	struct held_buffer *buffer = hash_find(ledger->buffers, holding->obj);
	const struct process *holders[HOLDERS_MAX];
	size_t count = 0;

	if (buffer && buffer->size != holding->size) {
		forget(ledger, buffer);
		buffer = NULL;
	}
	buffer = buffer ?: follow(ledger, holding->obj, holding->size);
	if (!buffer)
		return;

	for (size_t i = 0; i < holding->pid_count; i++) {
		const struct relative *named = hash_find(ledger->processes->lineage.relatives,
							 holding->pids[i]);

		holders[count] = processes_get_by_pid(ledger->processes, holding->pids[i],
						      named ? named->name : "");
		count += !!holders[count];
	}
	buffer->created_ns = buffer->created_ns ?: holding->created_ns;
	buffer->listed_until_ns = holding->ended_ns;
	note_use(buffer, holding->used_ns);
	set_holders(ledger, buffer, holders, count);
}

static void set_time(struct ledger *ledger, uint64_t time_ns)
{
	ledger->now_ns = MAX(ledger->now_ns, time_ns);
	ledger->is_at_start = ledger->scope->filter->from_ns &&
			      ledger->now_ns < ledger->scope->from_ns;
}

static void apply(struct ledger *ledger, const struct holding *holding)
{
	struct held_buffer *buffer = hash_find(ledger->buffers, holding->obj);

	if (holding->time_ns > ledger->scope->to_ns && ledger->inventories > 1)
		return;
	set_time(ledger, MIN(holding->time_ns, ledger->scope->to_ns));
	ledger->inventories += holding->kind == HOLDING_INVENTORY;
	ledger->incomplete_inventories += holding->kind == HOLDING_INVENTORY &&
					  holding->is_incomplete;
	ledger->is_at_start |= ledger->inventories == 1;

	if (holding->kind == HOLDING_BUFFER)
		apply_buffer(ledger, holding);
	/* It has no owner until it is freed, unless that event may have been missed. */
	else if (holding->kind == HOLDING_GONE && buffer && buffer->gaps == ledger->gaps)
		set_holders(ledger, buffer, NULL, 0);
	else if (holding->kind == HOLDING_GONE && buffer)
		forget(ledger, buffer);
}

/* Returns false if the first in the queue is not yet due. */
static bool apply_first(struct ledger *ledger, uint64_t until_ns)
{
	struct queued_holding *queued = ledger->queue;
	struct holding holding;

	memcpy(&holding, queued->holding, queued->size);
	if (holding.time_ns > until_ns)
		return false;
	DL_DELETE(ledger->queue, queued);
	ledger->queue_length--;
	free(queued);
	apply(ledger, &holding);
	return true;
}

void ledger_add_holding(struct ledger *ledger, const struct holding *holding)
{
	size_t size = offsetof(struct holding, pids) + holding->pid_count * sizeof(*holding->pids);
	struct queued_holding *queued = xalloc(sizeof(*queued) + size);

	queued->size = size;
	memcpy(queued->holding, holding, size);
	DL_APPEND(ledger->queue, queued);
	if (++ledger->queue_length > QUEUE_MAX)
		apply_first(ledger, NO_TIME);
}

void ledger_advance(struct ledger *ledger, uint64_t time_ns)
{
	while (ledger->queue && apply_first(ledger, time_ns))
		;
	set_time(ledger, MIN(time_ns, ledger->scope->to_ns));
}

/* An inventory takes a while, so it may have told of a buffer that was made after it began. */
static void create(struct ledger *ledger, struct held_buffer *buffer, const struct event *event,
		   const struct process *process)
{
	uint64_t size = event_get(event, FIELD(SIZE));

	if (!buffer || buffer->size != size || buffer->listed_until_ns < event->time_ns) {
		if (buffer)
			forget(ledger, buffer);
		/* The driver's own buffers are in no inventory. */
		buffer = process ? follow(ledger, event->value[FIELD(OBJ)], size) : NULL;
		if (!buffer)
			return;
		set_holders(ledger, buffer, &process, 1);
	}
	buffer->creator = process;
	buffer->created_ns = event->time_ns;
}

void ledger_add_event(struct ledger *ledger, const struct event *event,
		      const struct process *process)
{
	struct held_buffer *buffer;

	if (!event_has(event, FIELD(OBJ)))
		return;
	buffer = hash_find(ledger->buffers, event->value[FIELD(OBJ)]);
	if (event->id == I915_TRACE_OBJECT_CREATE)
		create(ledger, buffer, event, process);
	else if (buffer && event->id == I915_TRACE_OBJECT_DESTROY)
		forget(ledger, buffer);
	else if (buffer && event->id == I915_TRACE_OBJECT_BIND)
		note_use(buffer, event->time_ns);
}

static void count_shared(struct ledger *ledger, const struct held_buffer *buffer)
{
	ledger->total.shared_bytes += buffer->is_counted ? buffer->size : 0;
	for (const struct hold *hold = buffer->holds; hold; hold = hold->next_of_buffer) {
		struct group_account *group = hold->account->group;
		const struct hold *first = NULL;
		uint32_t members = 0;

		hold->account->level.shared_bytes += buffer->size;
		for (const struct hold *other = buffer->holds; other;
		     other = other->next_of_buffer) {
			members += other->account->group == group;
			first = first ?: other->account->group == group ? other : NULL;
		}
		if (hold == first && members < buffer->holder_count)
			group->level.shared_bytes += buffer->size;
	}
}

void ledger_finish(struct ledger *ledger)
{
	while (ledger->queue)
		apply_first(ledger, NO_TIME);
	ledger_advance(ledger, ledger->scope->last_ns);

	for (const struct held_buffer *buffer = ledger->buffers; buffer; buffer = buffer->hh.next)
		if (buffer->holder_count > 1)
			count_shared(ledger, buffer);
	for (struct account *account = ledger->accounts; account; account = account->hh.next) {
		draw(ledger, account, 0);
		account_finish(account, ledger->now_ns);
	}
	for (struct group_account *group = ledger->groups; group; group = group->hh.next)
		level_finish(&group->level, ledger->now_ns);
	level_finish(&ledger->total, ledger->now_ns);
}

void ledger_free(struct ledger *ledger)
{
	hash_free(ledger->buffers, free);
	hash_free(ledger->accounts, account_free);
	hash_free(ledger->groups, free);
}
