// SPDX-License-Identifier: MIT
#include "model/lineage.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/util.h"

/* Past these, what is new stays unknown. */
#define RELATIVES_MAX 131072
#define CGROUPS_MAX   32768
/* Pids are reused, so a line of parents may be a circle. */
#define ANCESTORS_MAX 32

static struct relative *add_relative(struct lineage *lineage, uint64_t pid,
				     struct relative *earlier)
{
	struct relative *relative;

	if (!pid || lineage->relative_count == RELATIVES_MAX)
		return NULL;
	lineage->relative_count++;
	relative = xalloc(sizeof(*relative));
	*relative = (struct relative){ pid, .earlier = earlier };
	if (earlier)
		hash_remove(lineage->relatives, earlier);
	hash_add(lineage->relatives, relative);
	return relative;
}

static struct relative *relative_of(struct lineage *lineage, uint64_t pid)
{
	return hash_find(lineage->relatives, pid) ?: add_relative(lineage, pid, NULL);
}

/* An orphan goes to one of its ancestors. Any other change of parent shows that its pid was reused. */
static bool may_have_parent(const struct relative *relative, uint64_t parent)
{
	if (!relative->parent || parent <= 1)
		return true;
	for (int i = 0; (relative = relative->parent) && i < ANCESTORS_MAX; i++)
		if (relative->key == parent)
			return true;
	return false;
}

static struct cgroup *cgroup_of(struct lineage *lineage, uint64_t id)
{
	struct cgroup *cgroup = hash_find(lineage->cgroups, id);

	if (cgroup || !id || HASH_COUNT(lineage->cgroups) == CGROUPS_MAX)
		return cgroup;
	cgroup = xalloc(sizeof(*cgroup));
	cgroup->key = id;
	snprintf(cgroup->label.name, sizeof(cgroup->label.name), "cgroup %" PRIu64, id);
	hash_add(lineage->cgroups, cgroup);
	return cgroup;
}

static void add(struct lineage *lineage, uint64_t pid, uint64_t parent, uint64_t cgroup_id,
		const char *name)
{
	struct relative *relative = relative_of(lineage, pid);

	if (relative && !may_have_parent(relative, parent))
		relative = add_relative(lineage, pid, relative);
	if (!relative)
		return;
	relative->parent = relative->parent ?: relative_of(lineage, parent);
	relative->cgroup = relative->cgroup ?: cgroup_of(lineage, cgroup_id);
	if (name)
		comm_copy(relative->name, name);
}

void lineage_add_event(struct lineage *lineage, const struct event *event)
{
	add(lineage, event_get(event, FIELD(PID)), event_get(event, FIELD(PARENT)),
	    event_get(event, FIELD(CGROUP)), event->comm);
}

bool lineage_add_detail(struct lineage *lineage, const char *key, const char *value)
{
	uint64_t id, parent, cgroup_id;
	struct cgroup *cgroup;
	char *rest;

	id = strtoull(value, &rest, 10);
	if (!strcmp(key, "task")) {
		parent = strtoull(rest, &rest, 10);
		cgroup_id = strtoull(rest, &rest, 10);
		add(lineage, id, parent, cgroup_id, rest + (*rest == ' '));
		return true;
	}
	if (strcmp(key, "cgroup") != 0 && strcmp(key, "cgroup_name") != 0)
		return false;

	cgroup = *rest++ == ' ' ? cgroup_of(lineage, id) : NULL;
	if (cgroup && !strcmp(key, "cgroup"))
		snprintf(cgroup->label.path, sizeof(cgroup->label.path), "%s", rest);
	else if (cgroup)
		snprintf(cgroup->label.name, sizeof(cgroup->label.name), "%s", rest);
	return true;
}

uint64_t lineage_match(const struct relative *relative, const struct process_choice *choice)
{
	uint64_t matched = 0;

	for (int i = 0; relative && (relative = relative->parent) && i < ANCESTORS_MAX; i++)
		matched |= process_choice_match(choice, relative->key, relative->name);
	return matched;
}

static void free_relative(struct relative *relative)
{
	for (struct relative *earlier; relative; relative = earlier) {
		earlier = relative->earlier;
		free(relative);
	}
}

void lineage_free(struct lineage *lineage)
{
	hash_free(lineage->relatives, free_relative);
	hash_free(lineage->cgroups, free);
}
