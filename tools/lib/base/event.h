/* SPDX-License-Identifier: MIT */
/* A kernel event, whichever source it came from. */
#ifndef BASE_EVENT_H
#define BASE_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include <uapi/drm/i915_trace.h>

#define EVENT_ID_LIMIT	 64
#define EVENT_NAME_SIZE	 32
#define ENGINE_NAME_SIZE 16

#define EVENT_BIT(name) I915_TRACE_BIT(I915_TRACE_##name)
#define FIELD(name)	I915_TRACE_FIELD_##name
#define FIELD_COUNT	I915_TRACE_FIELD_COUNT

struct event {
	uint64_t time_ns;
	uint32_t id;
	uint32_t device;
	uint64_t known; /* a bit for each field that has a value; the rest of @value is stale */
	uint64_t value[FIELD_COUNT];
	const char *comm; /* the process's name or NULL, until the source is next called */
};

struct event_type {
	const char *name; /* NULL for an id that is not an event */
	const char *label;
	const char *suffix;
	uint64_t args;
	uint64_t extras;
};

struct field_type {
	const char *key;
	enum i915_trace_style style;
};

extern const struct event_type event_types[EVENT_ID_LIMIT];
extern const struct field_type field_types[FIELD_COUNT];

static inline bool event_has(const struct event *event, unsigned int field)
{
	return event->known >> field & 1;
}

/* 0 if unknown. */
static inline uint64_t event_get(const struct event *event, unsigned int field)
{
	return event_has(event, field) ? event->value[field] : 0;
}

static inline void event_set(struct event *event, unsigned int field, uint64_t value)
{
	event->value[field] = value;
	event->known |= 1ull << field;
}

/* Both return @out. */
const char *engine_name(char out[ENGINE_NAME_SIZE], unsigned int engine);
const char *event_name(char out[EVENT_NAME_SIZE], unsigned int id);

#endif
