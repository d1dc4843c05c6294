// SPDX-License-Identifier: MIT
#include "analysis/objects.h"

const struct column object_columns[] = {
	{ "_label", "", -27, "", NULL },
	{ "created", "created", 8, "created", NULL },
	{ "created_bytes", "size", 10, "size", NULL },
	{ "peak_bytes", "peak", 10, "peak", NULL },
	{ "live", "still live", 10, "still live", NULL },
	{ "live_bytes", "size", 10, "size", NULL },
	{ 0 },
};

static const struct {
	const char *key;
	unsigned int id;
} counted_events[] = {
	{ "destroyed", I915_TRACE_OBJECT_DESTROY },
	{ "binds", I915_TRACE_OBJECT_BIND },
	{ "unbinds", I915_TRACE_OBJECT_UNBIND },
	{ "domain_changes", I915_TRACE_OBJECT_CHANGE_DOMAIN },
	{ "fences", I915_TRACE_OBJECT_GET_FENCE },
	{ "moves", I915_TRACE_OBJECT_MOVE },
	{ "faults", I915_TRACE_FAULT },
	{ "evictions", I915_TRACE_EVICT },
	{ "shrinks", I915_TRACE_SHRINK },
};

struct object {
	uint64_t key;
	uint64_t size;
	uint64_t created_ns;
	uint64_t gaps; /* the capture's, when it was made */
	uint32_t creator;
	uint32_t binds;
	uint32_t unbinds; /* not yet followed by a bind */
	uint32_t domain_changes;
	bool was_created; /* within the capture */
	UT_hash_handle hh;
};

static struct object *follow(struct objects *objects, uint64_t id)
{
	struct object *object;

	if (HASH_COUNT(objects->table) == LIVE_OBJECTS_MAX)
		return NULL;
	object = xalloc(sizeof(*object));
	object->key = id;
	hash_add(objects->table, object);
	return object;
}

static void count_created(struct object_totals *totals, uint64_t size, bool followed)
{
	totals->created++;
	totals->created_bytes += size;
	totals->live += followed;
	totals->live_bytes += followed ? size : 0;
	totals->peak_bytes = MAX(totals->peak_bytes, totals->live_bytes);
}

static void count_gone(struct object_totals *totals, uint64_t size)
{
	totals->live--;
	totals->live_bytes -= size;
}

static void forget(struct objects *objects, struct object *object)
{
	if (object->was_created) {
		count_gone(&objects->totals, object->size);
		count_gone(&objects->creators[object->creator].totals, object->size);
	}
	hash_remove(objects->table, object);
	free(object);
}

static void create(struct objects *objects, const struct event *event,
		   const struct process *process)
{
	bool has_id = event_has(event, FIELD(OBJ));
	struct object *object = has_id ? follow(objects, event->value[FIELD(OBJ)]) : NULL;
	uint64_t size = event_get(event, FIELD(SIZE));
	uint32_t index = process ? process->index + 1 : 0;

	objects->creators = xextend(objects->creators, &objects->creator_count, index,
				    sizeof(*objects->creators));
	objects->creators[index].process = process;
	count_created(&objects->totals, size, object);
	count_created(&objects->creators[index].totals, size, object);
	objects->unfollowed += has_id && !object;
	if (!object)
		return;

	object->size = size;
	object->created_ns = event->time_ns;
	object->gaps = objects->gaps;
	object->creator = index;
	object->was_created = true;
}

static void note_churn(struct objects *objects, struct object *object, uint32_t id)
{
	if (id == I915_TRACE_OBJECT_UNBIND) {
		object->unbinds++;
	} else if (id == I915_TRACE_OBJECT_BIND) {
		objects->rebinds += !!object->unbinds;
		object->unbinds -= !!object->unbinds;
		object->binds++;
		objects->most_binds = MAX(objects->most_binds, object->binds);
	} else if (id == I915_TRACE_OBJECT_CHANGE_DOMAIN) {
		object->domain_changes++;
		objects->most_domain_changes = MAX(objects->most_domain_changes,
						   object->domain_changes);
	}
}

void objects_add(struct objects *objects, const struct scope *scope, const struct event *event,
		 const struct process *process)
{
	/* With a filter on processes, an object's later events count only if its creation did. */
	bool only_created = scope->filter->processes.count;
	bool selected = scope_passes_time(scope, event->time_ns) &&
			report_filter_passes_process(scope->filter, process);
	struct object *object;

	if (!event_has(event, FIELD(OBJ))) {
		objects->has_nameless |= !!(event_types[event->id].args & I915_TRACE_F(OBJ));
		if (selected && event->id == I915_TRACE_OBJECT_CREATE)
			create(objects, event, process);
		else
			objects->counts[event->id] += selected;
		return;
	}

	object = hash_find(objects->table, event->value[FIELD(OBJ)]);
	if (event->id == I915_TRACE_OBJECT_CREATE) {
		/* Its address is in use again, so its end was not captured. */
		if (object && object->was_created)
			objects->totals.peak_is_doubtful =
				objects->creators[object->creator].totals.peak_is_doubtful = true;
		if (object)
			forget(objects, object);
		if (selected)
			create(objects, event, process);
		return;
	}
	if (only_created ? !object : !selected)
		return;

	objects->counts[event->id]++;
	if (event->id != I915_TRACE_OBJECT_DESTROY) {
		/* Old kernels unbind an object after they tell of its end. */
		if (!object && event->id != I915_TRACE_OBJECT_UNBIND)
			object = follow(objects, event->value[FIELD(OBJ)]);
		if (object)
			note_churn(objects, object, event->id);
	} else if (object) {
		if (object->was_created)
			histogram_add(&objects->lifetime, event->time_ns - object->created_ns,
				      false);
		forget(objects, object);
	}
}

static void count_doubtful(struct objects *objects)
{
	for (const struct object *object = objects->table; object; object = object->hh.next) {
		if (object->was_created && object->gaps != objects->gaps) {
			objects->totals.doubtful++;
			objects->creators[object->creator].totals.doubtful++;
		}
	}
}

static int by_live_bytes(const void *first, const void *second)
{
	const struct creator *a = first, *b = second;

	return COMPARE(b->totals.live_bytes, a->totals.live_bytes)   ?:
		       COMPARE(b->totals.created, a->totals.created) ?:
		       COMPARE(a->process ? a->process->pid : 0, b->process ? b->process->pid : 0);
}

/* @followed has the events for which single objects could be followed. */
static void describe_totals(struct figure *row, const struct object_totals *totals,
			    const struct scope *scope, uint64_t followed)
{
	enum basis creates = measured_if(scope_has(scope, EVENT_BIT(OBJECT_CREATE)));
	bool lives = (followed & LIFE_EVENTS) == LIFE_EVENTS && !totals->doubtful;

	figure_number(row, "created", totals->created, creates);
	figure_number(row, "created_bytes", totals->created_bytes, creates);
	figure_number(row, "live", totals->live, measured_if(lives));
	figure_number(row, "live_bytes", totals->live_bytes, measured_if(lives));
	figure_number(row, "peak_bytes", totals->peak_bytes,
		      measured_if(lives && !totals->peak_is_doubtful));
}

void objects_describe(struct objects *objects, const struct scope *scope, struct figure *report)
{
	uint64_t followed = objects->has_nameless ? 0 : scope->captured;
	struct figure *group = figure_group(report, "objects"), *creators;

	count_doubtful(objects);
	figure_text(group, "_label", "All");
	figure_flag(group, "_is_captured", scope->captured & OBJECT_EVENTS);
	describe_totals(group, &objects->totals, scope, followed);
	for (size_t i = 0; i < ARRAY_SIZE(counted_events); i++)
		figure_number(group, counted_events[i].key, objects->counts[counted_events[i].id],
			      measured_if(scope_has(scope, I915_TRACE_BIT(counted_events[i].id))));
	figure_number(group, "rebinds", objects->rebinds,
		      measured_if((followed & EVENT_BIT(OBJECT_BIND)) &&
				  (followed & EVENT_BIT(OBJECT_UNBIND))));
	figure_number(group, "most_binds", objects->most_binds,
		      measured_if(followed & EVENT_BIT(OBJECT_BIND)));
	figure_number(group, "most_domain_changes", objects->most_domain_changes,
		      measured_if(followed & EVENT_BIT(OBJECT_CHANGE_DOMAIN)));
	figure_distribution(group, "lifetime", &objects->lifetime,
			    (followed & LIFE_EVENTS) == LIFE_EVENTS);

	creators = figure_list(group, "creators");
	if (objects->creator_count)
		qsort(objects->creators, objects->creator_count, sizeof(*objects->creators),
		      by_live_bytes);
	for (size_t i = 0; i < objects->creator_count && objects->creators[i].totals.created; i++) {
		struct figure *row = figure_group(creators, NULL);

		figure_process(row, objects->creators[i].process);
		describe_totals(row, &objects->creators[i].totals, scope, followed);
	}
}

void objects_free(struct objects *objects)
{
	hash_free(objects->table, free);
	histogram_free(&objects->lifetime);
	free(objects->creators);
}
