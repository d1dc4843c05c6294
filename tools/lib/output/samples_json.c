// SPDX-License-Identifier: MIT
#include <math.h>

#include "output/json.h"
#include "output/samples.h"

static void print_gts(yajl_gen json, const struct gpu_sample *sample)
{
	json_begin_array(json, "gts");
	for (const struct gt_sample *gt = sample->gts; gt < sample->gts + sample->gt_count; gt++) {
		char reasons[sizeof(gt->throttle)],
			*rest = memcpy(reasons, gt->throttle, sizeof(reasons)), *reason;

		json_begin_object(json, NULL);
		json_integer(json, "gt", gt - sample->gts);
		json_real(json, "requested_mhz", gt->requested_mhz.value);
		json_real(json, "actual_mhz", gt->actual_mhz.value);
		json_real(json, "rc6_percent", gt->rc6_percent.value);
		if (gt->has_throttle) {
			json_begin_array(json, "throttle_reasons");
			while ((reason = strtok_r(rest, " ", &rest)))
				json_string(json, NULL, reason);
			yajl_gen_array_close(json);
		} else {
			json_null(json, "throttle_reasons");
		}
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void print_engines(yajl_gen json, const struct gpu_sample *sample)
{
	char name[ENGINE_NAME_SIZE];

	json_string(json, "engines_from", sample->engines_from_clients ? "fdinfo" : "pmu");
	json_begin_array(json, "engines");
	for (const struct engine_sample *engine = sample->engines;
	     engine < sample->engines + sample->engine_count; engine++) {
		json_begin_object(json, NULL);
		json_string(json, "name", engine_sample_name(name, engine));
		json_real(json, "busy_percent", engine->busy_percent.value);
		json_real(json, "semaphore_percent", engine->semaphore_percent.value);
		json_real(json, "wait_percent", engine->wait_percent.value);
		json_bool(json, "implausible", engine->implausible);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void print_screens(yajl_gen json, const struct gpu_sample *sample)
{
	if (!sample->has_frames) {
		json_null(json, "displays");
		return;
	}
	json_begin_array(json, "displays");
	for (const struct screen_sample *screen = sample->screens;
	     screen < sample->screens + sample->screen_count; screen++) {
		json_begin_object(json, NULL);
		json_string(json, "name", screen->name);
		json_real(json, "refresh_hz", screen->refresh_hz);
		json_real(json, "flips_per_s", screen->flips_per_s);
		json_real(json, "missed_per_s", screen->missed_per_s);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void print_regions(yajl_gen json, const struct memory *memory)
{
	static const char *const keys[MEMORY_KINDS] = { "total_bytes", "shared_bytes",
							"resident_bytes", "purgeable_bytes",
							"active_bytes" };

	json_begin_array(json, "regions");
	for (const struct region *region = memory->regions;
	     region < memory->regions + memory->count; region++) {
		json_begin_object(json, NULL);
		json_string(json, "name", region->name);
		for (int kind = 0; kind < MEMORY_KINDS; kind++)
			json_real(json, keys[kind], region->bytes[kind]);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void print_process(yajl_gen json, const struct gpu_sample *sample,
			  const struct client_sample *process)
{
	json_begin_object(json, NULL);
	json_optional(json, "pid", process->pid, !process->members);
	if (sample->by == GROUP_BY_THREAD)
		json_integer(json, "tid", process->tid ?: process->pid);
	if (process->members)
		json_integer(json, "members", process->members);
	json_string(json, "name", *process->name ? process->name : NULL);
	json_string(json, "cgroup", *process->cgroup ? process->cgroup : NULL);
	json_string(json, "cgroup_name", *process->cgroup_name ? process->cgroup_name : NULL);

	json_begin_object(json, "busy_percent");
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		if (sample->has_class[class])
			json_real(json, engine_classes[class].name, process->busy_percent[class]);
	yajl_gen_map_close(json);

	json_real(json, "memory_bytes", memory_sum(&process->memory, MEMORY_TOTAL));
	json_real(json, "resident_bytes", memory_sum(&process->memory, MEMORY_RESIDENT));
	print_regions(json, &process->memory);
	json_real(json, "requests_per_s", process->requests_per_s);
	json_real(json, "latency_p99_ns", process->latency_p99_ns);
	json_string(json, "latency_basis",
		    isnan(process->latency_p99_ns) ? NULL :
		    process->latency_inferred	   ? "inferred" :
						     "measured");
	json_real(json, "frames_per_s", process->frames_per_s);
	yajl_gen_map_close(json);
}

void samples_print_json(const struct sample_printer *printer, const struct gpu_sample *samples,
			size_t count)
{
	yajl_gen json = json_open(printer->writer, false);

	for (const struct gpu_sample *sample = samples; sample < samples + count; sample++) {
		json_begin_object(json, NULL);
		json_integer(json, "time_ns", sample->time_ns);
		json_integer(json, "period_ns", sample->period_ns);
		json_integer(json, "device", sample->card);
		json_string(json, "address", sample->address);
		json_string(json, "driver", sample->driver);
		json_bool(json, "simulated", sample->simulated);
		print_gts(json, sample);
		print_engines(json, sample);
		json_real(json, "interrupts_per_s", sample->interrupts_per_s.value);
		json_real(json, "gpu_watts", sample->gpu_watts.value);
		json_real(json, "package_watts", sample->package_watts.value);
		json_real(json, "read_mib_per_s", sample->read_mib_per_s.value);
		json_real(json, "write_mib_per_s", sample->write_mib_per_s.value);
		json_real(json, "temperature_celsius", sample->temperature_c.value);
		print_screens(json, sample);

		json_begin_array(json, "clients");
		for (size_t i = 0; i < sample->processes.count; i++)
			print_process(json, sample, &sample->processes.items[i]);
		yajl_gen_array_close(json);

		json_begin_array(json, "notes");
		for (unsigned int i = 0; i < sample->note_count; i++)
			json_string(json, NULL, sample->notes[i]);
		yajl_gen_array_close(json);
		yajl_gen_map_close(json);
		json_end_line(json);
	}
	yajl_gen_free(json);
}
