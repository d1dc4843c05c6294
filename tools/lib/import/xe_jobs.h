/* SPDX-License-Identifier: MIT */
/* Joins the steps of xe's jobs, in another tracer's capture, into the events of requests. */
#ifndef IMPORT_XE_JOBS_H
#define IMPORT_XE_JOBS_H

#include "base/source.h"
#include "import/xe_step.h"

/* Set @read before the first call, and zero the other members. */
struct xe_jobs {
	/* As a source's next(). If it sets @step->kind, @event has only the step's time and task. */
	int (*read)(struct source *source, struct event *event, struct xe_step *step);
	struct xe_state *state; /* NULL until the first step */
	uint64_t i915_devices;
};

/* As a source's next(). Other events pass through in their order. */
int xe_jobs_next(struct xe_jobs *jobs, struct source *source, struct event *event);
void xe_jobs_free(struct xe_jobs *jobs);

#endif
