/* SPDX-License-Identifier: MIT */
/* Converts i915 tracepoints of any kernel version to events, for the text and binary readers. */
#ifndef IMPORT_TRACEPOINT_H
#define IMPORT_TRACEPOINT_H

#include <stddef.h>

#include "base/event.h"

enum key {
	KEY_NONE,
	KEY_DEV,
	KEY_CLASS,
	KEY_INSTANCE,
	KEY_ENGINE, /* only in text, as class:instance */
	KEY_RING,
	KEY_CTX,
	KEY_SEQNO,
	KEY_GLOBAL,
	KEY_PORT,
	KEY_COMPLETED,
	KEY_OBJ,
	KEY_SIZE,
	KEY_READ,
	KEY_WRITE,
	KEY_FLUSH,
	KEY_INVALIDATE,
	KEY_FENCE,
	KEY_INDEX,
	KEY_TARGET,
	KEY_FREQUENCY,
	KEY_DRIVER,
	KEY_TIMELINE,
	KEY_COUNT,
};

#define KEY(name) (1u << KEY_##name)

struct tracepoint {
	const char *name;
	uint32_t id;
	uint32_t required; /* KEY() bits */
	uint32_t hex; /* keys that some kernels print in hex without 0x */
	bool by_current; /* the current task caused the event */
};

/* The fields of one tracepoint hit. */
struct firing {
	uint32_t present;
	uint64_t value[KEY_COUNT];
	bool hides_pointer; /* the kernel printed a placeholder for the object or the context */
	bool foreign; /* a fence that is not an i915 request */

	uint32_t pid; /* @pid and @tid are 0 if unknown */
	uint32_t tid;
	const char *comm;
};

static inline void firing_set(struct firing *firing, enum key key, uint64_t value)
{
	firing->value[key] = value;
	firing->present |= 1u << key;
}

/* @name needs no NUL terminator. tracepoint_key() reads 8 bytes at @name, whatever its length. */
const struct tracepoint *tracepoint_find(const char *name, size_t length);
enum key tracepoint_key(const char *name, size_t length);

/* Sets @firing->foreign from a fence's driver or timeline name. The first word is enough. */
void firing_set_text(struct firing *firing, enum key key, const char *text, size_t length);

/* Fills all of @event but its time. Returns false if a required key is missing. */
bool tracepoint_event(const struct tracepoint *tracepoint, const struct firing *firing,
		      struct event *event);

/* Makes @event, but for its time, one with no id that has only the task of @firing. */
void firing_task_event(const struct firing *firing, struct event *event);

/* Pass a negative @count if the number of lost events is unknown. */
void event_make_loss(struct event *event, uint64_t time_ns, int64_t count);

#endif
