// SPDX-License-Identifier: MIT
#include "import/xe_step.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/event.h"
#include "base/util.h"
#include "uapi/drm/i915_trace_xe.h"

static const struct row {
	const char *name;
	enum xe_step_kind kind;
	uint32_t buffer_event;
} rows[] = {
	{ "xe_hw_fence_create", XE_STEP_FENCE_MADE, 0 },
	{ "xe_hw_fence_signal", XE_STEP_FENCE_SIGNALLED, 0 },
	{ "xe_sched_job_exec", XE_STEP_EXEC, 0 },
	{ "xe_sched_job_run", XE_STEP_RUN, 0 },
	{ "xe_sched_job_free", XE_STEP_FREE, 0 },
	{ "xe_sched_job_timedout", XE_STEP_TIMED_OUT, 0 },
	{ "xe_exec_queue_submit", XE_STEP_QUEUE_RUNS, 0 },
	{ "xe_exec_queue_scheduling_enable", XE_STEP_QUEUE_RUNS, 0 },
	{ "xe_vma_bind", XE_STEP_BUFFER, I915_TRACE_OBJECT_BIND },
	{ "xe_vma_unbind", XE_STEP_BUFFER, I915_TRACE_OBJECT_UNBIND },
	{ "xe_vma_pagefault", XE_STEP_BUFFER, I915_TRACE_FAULT },
	{ "xe_bo_cpu_fault", XE_STEP_BUFFER, I915_TRACE_FAULT },
	{ "xe_bo_move", XE_STEP_BUFFER, I915_TRACE_OBJECT_MOVE },
	{ "drm_sched_job", XE_STEP_QUEUED, 0 },
	{ "drm_sched_job_queue", XE_STEP_QUEUED, 0 },
	{ "drm_sched_job_wait_dep", XE_STEP_NEEDS, 0 },
	{ "drm_sched_job_add_dep", XE_STEP_NEEDS, 0 },
	{ "drm_sched_process_job", XE_STEP_DONE, 0 },
	{ "drm_sched_job_done", XE_STEP_DONE, 0 },
};

static const struct row *row_of(const char *name, size_t length)
{
	bool may_be_ours = length > strlen("drm_") && (!memcmp(name, "xe_", strlen("xe_")) ||
						       !memcmp(name, "drm_", strlen("drm_")));

	for (const struct row *row = rows; may_be_ours && row < rows + ARRAY_SIZE(rows); row++)
		if (!strncmp(row->name, name, length) && !row->name[length])
			return row;
	return NULL;
}

enum xe_step_kind xe_step_kind_of(const char *name, size_t length)
{
	const struct row *row = row_of(name, length);

	return row ? row->kind : XE_STEP_NONE;
}

/* Returns what follows @key where that begins a word, or "". */
static const char *after(const char *fields, const char *key)
{
	for (const char *at = fields; (at = strstr(at, key)); at++)
		if (at == fields || strchr(" \t,[", at[-1]))
			return at + strlen(key);
	return "";
}

static bool read_number(const char *fields, const char *key, uint32_t *value)
{
	const char *text = after(fields, key);
	char *end;
	uint32_t number = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);

	if (end == text || !strchr(" \t,", *end))
		return false;
	*value = number;
	return true;
}

/* Reads a pointer, or "CTX:SEQNO". A pointer that the kernel hides gives 0. */
static uint64_t fence_at(const char *text)
{
	char *end;
	uint64_t pointer = strtoull(text, &end, 16);

	if (*end != ':')
		return pointer;
	return strtoull(text, NULL, 10) << 32 | (uint32_t)strtoull(end + 1, NULL, 10);
}

static bool read_address(const char *text, struct xe_step *step)
{
	unsigned int domain, bus, slot, function;

	if (sscanf(text, "%8x:%2x:%2x.%1x", &domain, &bus, &slot, &function) != 4)
		return false;
	step->address = domain << 16 | bus << 8 | slot << 3 | function;
	return true;
}

static bool read_job(const char *fields, struct xe_step *step)
{
	uint32_t error = 0;

	step->pointer = fence_at(after(fields, "fence="));
	read_number(fields, "gt=", &step->gt);
	read_number(fields, "guc_state=", &step->state);
	read_number(fields, "flags=", &step->flags);
	if (!read_number(fields, "seqno=", &step->seqno) ||
	    !read_number(fields, "guc_id=", &step->guc_id) ||
	    !read_number(fields, "error=", &error))
		return false;
	step->error = (int32_t)error;
	return true;
}

/* "dev=ADDRESS, CLASS:INSTANCES, gt=..." */
static bool read_queue(const char *fields, struct xe_step *step)
{
	unsigned int class, instances;
	uint32_t width;

	if (sscanf(after(fields, "dev="), "%*[^,], %2u:%10x", &class, &instances) != 2 ||
	    !read_number(fields, "width=", &width))
		return false;
	step->engine = i915_trace_xe_engine(class, instances, width);
	return read_number(fields, "guc_id=", &step->guc_id);
}

static uint32_t region_at(const char *text)
{
	for (uint32_t region = I915_TRACE_REGION_SYSTEM; region <= I915_TRACE_REGION_STOLEN;
	     region++) {
		const char *name = i915_trace_name_of(FIELD(TO_REGION), region);

		if (!strncasecmp(text, name, strlen(name)))
			return region;
	}
	return 0;
}

static void read_buffer(const char *fields, struct xe_step *step)
{
	const char *end = after(fields, "end=");

	step->from = region_at(after(fields, "from "));
	step->to = region_at(after(fields, "to "));
	if (*end)
		step->size = strtoull(end, NULL, 16) + 1 -
			     strtoull(after(fields, "start="), NULL, 16);
}

/* A queue's name is its class and its number in the firmware, such as "vcs7". */
static bool read_scheduler(const char *fields, struct xe_step *step)
{
	const char *name = after(fields, "ring="), *first = after(fields, "fence=");
	uint32_t id;

	for (unsigned int class = 0; class < ENGINE_CLASSES; ++class) {
		if (strncmp(name, engine_classes[class].name, strlen("rcs")) != 0)
			continue;
		/* There is one render engine. Of the others, the name does not say which. */
		step->engine = I915_TRACE_ENGINE(class, class ? I915_TRACE_INSTANCE_VIRTUAL : 0);
		if (read_number(fields, "id=", &id))
			step->number = (uint64_t)(class + 1) << 56 |
				       (uint64_t)(uint16_t)atoi(name + strcspn(name, "0123456789"))
					       << 32 |
				       id;
	}

	if (step->kind != XE_STEP_NEEDS) {
		step->finished = fence_at(first);
	} else if (*name) {
		step->needed = fence_at(first);
	} else {
		step->finished = fence_at(first);
		step->needed = fence_at(after(first, "fence="));
	}
	return *first;
}

bool xe_step_parse(const char *name, size_t length, const char *fields, struct xe_step *step)
{
	const struct row *row = row_of(name, length);

	*step = (struct xe_step){ row->kind, .gt = XE_GT_UNKNOWN,
				  .buffer_event = row->buffer_event };
	if (step->kind >= XE_STEP_QUEUED)
		return read_scheduler(fields, step);
	if (!read_address(after(fields, "dev="), step) &&
	    !read_address(after(fields, "device_id:"), step))
		return false;

	switch (step->kind) {
	case XE_STEP_FENCE_MADE:
	case XE_STEP_FENCE_SIGNALLED:
		step->pointer = fence_at(after(fields, "fence="));
		return read_number(fields, "ctx=", &step->ctx) &&
		       read_number(fields, "seqno=", &step->seqno);
	case XE_STEP_QUEUE_RUNS:
		return read_queue(fields, step);
	case XE_STEP_BUFFER:
		read_buffer(fields, step);
		return true;
	default:
		return read_job(fields, step);
	}
}
