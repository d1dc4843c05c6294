// SPDX-License-Identifier: MIT
#include "monitor/clients.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

struct client_sample *clients_process(struct gpu_sample *sample, uint32_t pid)
{
	for (size_t i = 0; i < sample->processes.count; i++)
		if (sample->processes.items[i].pid == pid && !sample->processes.items[i].tid)
			return &sample->processes.items[i];
	return client_list_add(&sample->processes, pid);
}

static void add_memory(struct memory *sum, const struct memory *part)
{
	for (const struct region *from = part->regions; from < part->regions + part->count;
	     from++) {
		struct region *to = memory_region(sum, from->name, strlen(from->name));

		for (int kind = 0; to && kind < MEMORY_KINDS; kind++)
			to->bytes[kind] = add_known(to->bytes[kind], from->bytes[kind]);
	}
}

void client_add(struct client_sample *sum, const struct client_sample *part)
{
	/* Ended clients may never have coexisted, so take their largest, not their sum. */
	if (!part->has_ended)
		add_memory(&sum->memory, &part->memory);
	else if (!(memory_sum(&sum->memory, MEMORY_TOTAL) >
		   memory_sum(&part->memory, MEMORY_TOTAL)))
		sum->memory = part->memory;
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		sum->busy_percent[class] = add_known(sum->busy_percent[class],
						     part->busy_percent[class]);
}

static void add_clients(struct gpu_sample *sample, const struct client_list *list, bool ended)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct client_sample *client = &list->items[i];
		struct client_sample *process;

		if (client->has_ended != ended)
			continue;
		process = clients_process(sample, client->pid);
		memcpy(process->name, client->name, sizeof(process->name));
		memcpy(process->cgroup, client->cgroup, sizeof(process->cgroup));
		client_add(process, client);
	}
}

void clients_sum(struct gpu_sample *sample)
{
	sample->processes.count = 0;
	/* The live ones first, so that an ended client is set against their sum. */
	for (int ended = 0; ended < 2; ended++) {
		add_clients(sample, &sample->clients, ended);
		add_clients(sample, &sample->unhandled, ended);
	}
}

double client_busiest(const struct client_sample *client)
{
	double most = NAN;

	for (int class = 0; class < ENGINE_CLASSES; ++class)
		most = fmax(most, client->busy_percent[class]);
	return most;
}

static int larger_first(double a, double b)
{
	return COMPARE(fmax(b, 0), fmax(a, 0));
}

static int compare(const void *first, const void *second, void *context)
{
	const struct client_sample *a = first, *b = second;
	enum client_order order = *(enum client_order *)context;
	int result = 0;

	if (order == BY_USE)
		result = larger_first(client_busiest(a), client_busiest(b)) ?:
				 larger_first(a->requests_per_s, b->requests_per_s);
	else if (order == BY_MEMORY)
		result = larger_first(memory_sum(&a->memory, MEMORY_TOTAL),
				      memory_sum(&b->memory, MEMORY_TOTAL));
	else if (order == BY_NAME)
		result = strcmp(a->name, b->name);
	return result				    ?:
		       COMPARE(a->pid, b->pid)	    ?:
		       COMPARE(a->tid, b->tid)	    ?:
		       COMPARE(a->id, b->id)	    ?:
		       strcmp(a->cgroup, b->cgroup) ?:
						      strcmp(a->name, b->name);
}

void client_list_sort(struct client_list *list, enum client_order order)
{
	if (list->count)
		qsort_r(list->items, list->count, sizeof(*list->items), compare, &order);
}
