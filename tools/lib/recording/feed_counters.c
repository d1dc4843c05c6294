// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "device/proc.h"
#include "monitor/clients.h"
#include "recording/feeds.h"

static void add(struct counter_feed *feed, const struct client_sample *process, const char *group,
		const char *name, struct reading reading)
{
	uint64_t period_ns = MIN(feed->period_ns,
				 reading.is_gauge && feed->gauge_ns ? feed->gauge_ns : NO_TIME);
	char line[256];

	if (!reading.exists || !isfinite(reading.value))
		return;
	snprintf(line, sizeof(line), "%" PRIu64 " %" PRIu64 " %u %.9g %s%s%.60s%s%s", feed->time_ns,
		 period_ns, process ? process->pid : 0, reading.value, group, *group ? "." : "",
		 name, process ? " " : "", process ? process->name : "");
	recording_add(feed->recording, PART_COUNTERS, line, text_end_line(line));
}

void counter_feed_add(struct counter_feed *feed, const char *group, const char *name, double value)
{
	add(feed, NULL, group, name, (struct reading){ true, value, false });
}

static void add_reading(struct counter_feed *feed, const char *group, const char *name,
			struct reading reading)
{
	add(feed, NULL, group, name, reading);
}

static void add_gpu(struct counter_feed *feed, const struct gpu_sample *sample)
{
	char name[ENGINE_NAME_SIZE];

	for (unsigned int gt = 0; gt < sample->gt_count; gt++) {
		snprintf(name, sizeof(name), "gt%u", gt);
		add_reading(feed, name, "actual_mhz", sample->gts[gt].actual_mhz);
		add_reading(feed, name, "requested_mhz", sample->gts[gt].requested_mhz);
		add_reading(feed, name, "rc6_percent", sample->gts[gt].rc6_percent);
		add_reading(feed, name, "throttled",
			    (struct reading){ sample->gts[gt].has_throttle,
					      !!*sample->gts[gt].throttle, true });
	}
	for (const struct engine_sample *engine = sample->engines;
	     engine < sample->engines + sample->engine_count; engine++) {
		add_reading(feed, engine_sample_name(name, engine), "busy_percent",
			    engine->busy_percent);
		add_reading(feed, name, "semaphore_percent", engine->semaphore_percent);
		add_reading(feed, name, "wait_percent", engine->wait_percent);
	}
	add_reading(feed, "", "interrupts_per_s", sample->interrupts_per_s);
	add_reading(feed, "", "gpu_watts", sample->gpu_watts);
	add_reading(feed, "", "package_watts", sample->package_watts);
	add_reading(feed, "", "read_mib_per_s", sample->read_mib_per_s);
	add_reading(feed, "", "write_mib_per_s", sample->write_mib_per_s);
	add_reading(feed, "", "temperature_c", sample->temperature_c);
}

void counter_feed_restart(struct counter_feed *feed)
{
	if (feed->monitor)
		monitor_sample(feed->monitor);
	feed->time_ns = monotonic_ns();
	feed->was_busy = true;
}

void counter_feed_sample(struct counter_feed *feed)
{
	struct gpu_sample *sample = monitor_sample(feed->monitor);

	feed->time_ns = sample->time_ns;
	feed->period_ns = sample->period_ns;
	feed->samples++;
	feed->was_busy = false;
	for (unsigned int i = 0; i < sample->engine_count; i++)
		feed->was_busy |= sample->engines[i].busy_percent.value > 0;
	add_gpu(feed, sample);

	clients_sum(sample);
	for (size_t i = 0; feed->with_processes && i < sample->processes.count; i++) {
		const struct client_sample *process = &sample->processes.items[i];
		if (process->pid == proc_self())
			continue;
		for (int class = 0; class < ENGINE_CLASSES; ++class)
			add(feed, process, engine_classes[class].name, "busy_percent",
			    (struct reading){ true, process->busy_percent[class], false });
		add(feed, process, "", "memory_bytes",
		    (struct reading){ true, memory_sum(&process->memory, MEMORY_TOTAL), true });
	}
}
