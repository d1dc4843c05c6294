// SPDX-License-Identifier: MIT
/* The events of the module's drm/display.c. A fetch cannot walk a commit, so its planes are seen one by one. */
#include "capture/tracefs/hit_display.h"

/* Of the kernel's headers, and checked against its BTF. */
#define USAGE_WRITE	  1
#define USAGE_READ	  2
#define PLANE_TYPE_CURSOR 2

static struct event buffer_event(const struct hits *hits, const struct hit *hit, uint32_t id,
				 bool has_fence)
{
	struct event event = fence_event(hits, hit, id, 0);

	event_set(&event, FIELD(OBJ), hit->values[VALUE_OBJECT]);
	event_set(&event, FIELD(TID), hit->tid);
	if (has_fence) {
		event_set(&event, FIELD(ON_CTX), hit->values[VALUE_CTX]);
		event_set(&event, FIELD(ON_SEQNO), hit->values[VALUE_SEQNO]);
	}
	return event;
}

static void on_access(struct hits *hits, const struct hit *hit)
{
	struct event event = buffer_event(hits, hit, I915_TRACE_ACCESS, true);
	const uint64_t *values = hit->values;

	event_set(&event, FIELD(WRITE), values[VALUE_ARGUMENT] == USAGE_WRITE);
	if (values[VALUE_OBJECT] && (values[VALUE_BUFFER] || values[VALUE_FRONTBUFFER]) &&
	    (values[VALUE_ARGUMENT] == USAGE_WRITE || values[VALUE_ARGUMENT] == USAGE_READ))
		hits->emit(hits->context, &event);
}

static void on_commit(struct hits *hits, const struct hit *hit)
{
	for (struct hit *plane = hits->planes; plane < hits->planes + PLANES_MAX; plane++) {
		const uint64_t *values = plane->values;
		struct event event;

		if (!plane->probe || plane->tid != hit->tid)
			continue;
		plane->probe = NULL;
		if (values[VALUE_STATE] != hit->values[VALUE_STATE])
			continue;

		event = buffer_event(hits, plane, I915_TRACE_COMMIT, values[VALUE_FENCE]);
		event.time_ns = hit->time_ns;
		event_set(&event, FIELD(SCREEN), values[VALUE_SCREEN]);
		event_set(&event, FIELD(PLANE), values[VALUE_PLANE]);
		event_set(&event, FIELD(ASYNC),
			  values[VALUE_SCREEN] < PIPES_MAX &&
				  hit->values[VALUE_ASYNC + values[VALUE_SCREEN]]);
		hits->emit(hits->context, &event);
	}
}

static void emit_screen(struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = fence_event(hits, hit, id, 0);

	event_set(&event, FIELD(SCREEN), hit->values[VALUE_SCREEN]);
	event_set(&event, FIELD(VBLANK), hit->values[VALUE_VBLANK]);
	event_set(&event, FIELD(AT_NS), hit->values[VALUE_AT]);
	hits->emit(hits->context, &event);
}

void hit_display_add(struct hits *hits, const struct hit *hit)
{
	const uint64_t *values = hit->values;
	bool is_ours = values[VALUE_CARD] == hits->card;

	switch (hit->probe->kind) {
	case HIT_ACCESS:
		if (is_ours)
			on_access(hits, hit);
		break;
	case HIT_PLANE:
		if (is_ours && values[VALUE_BUFFER] && values[VALUE_ARGUMENT] != PLANE_TYPE_CURSOR)
			hits->planes[values[VALUE_PLANE] % PLANES_MAX] = *hit;
		break;
	case HIT_COMMIT:
		on_commit(hits, hit);
		break;
	case HIT_FLIP:
		if (is_ours && values[VALUE_ARGUMENT])
			emit_screen(hits, hit, I915_TRACE_FLIP);
		break;
	case HIT_INTERRUPT: /* the tracepoint that follows names no device */
		if (is_ours || hits->vblank_cpu == hit->cpu + 1)
			hits->vblank_cpu = is_ours ? hit->cpu + 1 : 0;
		break;
	default:
		if (hits->vblank_cpu == hit->cpu + 1) {
			hits->vblank_cpu = 0;
			emit_screen(hits, hit, I915_TRACE_VBLANK);
		}
	}
}
