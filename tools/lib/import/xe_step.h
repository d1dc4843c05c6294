/* SPDX-License-Identifier: MIT */
/* One hit of a tracepoint of xe or of the DRM scheduler. It takes several to know a job. */
#ifndef IMPORT_XE_STEP_H
#define IMPORT_XE_STEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum xe_step_kind {
	XE_STEP_NONE,
	XE_STEP_FENCE_MADE,
	XE_STEP_FENCE_SIGNALLED,
	XE_STEP_EXEC,
	XE_STEP_RUN,
	XE_STEP_FREE,
	XE_STEP_TIMED_OUT,
	XE_STEP_QUEUE_RUNS,
	XE_STEP_BUFFER,
	/* The scheduler's, which serves other drivers too. */
	XE_STEP_QUEUED,
	XE_STEP_NEEDS,
	XE_STEP_DONE,
};

#define XE_GT_UNKNOWN UINT32_MAX

/* What the tracepoint does not print is 0. */
struct xe_step {
	enum xe_step_kind kind;
	uint32_t address; /* on the PCI bus */
	uint64_t pointer; /* of the hardware's fence */
	uint32_t ctx, seqno; /* of the same */
	uint32_t gt; /* XE_GT_UNKNOWN in older kernels */
	uint32_t guc_id;
	uint32_t state, flags; /* of the queue */
	int32_t error;
	uint32_t engine;

	/* The scheduler's "finished" fence: a pointer, or in newer kernels its ctx and seqno. */
	uint64_t finished;
	uint64_t needed; /* likewise */
	uint64_t number; /* the queue's name and the job's place in it, in older kernels */

	uint32_t buffer_event;
	uint32_t from, to; /* enum i915_trace_region */
	uint64_t size;
};

/* @name needs no NUL terminator. Returns XE_STEP_NONE for a tracepoint that we do not read. */
enum xe_step_kind xe_step_kind_of(const char *name, size_t length);

/* @fields is as the kernel prints them. Returns false if one that is needed is missing. */
bool xe_step_parse(const char *name, size_t length, const char *fields, struct xe_step *step);

#endif
