// SPDX-License-Identifier: MIT
/* A sample as a flat list of metrics, which is what both Prometheus and a long-form CSV want. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "output/csv.h"
#include "output/prometheus.h"
#include "output/samples.h"

#define MIB (1024.0 * 1024)

/* clang-format off */
#define METRICS(M) \
	M(ENGINE_BUSY, "engine_busy_ratio", "engine", "Share of the period in which the engine was busy.") \
	M(ENGINE_SEMAPHORE, "engine_semaphore_ratio", "engine", "Share spent waiting on a semaphore.") \
	M(ENGINE_WAIT, "engine_wait_ratio", "engine", "Share spent waiting on an event.") \
	M(ENGINE_IMPLAUSIBLE, "engine_implausible", "engine", "1 if the busy counter ran ahead of the clock.") \
	M(REQUESTED, "gt_requested_frequency_hertz", "gt", "Frequency that the driver asked for.") \
	M(ACTUAL, "gt_actual_frequency_hertz", "gt", "Frequency that the GT ran at.") \
	M(RC6, "gt_rc6_ratio", "gt", "Share of the period in which the GT slept.") \
	M(THROTTLED, "gt_throttled", "gt", "1 if any throttle reason holds.") \
	M(INTERRUPTS, "interrupts_per_second", NULL, "Interrupts from the GPU.") \
	M(POWER, "power_watts", "domain", "Power drawn.") \
	M(BANDWIDTH, "memory_bytes_per_second", "direction", "Traffic at the CPU's memory controller.") \
	M(TEMPERATURE, "temperature_celsius", NULL, "Temperature of the card.") \
	M(SIMULATED, "simulated", NULL, "1 if this is the simulated GPU, not hardware.") \
	M(FLIPS, "display_flips_per_second", "screen", "Page flips.") \
	M(MISSED, "display_missed_vblanks_per_second", "screen", "Vblanks with no flip, while a program was presenting.") \
	M(PROCESS_BUSY, "process_busy_ratio", "class", "A process's share of a class of engines.") \
	M(PROCESS_MEMORY, "process_memory_bytes", "region", "Size of a process's buffers.") \
	M(PROCESS_REQUESTS, "process_requests_per_second", NULL, "Requests that a process submitted.") \
	M(PROCESS_LATENCY, "process_latency_p99_seconds", NULL, "From submit to completion.") \
	M(PROCESS_FRAMES, "process_frames_per_second", NULL, "Frames that a process drew for a screen.")

#define METRIC_ID(id, ...)  id,
#define METRIC_ROW(id, ...) { __VA_ARGS__ },

enum metric { METRICS(METRIC_ID) METRIC_COUNT };
/* clang-format on */

static const struct {
	const char *name;
	const char *label;
	const char *help;
} metrics[] = { METRICS(METRIC_ROW) };

struct walk {
	void (*visit)(struct walk *walk, enum metric metric, const char *part, double value);
	struct writer *writer;
	const struct gpu_sample *sample;
	const struct client_sample *process; /* NULL for the GPU's own */
	enum metric wanted;
	bool described;
};

static void walk_process(struct walk *walk, const struct client_sample *process)
{
	walk->process = process;
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		if (walk->sample->has_class[class])
			walk->visit(walk, PROCESS_BUSY, engine_classes[class].name,
				    process->busy_percent[class] / 100);
	for (unsigned int i = 0; i < process->memory.count; i++)
		walk->visit(walk, PROCESS_MEMORY, process->memory.regions[i].name,
			    process->memory.regions[i].bytes[MEMORY_TOTAL]);
	walk->visit(walk, PROCESS_REQUESTS, "", process->requests_per_s);
	walk->visit(walk, PROCESS_LATENCY, "", process->latency_p99_ns / NS_PER_S);
	if (walk->sample->screen_count)
		walk->visit(walk, PROCESS_FRAMES, "", process->frames_per_s);
	walk->process = NULL;
}

static void walk_sample(struct walk *walk, const struct gpu_sample *sample)
{
	char name[ENGINE_NAME_SIZE];

	walk->sample = sample;
	for (const struct engine_sample *engine = sample->engines;
	     engine < sample->engines + sample->engine_count; engine++) {
		walk->visit(walk, ENGINE_BUSY, engine_sample_name(name, engine),
			    engine->busy_percent.value / 100);
		walk->visit(walk, ENGINE_SEMAPHORE, name, engine->semaphore_percent.value / 100);
		walk->visit(walk, ENGINE_WAIT, name, engine->wait_percent.value / 100);
		walk->visit(walk, ENGINE_IMPLAUSIBLE, name, engine->implausible);
	}
	for (const struct gt_sample *gt = sample->gts; gt < sample->gts + sample->gt_count; gt++) {
		snprintf(name, sizeof(name), "%d", (int)(gt - sample->gts));
		walk->visit(walk, REQUESTED, name, gt->requested_mhz.value * 1e6);
		walk->visit(walk, ACTUAL, name, gt->actual_mhz.value * 1e6);
		walk->visit(walk, RC6, name, gt->rc6_percent.value / 100);
		walk->visit(walk, THROTTLED, name,
			    gt->has_throttle ? (double)!!*gt->throttle : NAN);
	}
	walk->visit(walk, INTERRUPTS, "", sample->interrupts_per_s.value);
	walk->visit(walk, POWER, "gpu", sample->gpu_watts.value);
	walk->visit(walk, POWER, "package", sample->package_watts.value);
	walk->visit(walk, BANDWIDTH, "read", sample->read_mib_per_s.value * MIB);
	walk->visit(walk, BANDWIDTH, "write", sample->write_mib_per_s.value * MIB);
	walk->visit(walk, TEMPERATURE, "", sample->temperature_c.value);
	walk->visit(walk, SIMULATED, "", sample->simulated);
	for (const struct screen_sample *screen = sample->screens;
	     screen < sample->screens + sample->screen_count; screen++) {
		walk->visit(walk, FLIPS, screen->name, screen->flips_per_s);
		walk->visit(walk, MISSED, screen->name, screen->missed_per_s);
	}
	for (size_t i = 0; i < sample->processes.count; i++)
		walk_process(walk, &sample->processes.items[i]);
}

/* A group has only the label that it was chosen by, so that its series lasts as members come and go. */
static void print_process_labels(struct writer *writer, const struct client_sample *process,
				 enum grouping by)
{
	if (!grouping_merges(by))
		writer_printf(writer, ",pid=\"%u\"", process->pid);
	if (by == GROUP_BY_THREAD)
		writer_printf(writer, ",tid=\"%u\"", process->tid ?: process->pid);
	if (by != GROUP_BY_CGROUP)
		prometheus_print_label(writer, "name", process->name);
	if (by != GROUP_BY_NAME)
		prometheus_print_label(writer, "cgroup", process->cgroup);
}

static void print_series(struct walk *walk, enum metric metric, const char *part, double value)
{
	struct writer *writer = walk->writer;
	const char *name = metrics[metric].name;

	if (metric != walk->wanted || !isfinite(value))
		return;
	if (!walk->described)
		writer_printf(writer, "# HELP i915_%s %s\n# TYPE i915_%s gauge\n", name,
			      metrics[metric].help, name);
	walk->described = true;

	writer_printf(writer, "i915_%s{card=\"%u\"", name, walk->sample->card);
	prometheus_print_label(writer, "address", walk->sample->address);
	if (walk->process)
		print_process_labels(writer, walk->process, walk->sample->by);
	if (metrics[metric].label)
		prometheus_print_label(writer, metrics[metric].label, part);
	writer_printf(writer, "} %.12g\n", value);
}

/* A metric's series must stand together, whichever GPU they are of. */
void samples_print_prometheus(const struct sample_printer *printer,
			      const struct gpu_sample *samples, size_t count)
{
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		struct walk walk = { print_series, printer->writer, .wanted = metric };

		for (size_t i = 0; i < count; i++)
			walk_sample(&walk, &samples[i]);
	}
	prometheus_print_totals(printer->writer, samples, count);
}

static void print_cell(struct writer *writer, const char *text)
{
	writer_commit(writer, put_text(csv_put_text(writer->next, text), ","));
}

static void print_row(struct walk *walk, enum metric metric, const char *part, double value)
{
	const struct client_sample *process = walk->process;
	struct writer *writer = walk->writer;

	writer_printf(writer, "%" PRIu64 ",%u,%s,", walk->sample->time_ns, walk->sample->card,
		      metrics[metric].name);
	print_cell(writer, part);
	writer_printf(writer, process && process->pid ? "%u," : ",",
		      process ? process->tid ?: process->pid : 0);
	print_cell(writer, process ? process->name : "");
	print_cell(writer, process ? process->cgroup : "");
	writer_printf(writer, isfinite(value) ? "%.12g\n" : "\n", value);
}

void samples_print_csv(const struct sample_printer *printer, const struct gpu_sample *samples,
		       size_t count)
{
	struct walk walk = { print_row, .writer = printer->writer };

	if (!printer->printed)
		writer_printf(printer->writer,
			      "time_ns,device,metric,part,pid,name,cgroup,value\n");
	for (size_t i = 0; i < count; i++)
		walk_sample(&walk, &samples[i]);
}
