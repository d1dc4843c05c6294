// SPDX-License-Identifier: MIT
#include "capture/tracefs/instance.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "device/proc.h"
#include "device/sysfs.h"
#include "import/tep_record.h"
#include "import/tracepoint.h"

#define BUFFER_KIB 4096

/* Each process holds its own instance open, and the kernel refuses to remove one that is in use. */
static int remove_if_stale(const char *name, void *unused)
{
	struct tracefs_instance *stale = text_after(name, INSTANCE_PREFIX) ?
						 tracefs_instance_alloc(NULL, name) :
						 NULL;

	(void)unused;
	if (stale)
		tracefs_instance_destroy(stale);
	tracefs_instance_free(stale);
	return 0;
}

static void load_system(struct tep_handle *tep, const char *system)
{
	char **names = tracefs_system_events(NULL, system);

	for (char **name = names; name && *name; name++) {
		int size;
		char *format = tracefs_event_file_read(NULL, system, *name, "format", &size);

		if (format)
			tep_parse_event(tep, format, size, system);
		free(format);
	}
	tracefs_list_free(names);
}

/* tracefs_local_events_system() would also load the kernel's symbols, which is most of its cost. */
static struct tep_handle *load_formats(const char *const *systems)
{
	int size;
	char *header = tracefs_instance_file_read(NULL, "events/header_page", &size);
	struct tep_handle *tep = header ? tep_alloc() : NULL;

	if (tep) {
		tep_parse_header_page(tep, header, size, sizeof(long));
		tracefs_load_cmdlines(NULL, tep);
		for (; *systems; systems++)
			load_system(tep, *systems);
	}
	free(header);
	return tep;
}

static void enable(struct instance *instance, uint64_t wanted)
{
	for (struct tep_event **type = tep_list_events(instance->tep, TEP_EVENT_SORT_ID);
	     type && *type; type++) {
		const struct tracepoint *tracepoint = tracepoint_find((*type)->name,
								      strlen((*type)->name));
		char *file = xasprintf("events/%s/%s/enable", (*type)->system, (*type)->name);

		if (tracepoint && (wanted & I915_TRACE_BIT(tracepoint->id)) &&
		    tracefs_instance_file_write(instance->tracefs, file, "1") > 0)
			instance->events |= I915_TRACE_BIT(tracepoint->id);
		free(file);
	}
}

int instance_open(struct instance *instance, const struct driver *driver, uint64_t events)
{
	const char *const systems[] = {
		"i915", "dma_fence", "sched", "drm", instance->kprobes.group, NULL
	};
	uint32_t id;

	*instance = (struct instance){ .hold = -1 };
	/* Check first, or libtracefs would mount tracefs and leave it mounted. */
	if (tracefs_tracing_dir_is_mounted(false, NULL) <= 0)
		return fail(
			ENOENT,
			"tracefs is not mounted\nAs root, run: mount -t tracefs tracefs /sys/kernel/tracing");
	/* A pid would not do: another namespace, or a run that was killed, may have the same. */
	if (getrandom(&id, sizeof(id), 0) < 0)
		return fail(errno, "cannot choose a name for a tracefs instance: %m");
	tracefs_instances_walk(remove_if_stale, NULL);
	kprobes_remove_stale();
	instance->tracefs = tracefs_instance_create(path_of(INSTANCE_PREFIX "%08x", id).text);
	if (instance->tracefs)
		instance->hold = tracefs_instance_file_open(instance->tracefs, "trace_marker",
							    O_WRONLY | O_CLOEXEC);
	if (instance->hold < 0)
		return fail(errno, "cannot make a tracefs instance: %m");

	tracefs_trace_off(instance->tracefs);
	kprobes_define(&instance->kprobes, id, driver, events);
	instance->tep = load_formats(systems);
	if (!instance->tep || (driver == DRIVER_I915 &&
			       !tep_find_event_by_name(instance->tep, "i915", "i915_request_add")))
		return fail(ENOENT, "tracefs has no i915 events");
	if (driver == DRIVER_XE && events && !(instance->kprobes.events & EVENT_BIT(SUBMIT)))
		return fail(
			ENOTSUP,
			"xe can be traced only with kprobe events and the kernel's BTF\nFor what is missing, run: i915-trace doctor");
	if (tracefs_instance_file_write(instance->tracefs, "trace_clock", "mono") < 0 ||
	    tracefs_instance_set_buffer_size(instance->tracefs, BUFFER_KIB, -1) < 0)
		return fail(errno, "cannot set a tracefs instance up: %m");
	tracefs_instance_file_write(instance->tracefs, "trace_options", "record-tgid");
	kprobes_enable(&instance->kprobes, instance->tracefs, instance->tep);
	instance->events = instance->kprobes.events & events;
	if (driver == DRIVER_I915)
		enable(instance, events & ~instance->events);
	else if (instance->events & EVENT_BIT(COMPLETE))
		instance->events |= EVENT_BIT(PROMPT_COMPLETION);
	/* The relay gives this one, from /proc. */
	instance->events |= events & EVENT_BIT(PROCESS);
	instance->start_ns = monotonic_ns();
	tracefs_trace_on(instance->tracefs);
	return 0;
}

void instance_stop(const struct instance *instance)
{
	tracefs_trace_off(instance->tracefs);
}

void instance_close(struct instance *instance)
{
	if (instance->hold >= 0)
		close(instance->hold);
	if (instance->tracefs)
		tracefs_instance_destroy(instance->tracefs);
	tracefs_instance_free(instance->tracefs);
	kprobes_remove(&instance->kprobes);
	tep_free(instance->tep);
}

struct visitor {
	const struct instance *instance;
	void (*visit)(void *context, const struct traced *traced);
	void *context;
};

static int on_record(struct tep_event *type, struct tep_record *record, int cpu, void *context)
{
	const struct visitor *visitor = context;
	struct traced traced;

	record->cpu = cpu;
	traced.is_hit = kprobes_read(&visitor->instance->kprobes, type, record, &traced.hit);
	if (traced.is_hit || tep_record_event(type, record, &traced.event))
		visitor->visit(visitor->context, &traced);
	return 0;
}

void instance_read(struct instance *instance,
		   void (*visit)(void *context, const struct traced *traced), void *context)
{
	tracefs_iterate_raw_events(instance->tep, instance->tracefs, NULL, 0, on_record,
				   &(struct visitor){ instance, visit, context });
}

/* The number after @label in @text, or 0. */
static uint64_t number_after(const char *text, const char *label)
{
	const char *at = text ? strstr(text, label) : NULL;

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

uint64_t instance_losses(struct instance *instance)
{
	uint64_t before = instance->lost;

	instance->lost = 0;
	for (long cpu = sysconf(_SC_NPROCESSORS_CONF); cpu--;) {
		char *file = xasprintf("per_cpu/cpu%ld/stats", cpu),
		     *stats = tracefs_instance_file_read(instance->tracefs, file, NULL);

		instance->lost += number_after(stats, "\noverrun: ") +
				  number_after(stats, "commit overrun: ") +
				  number_after(stats, "dropped events: ");
		free(stats);
		free(file);
	}
	instance->lost = MAX(instance->lost, before);
	return instance->lost - before;
}

/* Looks @tid up in saved_tgids or saved_cmdlines, which have a "TID VALUE" line per thread. */
static void find_saved(const char *file, uint32_t tid, char out[COMM_SIZE])
{
	char *text = tracefs_instance_file_read(NULL, file, NULL), *rest = text, *line;

	*out = '\0';
	while ((line = strsep(&rest, "\n")))
		if (strtoul(line, &line, 10) == tid && *line)
			snprintf(out, COMM_SIZE, "%s", line + 1);
	free(text);
}

uint32_t instance_find_process(uint32_t tid, char name[COMM_SIZE])
{
	bool is_in_proc = proc_has_kernel_pids();
	char status[512] = "";
	uint32_t pid;

	if (is_in_proc)
		sysfs_read(path_of("/proc/%u/status", tid), status, sizeof(status));
	pid = number_after(status, "\nTgid:");
	if (!pid) {
		find_saved("saved_tgids", tid, name);
		pid = strtoul(name, NULL, 10) ?: tid;
	}
	if (!is_in_proc || !sysfs_read(path_of("/proc/%u/comm", pid), name, COMM_SIZE))
		find_saved("saved_cmdlines", pid, name);
	return pid;
}
