// SPDX-License-Identifier: MIT
#include "monitor/gpu_counters.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/privileges.h"
#include "monitor/counter.h"
#include "monitor/hwmon.h"

#define NS_AS_PERCENT	1e-7
#define MS_AS_PERCENT	0.1
#define INSTANCES_MAX	9
#define ENERGIES_MAX	2
#define CONTROLLERS_MAX 8
#define BINDINGS_MAX	(3 * SAMPLE_ENGINES_MAX + 3 * GTS_MAX + 2 * CONTROLLERS_MAX + 6)

struct gpu_counters {
	const struct gpu *gpu;
	struct gpu_sample *sample;
	bool may_hold_awake;
	bool waits_for_wake; /* to open xe's PMU */
	int pmu_error;
	char *note;
	glob_t throttles[GTS_MAX];
	bool ahead[SAMPLE_ENGINES_MAX];
	double active_ms; /* runtime_active_time at the last read */
	struct counter energies[ENERGIES_MAX];

	struct binding {
		struct counter counter;
		struct reading *reading;
		bool adds; /* add to the previous binding's reading */
		bool divides; /* divide that by this one */
	} bindings[BINDINGS_MAX];
	size_t count;
};

static struct counter *bind_to(struct gpu_counters *counters, struct reading *reading)
{
	counters->bindings[counters->count].reading = reading;
	return &counters->bindings[counters->count++].counter;
}

static void open_pmu(struct gpu_counters *counters, struct counter *counter, struct path event,
		     double scale)
{
	counters->pmu_error = counter_open_perf(counter, counters->gpu->pmu, event.text, scale) ?:
				      counters->pmu_error;
}

static void open_engine(struct gpu_counters *counters, unsigned int class, int instance)
{
	struct gpu_sample *sample = counters->sample;
	struct engine_sample *engine = &sample->engines[sample->engine_count];
	struct counter busy = { 0 };
	char name[ENGINE_NAME_SIZE];

	*engine = (struct engine_sample){ class, .instance = instance };
	engine_sample_name(name, engine);
	sample->has_class[class] |=
		sysfs_exists(path_of("%s/engine/%s", gpu_folder(counters->gpu).text, name));
	open_pmu(counters, &busy, path_of("%s-busy", name), NS_AS_PERCENT);
	if (!busy.kind)
		return;

	*bind_to(counters, &engine->busy_percent) = busy;
	open_pmu(counters, bind_to(counters, &engine->semaphore_percent), path_of("%s-sema", name),
		 NS_AS_PERCENT);
	open_pmu(counters, bind_to(counters, &engine->wait_percent), path_of("%s-wait", name),
		 NS_AS_PERCENT);
	sample->has_class[class] = true;
	sample->engine_count++;
}

/* xe counts an engine's busy ticks and all its ticks. It refuses an engine that the GT lacks. */
static void open_xe_engine(struct gpu_counters *counters, unsigned int gt, unsigned int class,
			   int instance)
{
	struct path terms = path_of("gt=%u,engine_class=%u,engine_instance=%d", gt, class,
				    instance);
	struct gpu_sample *sample = counters->sample;
	struct engine_sample *engine = &sample->engines[sample->engine_count];
	const char *pmu = counters->gpu->pmu;
	struct counter busy = { 0 };
	int error = counter_open_perf_with(&busy, pmu, "engine-active-ticks", terms.text, 100);

	if (error && error != ENOENT)
		counters->pmu_error = error;
	if (!busy.kind)
		return;

	*engine = (struct engine_sample){ class, .instance = instance };
	*bind_to(counters, &engine->busy_percent) = busy;
	counters->bindings[counters->count].divides = true;
	counter_open_perf_with(bind_to(counters, &engine->busy_percent), pmu, "engine-total-ticks",
			       terms.text, 1);
	sample->engine_count++;
}

static void open_class(struct gpu_counters *counters, unsigned int class)
{
	glob_t xe = sysfs_glob(path_of("%s/device/tile*/gt*/engines/%s",
				       gpu_folder(counters->gpu).text, engine_classes[class].name));
	const char *gt = xe.gl_pathc ? strstr(strstr(xe.gl_pathv[0], "/device/tile"), "/gt") : NULL;

	counters->sample->has_class[class] = gt;
	for (int instance = 0; instance < INSTANCES_MAX; instance++) {
		if (!gt)
			open_engine(counters, class, instance);
		else if (counters->may_hold_awake)
			open_xe_engine(counters, strtoul(gt + strlen("/gt"), NULL, 10), class,
				       instance);
	}
	globfree(&xe);
}

/* The sources of each per-GT value, in order of preference. */
static const struct gt_figure {
	size_t offset;
	const char *event;
	double event_scale;
	const char *i915_file;
	const char *xe_file;
	const char *old_file; /* for kernels without gt/gtN directories */
	bool is_total;
} gt_figures[] = {
	{ offsetof(struct gt_sample, requested_mhz), "requested-frequency", 1, "rps_cur_freq_mhz",
	  "freq0/cur_freq", "gt_cur_freq_mhz", false },
	{ offsetof(struct gt_sample, actual_mhz), "actual-frequency", 1, "rps_act_freq_mhz",
	  "freq0/act_freq", "gt_act_freq_mhz", false },
	{ offsetof(struct gt_sample, rc6_percent), "rc6-residency", NS_AS_PERCENT,
	  "rc6_residency_ms", "gtidle/idle_residency_ms", "power/rc6_residency_ms", true },
};

/* Some files exist but cannot be read. Skip that test while suspended, as it would wake the GPU. */
static bool is_usable(const struct gpu_counters *counters, struct path path)
{
	return counters->sample->is_asleep ? sysfs_exists(path) : !isnan(sysfs_number(path));
}

static void open_gt_file(const struct gpu_counters *counters, struct counter *counter,
			 const struct gt_figure *figure, const char *folder, const char *name)
{
	if (counter->kind || !is_usable(counters, path_of("%s/%s", folder, name)))
		return;
	if (figure->is_total)
		counter_open_total(counter, path_of("%s/%s", folder, name), MS_AS_PERCENT);
	else
		counter_open_gauge(counter, path_of("%s/%s", folder, name), 1);
}

static bool open_gt(struct gpu_counters *counters, unsigned int gt)
{
	struct path card = gpu_folder(counters->gpu), folder = path_of("%s/gt/gt%u", card.text, gt);
	glob_t xe = sysfs_glob(path_of("%s/device/tile*/gt%u", card.text, gt));
	bool is_xe = xe.gl_pathc, found = false;

	if (is_xe)
		folder = path_of("%s", xe.gl_pathv[0]);
	globfree(&xe);

	for (const struct gt_figure *figure = gt_figures;
	     figure < gt_figures + ARRAY_SIZE(gt_figures); figure++) {
		struct counter *counter = bind_to(
			counters, (void *)((char *)&counters->sample->gts[gt] + figure->offset));

		open_pmu(counters, counter, path_of("%s-gt%u", figure->event, gt),
			 figure->event_scale);
		if (!gt)
			open_pmu(counters, counter, path_of("%s", figure->event),
				 figure->event_scale);
		open_gt_file(counters, counter, figure, folder.text,
			     is_xe ? figure->xe_file : figure->i915_file);
		if (!gt)
			open_gt_file(counters, counter, figure, card.text, figure->old_file);
		found |= counter->kind;
	}
	counters->throttles[gt] = sysfs_glob(
		path_of("%s/%sreason_*", folder.text, is_xe ? "freq0/throttle/" : "throttle_"));
	return found;
}

/* From Tiger Lake on, each memory controller has a PMU of its own. */
static void open_bandwidth(struct gpu_counters *counters, struct reading *reading,
			   const char *old_event, const char *event)
{
	struct counter *first = bind_to(counters, reading);

	counter_open_perf(first, "uncore_imc", old_event, 1);
	counter_open_perf(first, "uncore_imc_free_running", event, 1);
	if (first->kind)
		return;

	counter_open_perf(first, "uncore_imc_free_running_0", event, 1);
	for (int i = 1; first->kind && i < CONTROLLERS_MAX; i++) {
		struct counter next = { 0 };

		counter_open_perf(&next, path_of("uncore_imc_free_running_%d", i).text, event, 1);
		if (next.kind) {
			counters->bindings[counters->count].adds = true;
			*bind_to(counters, reading) = next;
		}
	}
}

static void open_hwmon(struct gpu_counters *counters, bool with_energy)
{
	struct path temperature = hwmon_temperature(counters->gpu);
	struct counter *gauge = bind_to(counters, &counters->sample->temperature_c);
	glob_t energies = hwmon_energies(counters->gpu);

	if (is_usable(counters, temperature))
		counter_open_gauge(gauge, temperature, 1e-3);
	for (size_t i = 0; with_energy && i < MIN(energies.gl_pathc, ENERGIES_MAX); i++)
		if (is_usable(counters, path_of("%s", energies.gl_pathv[i])))
			counter_open_total(&counters->energies[i],
					   path_of("%s", energies.gl_pathv[i]), 1e-6);
	globfree(&energies);
}

/* RAPL belongs to the CPU package, so it does not measure a discrete card's power. */
static void open_platform(struct gpu_counters *counters)
{
	struct gpu_sample *sample = counters->sample;
	struct counter *power = bind_to(counters, &sample->gpu_watts),
		       *package = bind_to(counters, &sample->package_watts);

	if (gpu_is_integrated(counters->gpu)) {
		counter_open_perf(power, "power", "energy-gpu", 1);
		counter_open_perf(package, "power", "energy-pkg", 1);
	}
	open_hwmon(counters, !power->kind);
	open_bandwidth(counters, &sample->read_mib_per_s, "data_reads", "data_read");
	open_bandwidth(counters, &sample->write_mib_per_s, "data_writes", "data_write");
}

#define WITHOUT_PMU \
	"Engine use is the sum of the visible processes, from fdinfo; semaphore and event waits and interrupts are missing."

static char *explain_no_pmu(const struct gpu_counters *counters)
{
	const struct gpu *gpu = counters->gpu;
	int error = counters->pmu_error;
	struct privileges user = privileges_read();

	if (*gpu->pmu && gpu_driver(gpu) == DRIVER_XE && !counters->may_hold_awake)
		return xasprintf(
			"xe's PMU is left closed, as it would keep card%u awake\n" WITHOUT_PMU,
			gpu->card);
	if (!*gpu->pmu)
		return xasprintf(
			"card%u has no %s PMU, as it %s\n" WITHOUT_PMU, gpu->card, gpu->driver,
			gpu_driver(gpu) == DRIVER_XE ? "needs Linux 6.15 or later for one" :
			gpu_is_virtual_function(gpu) ? "is an SR-IOV virtual function" :
						       "is not in /sys/bus/event_source/devices");

	if ((error == EACCES || error == EPERM) && !user.may_monitor)
		return xasprintf(
			"cannot open the %s PMU: perf_event_paranoid is %s and this process lacks CAP_PERFMON\n" WITHOUT_PMU
			" For those, run as root, give a container CAP_PERFMON (above 2, CAP_SYS_ADMIN), or: sysctl kernel.perf_event_paranoid=0\n"
			"setcap refuses a symlink. The manual's page on top says what to do instead.",
			gpu->driver,
			isnan(user.perf_event_paranoid) ?
				"unknown" :
				path_of("%.0f", user.perf_event_paranoid).text);
	return xasprintf(
		"cannot open the %s PMU: %s%s\n" WITHOUT_PMU, gpu->driver,
		error ? strerror(error) : "it has no engine events",
		error == EACCES || error == EPERM ?
			"; a seccomp filter or a user namespace may forbid perf_event_open" :
			"");
}

static void open_engines(struct gpu_counters *counters)
{
	struct gpu_sample *sample = counters->sample;

	sample->engine_count = 0;
	for (unsigned int class = 0; class < ENGINE_CLASSES; ++class)
		open_class(counters, class);

	free(counters->note);
	counters->note = NULL;
	sample->engines_from_clients = !sample->engine_count;
	if (sample->engines_from_clients)
		counters->note = explain_no_pmu(counters);
	else if (gpu_driver(counters->gpu) == DRIVER_XE)
		counters->note = xasprintf(
			"xe keeps the GPU awake while its PMU is open, so RC6 is lower and power higher than they would be\n"
			"With --no-wake, engine use is the sum of the visible processes instead.");
}

struct gpu_counters *gpu_counters_open(const struct gpu *gpu, struct gpu_sample *sample,
				       enum waking waking)
{
	struct gpu_counters *counters = xalloc(sizeof(*counters));

	*sample = (struct gpu_sample){ gpu->card, gpu->address, gpu->driver,
				       .simulated = gpu->simulated,
				       .is_asleep = gpu_is_asleep(gpu) };
	sample->slept_throughout = sample->is_asleep;
	counters->active_ms = NAN;
	counters->gpu = gpu;
	counters->sample = sample;
	counters->waits_for_wake = waking == WAKING_HOLDS && sample->is_asleep &&
				   gpu_driver(gpu) == DRIVER_XE;
	counters->may_hold_awake = waking != WAKING_NEVER && !counters->waits_for_wake;

	open_engines(counters);
	while (sample->gt_count < GTS_MAX && open_gt(counters, sample->gt_count))
		sample->gt_count++;
	open_pmu(counters, bind_to(counters, &sample->interrupts_per_s), path_of("interrupts"), 1);
	open_platform(counters);
	return counters;
}

static void read_throttle(const glob_t *files, struct gt_sample *gt)
{
	size_t length = 0;

	gt->has_throttle = files->gl_pathc;
	gt->throttle[0] = '\0';
	for (size_t i = 0; i < files->gl_pathc && length < sizeof(gt->throttle); i++) {
		const char *reason = strstr(basename(files->gl_pathv[i]), "reason_") +
				     strlen("reason_");

		if (strcmp(reason, "status") != 0 &&
		    sysfs_number(path_of("%s", files->gl_pathv[i])) > 0)
			length += snprintf(gt->throttle + length, sizeof(gt->throttle) - length,
					   "%s%s", length ? " " : "", reason);
	}
}

/* On some cards the first energy counter never advances, so fall back to the second. */
static void read_energy(struct gpu_counters *counters, bool cumulative)
{
	struct reading *watts = &counters->sample->gpu_watts;

	for (struct counter *energy = counters->energies;
	     energy < counters->energies + ENERGIES_MAX; energy++) {
		double value = NAN;

		if (!energy->kind)
			continue;
		if (counters->sample->is_asleep)
			counter_skip(energy, cumulative);
		else
			value = counter_read(energy, cumulative).value;

		watts->exists = true;
		if (!(watts->value > 0) && (value > 0 || (value == 0 && energy->base > 0)))
			watts->value = value;
	}
}

static void read_binding(struct binding *binding, bool is_asleep, bool cumulative)
{
	struct reading reading = { true, NAN, false };

	if (is_asleep && binding->counter.path)
		counter_skip(&binding->counter, cumulative);
	else
		reading = counter_read(&binding->counter, cumulative);
	if (binding->adds)
		reading.value += binding->reading->value;
	if (binding->divides)
		reading.value = reading.value > 0 ? binding->reading->value / reading.value : NAN;
	*binding->reading = reading;
}

static void read_sleep(struct gpu_counters *counters, bool cumulative)
{
	struct gpu_sample *sample = counters->sample;
	double active_ms = sysfs_number(
		path_of("%s/device/power/runtime_active_time", gpu_folder(counters->gpu).text));
	bool was_asleep = sample->is_asleep;

	sample->is_asleep = gpu_is_asleep(counters->gpu);
	sample->slept_throughout = was_asleep && sample->is_asleep &&
				   !(active_ms > counters->active_ms) &&
				   (!cumulative || sample->slept_throughout);
	counters->active_ms = active_ms;
}

static void read_gt(struct gpu_counters *counters, unsigned int index)
{
	const struct gpu_sample *sample = counters->sample;
	struct gt_sample *gt = &counters->sample->gts[index];

	read_throttle(sample->is_asleep ? &(glob_t){ 0 } : &counters->throttles[index], gt);
	if (sample->slept_throughout && gt->actual_mhz.exists)
		gt->actual_mhz.value = 0;
	if (sample->slept_throughout && gt->rc6_percent.exists)
		gt->rc6_percent.value = 100;
}

void gpu_counters_read(struct gpu_counters *counters, bool cumulative)
{
	struct gpu_sample *sample = counters->sample;

	read_sleep(counters, cumulative);
	if (counters->waits_for_wake && !sample->is_asleep) {
		counters->waits_for_wake = false;
		counters->may_hold_awake = true;
		open_engines(counters);
	}
	for (size_t i = 0; i < counters->count; i++)
		read_binding(&counters->bindings[i], sample->is_asleep, cumulative);
	read_energy(counters, cumulative);
	for (unsigned int gt = 0; gt < sample->gt_count; gt++)
		read_gt(counters, gt);

	/* Under GuC a busy counter can jump ahead, then stall until real busy time catches up. */
	for (unsigned int i = 0; !sample->engines_from_clients && i < sample->engine_count; i++) {
		double busy = sample->engines[i].busy_percent.value;

		counters->ahead[i] = busy > IMPLAUSIBLE_PERCENT ||
				     (counters->ahead[i] && busy == 0);
		sample->engines[i].implausible = counters->ahead[i];
	}
	sample_note(sample, counters->note);
	if (sample->is_asleep)
		sample_note(sample, "the GPU is suspended, and nothing that would wake it is read");
}

void gpu_counters_close(struct gpu_counters *counters)
{
	for (size_t i = 0; i < counters->count; i++)
		counter_close(&counters->bindings[i].counter);
	for (size_t i = 0; i < ENERGIES_MAX; i++)
		counter_close(&counters->energies[i]);
	for (size_t gt = 0; gt < GTS_MAX; gt++)
		globfree(&counters->throttles[gt]);
	free(counters->note);
	free(counters);
}
