/* SPDX-License-Identifier: MIT */
/* The live requests, each known by its fence: a context, and a seqno within it. */
#ifndef MODEL_FENCES_H
#define MODEL_FENCES_H

#include "model/timeline_state.h"

/* Both return NULL if what @event is about is not known. */
struct request *fences_find(struct timeline *timeline, const struct event *event);
struct context *fences_find_context(const struct timeline *timeline, const struct event *event);

struct request *fences_add(struct timeline *timeline, const struct event *event,
			   struct engine *engine);
/* The second also completes the earlier requests of the same context. */
void fences_mark_complete(const struct timeline *timeline, struct request *request,
			  uint64_t time_ns, enum basis basis);
void fences_complete(const struct timeline *timeline, struct request *request, uint64_t time_ns,
		     enum basis basis);

/* These pass requests to the observer, and forget them. */
void fences_finish(struct timeline *timeline, struct request *request);
void fences_finish_done(struct timeline *timeline, struct context *context);
void fences_free(struct timeline *timeline);

#endif
