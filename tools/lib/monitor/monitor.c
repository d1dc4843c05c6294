// SPDX-License-Identifier: MIT
#include "monitor/monitor.h"

#include <math.h>

#include "base/hash.h"
#include "monitor/descriptors.h"
#include "monitor/gpu_counters.h"

struct client {
	uint64_t key; /* the client's id */
	unsigned int round;
	bool is_unread; /* skipped in this round, because its GPU is suspended */
	struct holder holder;
	struct fdinfo now;
	uint64_t now_ns;
	struct engine_use base[ENGINE_CLASSES];
	uint64_t base_ns; /* 0 until @base is set */
	UT_hash_handle hh;
};

struct watched {
	struct gpu gpu;
	struct gpu_counters *counters;
	struct client *clients;
	uint64_t unseen_id; /* higher than every client id in earlier samples */
	bool was_asleep; /* if so, the last sample may have missed some clients */
};

/* Under xe, reading a client's fdinfo resumes its GPU, so track even the cards we do not watch. */
struct xe_card {
	struct gpu gpu;
	unsigned int render_minor;
	bool is_asleep;
};

struct monitor {
	bool cumulative;
	bool counts_dma_bufs;
	uint64_t start_ns; /* of the period */
	struct descriptors descriptors;
	size_t count;
	struct watched *gpus;
	struct gpu_sample *samples;
	struct xe_card xe_cards[GPUS_MAX];
	size_t xe_count;
};

static void keep_peak(struct memory *memory, struct memory *before)
{
	if (memory_sum(before, MEMORY_TOTAL) > memory_sum(memory, MEMORY_TOTAL))
		*memory = *before;
}

static void update(const struct monitor *monitor, struct client *client,
		   const struct fdinfo *fdinfo)
{
	struct fdinfo before = client->now;

	client->now = *fdinfo;
	client->now_ns = monotonic_ns();
	client->is_unread = false;
	/* fdinfo's busy values can go backwards, so hold each at its maximum so far. */
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		client->now.classes[class].busy = MAX(fdinfo->classes[class].busy,
						      before.classes[class].busy);
	if (monitor->cumulative)
		keep_peak(&client->now.memory, &before.memory);
}

static struct watched *find_watched(const struct monitor *monitor, const char *address)
{
	for (size_t i = 0; i < monitor->count; i++)
		if (!strcmp(monitor->gpus[i].gpu.address, address))
			return &monitor->gpus[i];
	return NULL;
}

static void keep_unread(const struct monitor *monitor, struct watched *gpu, uint32_t pid)
{
	for (struct client *client = gpu->clients; client; client = client->hh.next) {
		if (client->holder.pid == pid && client->round + 1 == monitor->descriptors.round) {
			client->round++;
			client->is_unread = true;
		}
	}
}

static bool may_read(void *context, const struct holder *holder, unsigned int minor)
{
	const struct monitor *monitor = context;

	for (const struct xe_card *card = monitor->xe_cards;
	     card < monitor->xe_cards + monitor->xe_count; card++) {
		struct watched *gpu;

		if (minor != card->gpu.card && minor != card->render_minor)
			continue;
		gpu = find_watched(monitor, card->gpu.address);
		if (gpu && card->is_asleep)
			keep_unread(monitor, gpu, holder->pid);
		return gpu && !card->is_asleep;
	}
	return true;
}

/* A client that several processes hold counts once. */
static void on_descriptor(void *context, const struct holder *holder, const struct fdinfo *fdinfo)
{
	struct monitor *monitor = context;
	struct watched *gpu = find_watched(monitor, fdinfo->address);
	struct client *client;

	if (!gpu)
		return;

	client = hash_find(gpu->clients, fdinfo->client_id);
	if (!client) {
		client = xalloc(sizeof(*client));
		client->key = fdinfo->client_id;
		hash_add(gpu->clients, client);
	}
	if (client->round != monitor->descriptors.round ||
	    holder_is_likelier(holder, &client->holder))
		client->holder = *holder;
	if (client->round != monitor->descriptors.round)
		update(monitor, client, fdinfo);
	client->round = monitor->descriptors.round;
}

static double busy_percent(const struct client *client, int class, uint64_t period_ns)
{
	const struct engine_use *now = &client->now.classes[class], *base = &client->base[class];
	double elapsed = (double)(now->total_cycles ? now->total_cycles - base->total_cycles :
						      client->now_ns - client->base_ns);

	if (!now->known || !client->base_ns ||
	    (now->total_cycles && now->total_cycles <= base->total_cycles))
		return NAN;
	/* In cumulative mode, divide by the whole run and not by the client's lifetime. */
	if (period_ns)
		elapsed *= (double)period_ns / (double)(client->now_ns - client->base_ns);
	return 100 * (double)(now->busy - base->busy) / elapsed / (double)(now->capacity ?: 1);
}

static void set_base(struct client *client)
{
	memcpy(client->base, client->now.classes, sizeof(client->base));
	client->base_ns = client->now_ns;
}

/* Client ids only grow, so a client with a new id did all its work within this period. */
static void set_base_at_birth(struct client *client, const struct monitor *monitor)
{
	bool in_cycles = false;

	set_base(client);
	for (int class = 0; class < ENGINE_CLASSES; ++class) {
		client->base[class].busy = 0;
		in_cycles |= client->base[class].total_cycles;
	}
	if (!in_cycles)
		client->base_ns = monitor->start_ns;
}

static void add_client(const struct monitor *monitor, struct watched *gpu, struct client *client,
		       struct gpu_sample *sample)
{
	struct client_sample *out = client_list_add(&sample->clients, client->holder.pid);

	if (!client->base_ns && monitor->start_ns && client->key >= gpu->unseen_id &&
	    !gpu->was_asleep && !client->holder.may_be_late)
		set_base_at_birth(client, monitor);
	else if (!client->base_ns && monitor->cumulative)
		set_base(client);

	out->id = client->key;
	out->has_ended = client->round != monitor->descriptors.round;
	memcpy(out->name, client->holder.name, sizeof(out->name));
	memcpy(out->cgroup, client->holder.cgroup, sizeof(out->cgroup));
	out->memory = client->now.memory;
	for (int class = 0; class < ENGINE_CLASSES; ++class) {
		out->busy_percent[class] =
			busy_percent(client, class, monitor->cumulative ? sample->period_ns : 0);
		if (client->is_unread && !monitor->cumulative)
			out->busy_percent[class] =
				sample->slept_throughout && client->now.classes[class].known ? 0 :
											       NAN;
		sample->has_class[class] |= client->now.classes[class].known;
		sample->capacity[class] = MAX(sample->capacity[class],
					      (unsigned int)client->now.classes[class].capacity);
	}

	if (!monitor->cumulative)
		set_base(client);
	/* After a resume, new work cannot be separated from work before the suspend. */
	if (client->is_unread && !monitor->cumulative)
		client->base_ns = 0;
}

static void add_clients(const struct monitor *monitor, struct watched *gpu,
			struct gpu_sample *sample)
{
	struct client *client, *next;

	sample->clients.count = 0;
	HASH_ITER(hh, gpu->clients, client, next) {
		if (client->round == monitor->descriptors.round || monitor->cumulative) {
			add_client(monitor, gpu, client, sample);
		} else {
			hash_remove(gpu->clients, client);
			free(client);
		}
	}
	for (size_t i = 0; i < sample->clients.count; i++)
		gpu->unseen_id = MAX(gpu->unseen_id, sample->clients.items[i].id + 1);
	gpu->was_asleep = sample->is_asleep;
}

static void engines_from_clients(const struct monitor *monitor, struct gpu_sample *sample)
{
	const struct reading missing = { .value = NAN };

	sample->engine_count = 0;
	for (unsigned int class = 0; class < ENGINE_CLASSES; ++class) {
		double busy = sample->clients.count || monitor->descriptors.some_hidden ||
					      sample->is_asleep ?
				      NAN :
				      0;

		if (sample->slept_throughout)
			busy = 0;
		for (size_t i = 0; i < sample->clients.count; i++)
			busy = add_known(busy, sample->clients.items[i].busy_percent[class]);
		if (sample->has_class[class])
			sample->engines[sample->engine_count++] =
				(struct engine_sample){ class,
							sample->capacity[class] > 1 ? -1 : 0,
							{ true, busy, false },
							missing,
							missing,
							busy > IMPLAUSIBLE_PERCENT };
	}
}

static bool lacks_engine_times(const struct watched *gpu)
{
	for (const struct client *client = gpu->clients; client; client = client->hh.next)
		for (int class = 0; class < ENGINE_CLASSES; ++class)
			if (client->now.classes[class].known)
				return false;
	return gpu->clients;
}

static void note_doubts(const struct monitor *monitor, const struct watched *gpu,
			struct gpu_sample *sample)
{
	bool implausible = false;

	for (unsigned int i = 0; i < sample->engine_count; i++)
		implausible |= sample->engines[i].implausible;
	if (implausible)
		sample_note(
			sample,
			"an engine's busy counter has run ahead of the clock, so its figure is wrong\n"
			"This is known under GuC. It is shown as read, and flagged until it moves again.");
	if (lacks_engine_times(gpu))
		sample_note(
			sample,
			"each process's use of the engines is unknown: this kernel's fdinfo has no engine times\n"
			"Under GuC they need Linux 6.5 or later, and under xe 6.11.");
	if (monitor->descriptors.some_hidden)
		sample_note(
			sample,
			"some processes are hidden from this user\nRun as root to see them all.");
}

/* A dma-buf does not say which GPU made it, so it goes with the first whose driver fits. */
static void add_dma_buf(struct monitor *monitor, const struct dma_buf *dma_buf)
{
	struct client_list *list = NULL;

	for (size_t i = monitor->count; i--;)
		if (dma_buf_may_be_of(dma_buf, &monitor->gpus[i].gpu))
			list = &monitor->samples[i].unhandled;
	for (size_t i = 0; list && i < dma_buf->holder_count; i++) {
		const struct holder *holder = dma_buf->holders[i];
		struct client_sample *out = list->count ? &list->items[list->count - 1] : NULL;
		double *bytes;

		if (!out || out->pid != holder->pid) {
			out = client_list_add(list, holder->pid);
			memcpy(out->name, holder->name, sizeof(out->name));
			memcpy(out->cgroup, holder->cgroup, sizeof(out->cgroup));
		}
		bytes = &memory_region(&out->memory, "dma-buf", strlen("dma-buf"))
				 ->bytes[MEMORY_TOTAL];
		*bytes = add_known(*bytes, (double)dma_buf->size);
	}
}

static void scan(struct monitor *monitor)
{
	struct dma_bufs dma_bufs = { 0 };

	descriptors_scan(&monitor->descriptors,
			 &(struct descriptor_visitor){ may_read, on_descriptor, monitor,
						       monitor->counts_dma_bufs ? &dma_bufs :
										  NULL });
	for (const struct dma_buf *dma_buf = dma_bufs.table; dma_buf; dma_buf = dma_buf->hh.next)
		if (dma_buf_has_only_descriptors(dma_buf))
			add_dma_buf(monitor, dma_buf);
	dma_bufs_free(&dma_bufs);
}

void monitor_count_dma_bufs(struct monitor *monitor)
{
	monitor->counts_dma_bufs = true;
}

struct gpu_sample *monitor_sample(struct monitor *monitor)
{
	uint64_t now_ns = monotonic_ns();

	for (size_t i = 0; i < monitor->count; i++) {
		monitor->samples[i].time_ns = now_ns;
		monitor->samples[i].period_ns = now_ns - monitor->start_ns;
		monitor->samples[i].note_count = 0;
		monitor->samples[i].unhandled.count = 0;
		gpu_counters_read(monitor->gpus[i].counters, monitor->cumulative);
	}

	for (size_t i = 0; i < monitor->xe_count; i++)
		monitor->xe_cards[i].is_asleep = gpu_is_asleep(&monitor->xe_cards[i].gpu);
	scan(monitor);
	for (size_t i = 0; i < monitor->count; i++) {
		add_clients(monitor, &monitor->gpus[i], &monitor->samples[i]);
		if (monitor->samples[i].engines_from_clients)
			engines_from_clients(monitor, &monitor->samples[i]);
		note_doubts(monitor, &monitor->gpus[i], &monitor->samples[i]);
	}

	if (!monitor->cumulative || !monitor->start_ns)
		monitor->start_ns = now_ns;
	return monitor->samples;
}

static void find_xe_cards(struct monitor *monitor)
{
	struct gpu all[GPUS_MAX];

	for (size_t i = gpu_list(all); i--;) {
		struct xe_card *card = &monitor->xe_cards[monitor->xe_count];
		glob_t nodes = gpu_render_nodes(&all[i]);

		*card = (struct xe_card){ all[i], .render_minor = all[i].card };
		if (nodes.gl_pathc)
			card->render_minor =
				strtoul(basename(nodes.gl_pathv[0]) + strlen("renderD"), NULL, 10);
		monitor->xe_count += gpu_driver(&all[i]) == DRIVER_XE;
		globfree(&nodes);
	}
}

struct monitor *monitor_new(const struct gpu *gpus, size_t count, bool cumulative,
			    bool may_hold_awake)
{
	/* A sum over a whole run needs its counters from the start. */
	enum waking waking = !may_hold_awake ? WAKING_NEVER :
			     cumulative	     ? WAKING_AT_ONCE :
					       WAKING_HOLDS;
	struct monitor *monitor = xalloc(sizeof(*monitor));

	monitor->cumulative = cumulative;
	monitor->count = count;
	monitor->gpus = xalloc(count * sizeof(*monitor->gpus));
	monitor->samples = xalloc(count * sizeof(*monitor->samples));
	for (size_t i = 0; i < count; i++) {
		monitor->gpus[i].gpu = gpus[i];
		monitor->gpus[i].counters = gpu_counters_open(&monitor->gpus[i].gpu,
							      &monitor->samples[i], waking);
	}
	find_xe_cards(monitor);
	monitor_sample(monitor);
	return monitor;
}

void monitor_free(struct monitor *monitor)
{
	for (size_t i = 0; i < monitor->count; i++) {
		gpu_counters_close(monitor->gpus[i].counters);
		hash_free(monitor->gpus[i].clients, free);
		free(monitor->samples[i].clients.items);
		free(monitor->samples[i].unhandled.items);
		free(monitor->samples[i].processes.items);
	}
	descriptors_free(&monitor->descriptors);
	free(monitor->gpus);
	free(monitor->samples);
	free(monitor);
}
