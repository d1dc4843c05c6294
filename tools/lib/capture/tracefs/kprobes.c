// SPDX-License-Identifier: MIT
#include "capture/tracefs/kprobes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/util.h"
#include "device/health.h"
#include "device/sysfs.h"

#define GROUP_PREFIX "i915_trace_"
/* Threads that can be in one function at once. Past it, the kernel counts a miss. */
#define RETURNS_MAX "1024"

static const struct i915_trace_target *target_of(size_t index)
{
	return &driver_targets[probes[index].target];
}

/* libtracefs 1.6 misspells the definition of a return probe that has a limit, so we write our own. */
static bool define(struct kprobes *kprobes, size_t index, const struct btf_findings *btf)
{
	const struct i915_trace_target *target = target_of(index);
	struct attached *attached = &kprobes->attached[index];
	char line[2048] = "";

	if (target->kind == I915_TRACE_TRACEPOINT)
		return true;

	/* The kernel's counts of misses name no group. */
	snprintf(attached->name, sizeof(attached->name), "i915_%08x_%u", kprobes->id,
		 (unsigned int)index);
	TEXT_APPEND(line, "%s:%s/%s %s%s", probes[index].is_return ? "r" RETURNS_MAX : "p",
		    kprobes->group, attached->name,
		    target->kind == I915_TRACE_FUNCTION && driver_is_module(btf->driver, "") ?
			    path_of("%s:", btf->driver->name).text :
			    "",
		    target->name);
	for (const struct fetch *fetch = probes[index].fetches; fetch->from; fetch++)
		if (!fetch->is_for_runtime || (kprobes->events & EVENT_BIT(RUNTIME)))
			TEXT_APPEND(line, " v%u=%s", fetch->value, fetch_spell(fetch, btf).text);

	attached->is_defined = tracefs_instance_file_append(NULL, "kprobe_events", line) > 0;
	return attached->is_defined;
}

/* On xe, only a job's submit says whose its fence context is. */
static uint64_t needed_by(const struct driver *driver, uint64_t events)
{
	return driver == DRIVER_XE && events ? EVENT_BIT(SUBMIT) : 0;
}

void kprobes_define(struct kprobes *kprobes, uint32_t id, const struct driver *driver,
		    uint64_t events)
{
	struct btf_findings *btf = xalloc(sizeof(*btf));

	*kprobes = (struct kprobes){ .id = id };
	snprintf(kprobes->group, sizeof(kprobes->group), GROUP_PREFIX "%08x", id);
	if (!health_kprobes_are_silent() && !driver_btf_check(driver, "", btf))
		kprobes->events = (events | needed_by(driver, events)) & probes_events(btf);
	kprobes->signalled_bit = btf->signalled_bit;
	kprobes->reservation_offset = probes_reservation_offset(btf);

	for (size_t i = 0; i < probe_count; i++) {
		kprobes->attached[i].is_used = probe_is_wanted(&probes[i], btf, kprobes->events);
		if (kprobes->attached[i].is_used && !define(kprobes, i, btf))
			kprobes->events &= ~probe_events(&probes[i]);
	}
	free(btf);
}

static bool enable(struct kprobes *kprobes, size_t index, struct tracefs_instance *instance,
		   struct tep_handle *tep)
{
	struct attached *attached = &kprobes->attached[index];
	const struct fetch *fetches = probes[index].fetches;
	struct tep_event *type =
		attached->is_defined ? tep_find_event_by_name(tep, kprobes->group, attached->name) :
				       tep_find_event_by_name(tep, NULL, target_of(index)->name);

	attached->type = type;
	for (size_t i = 0; type && fetches[i].from; i++)
		attached->fields[i] = tep_find_field(type,
						     attached->is_defined ?
							     path_of("v%u", fetches[i].value).text :
							     fetches[i].from);
	/* This only spares the buffer, so it may fail. */
	if (type && probes[index].needs_buffer)
		tracefs_instance_file_write(
			instance, path_of("events/%s/%s/filter", type->system, type->name).text,
			path_of("v%u != 0 || v%u != 0", VALUE_BUFFER, VALUE_FRONTBUFFER).text);
	return type &&
	       tracefs_instance_file_write(
		       instance, path_of("events/%s/%s/enable", type->system, type->name).text,
		       "1") > 0;
}

/* An event needs all of its probes: with some of them, its counts would be wrong unnoticed. */
void kprobes_enable(struct kprobes *kprobes, struct tracefs_instance *instance,
		    struct tep_handle *tep)
{
	for (size_t i = 0; i < probe_count; i++) {
		uint64_t event = probe_events(&probes[i]);

		if (kprobes->attached[i].is_used && (kprobes->events & event) &&
		    !enable(kprobes, i, instance, tep))
			kprobes->events &= ~event;
	}
}

void kprobes_remove(struct kprobes *kprobes)
{
	for (size_t i = 0; i < probe_count; i++)
		if (kprobes->attached[i].is_defined)
			tracefs_instance_file_append(
				NULL, "kprobe_events",
				path_of("-:%s/%s", kprobes->group, kprobes->attached[i].name).text);
}

void kprobes_remove_stale(void)
{
	char *text = tracefs_instance_file_read(NULL, "kprobe_events", NULL), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		char name[64], id[16];

		if (sscanf(line, "%*[pr0-9]:%63s", name) == 1 &&
		    sscanf(name, GROUP_PREFIX "%8[0-9a-f]/", id) == 1 &&
		    !tracefs_instance_exists(path_of(INSTANCE_PREFIX "%s", id).text))
			tracefs_instance_file_append(NULL, "kprobe_events",
						     path_of("-:%s", name).text);
	}
	free(text);
}

bool kprobes_read(const struct kprobes *kprobes, struct tep_event *type, struct tep_record *record,
		  struct hit *hit)
{
	size_t index = 0;

	while (index < probe_count && kprobes->attached[index].type != type)
		index++;
	if (index == probe_count || !(kprobes->events & probe_events(&probes[index])))
		return false;

	*hit = (struct hit){ record->ts, &probes[index], tep_data_pid(type->tep, record),
			     .cpu = record->cpu };
	for (size_t i = 0; probes[index].fetches[i].from; i++) {
		struct tep_format_field *field = kprobes->attached[index].fields[i];
		unsigned long long value;

		if (field && !tep_read_number_field(field, record->data, &value))
			hit->values[probes[index].fetches[i].value] = value;
	}
	hit->is_signalled = hit->values[VALUE_FLAGS] >> (kprobes->signalled_bit & 63) & 1;
	if (probes[index].kind == HIT_ACCESS)
		hit->values[VALUE_OBJECT] = hit->values[VALUE_OBJECT] == hit->values[VALUE_STATE] ?
						    hit->values[VALUE_OBJECT] -
							    kprobes->reservation_offset :
						    0;
	return true;
}

void kprobes_count_misses(struct kprobes *kprobes, uint64_t misses[EVENT_ID_LIMIT])
{
	char *text = kprobes->events ? tracefs_instance_file_read(NULL, "kprobe_profile", NULL) :
				       NULL,
	     *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		char name[32];
		uint64_t total;

		if (sscanf(line, "%31s %*u %" SCNu64, name, &total) != 2)
			continue;
		for (size_t i = 0; i < probe_count; i++) {
			struct attached *attached = &kprobes->attached[i];

			if (!strcmp(name, attached->name) && total > attached->misses) {
				misses[target_of(i)->event] += total - attached->misses;
				attached->misses = total;
			}
		}
	}
	free(text);
}
