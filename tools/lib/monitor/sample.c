// SPDX-License-Identifier: MIT
#include "monitor/sample.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/util.h"

double add_known(double a, double b)
{
	return isnan(a) ? b : isnan(b) ? a : a + b;
}

void sample_note(struct gpu_sample *sample, const char *note)
{
	if (note && sample->note_count < SAMPLE_NOTES_MAX)
		sample->notes[sample->note_count++] = note;
}

const char *engine_sample_name(char out[ENGINE_NAME_SIZE], const struct engine_sample *engine)
{
	snprintf(out, ENGINE_NAME_SIZE, engine->instance < 0 ? "%s" : "%s%d",
		 engine_classes[engine->class].name, engine->instance);
	return out;
}

static void add_share(struct reading *mean, struct reading part, unsigned int count)
{
	mean->exists |= part.exists;
	mean->value += (part.exists ? part.value : NAN) / count;
}

unsigned int sample_classes(const struct gpu_sample *sample,
			    struct engine_sample classes[ENGINE_CLASSES])
{
	const struct engine_sample *end = sample->engines + sample->engine_count, *engine;
	struct engine_sample *mean = classes;

	for (unsigned int class = 0; class < ENGINE_CLASSES; ++class) {
		unsigned int count = 0;

		for (engine = sample->engines; engine < end; engine++)
			count += engine->class == class;
		if (!count)
			continue;

		*mean = (struct engine_sample){ class, .instance = -1 };
		for (engine = sample->engines; engine < end; engine++) {
			if (engine->class != class)
				continue;
			add_share(&mean->busy_percent, engine->busy_percent, count);
			add_share(&mean->semaphore_percent, engine->semaphore_percent, count);
			add_share(&mean->wait_percent, engine->wait_percent, count);
			mean->implausible |= engine->implausible;
		}
		mean++;
	}
	return mean - classes;
}

struct client_sample *client_list_add(struct client_list *list, uint32_t pid)
{
	struct client_sample *client;

	list->items = xappend(list->items, list->count, sizeof(*list->items));
	client = &list->items[list->count++];
	*client = (struct client_sample){
		.pid = pid, .requests_per_s = NAN, .latency_p99_ns = NAN, .frames_per_s = NAN
	};
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		client->busy_percent[class] = NAN;
	return client;
}

struct region *memory_region(struct memory *memory, const char *name, size_t length)
{
	struct region *region = memory->regions;

	for (; region < memory->regions + memory->count; region++)
		if (strlen(region->name) == length && !memcmp(region->name, name, length))
			return region;
	if (memory->count == REGIONS_MAX || length >= sizeof(region->name))
		return NULL;

	memory->count++;
	*(char *)mempcpy(region->name, name, length) = '\0';
	for (int kind = 0; kind < MEMORY_KINDS; kind++)
		region->bytes[kind] = NAN;
	return region;
}

double memory_sum(const struct memory *memory, enum memory_kind kind)
{
	double sum = NAN;

	for (unsigned int i = 0; i < memory->count; i++)
		sum = add_known(sum, memory->regions[i].bytes[kind]);
	return sum;
}

void request_counts_add(struct request_counts *sum, const struct request_counts *part)
{
	sum->requests += part->requests;
	sum->resets += part->resets;
	for (size_t i = 0; i < ARRAY_SIZE(sum->latencies); i++) {
		sum->latencies[i].sum_ns += part->latencies[i].sum_ns;
		for (size_t j = 0; j < LATENCY_BUCKETS; j++)
			sum->latencies[i].buckets[j] += part->latencies[i].buckets[j];
	}
}
