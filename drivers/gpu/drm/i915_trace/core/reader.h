/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_READER_H
#define I915_TRACE_READER_H

#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/sched.h>

#include "device.h"
#include "events.h"
#include "ring.h"

struct i915_trace_command;
struct i915_trace_text;

/* A stream that is open for reading. */
struct i915_trace_reader {
	struct list_head link;
	struct i915_trace_device *device;
	pid_t pid;

	/* Under i915_trace_lock. The ring has those of @wanted that are available. */
	u64 wanted;
	bool follows_default;

	/* Set once the last record is in the ring. */
	bool ended;

	/* Makes its holder the ring's one consumer, and guards @text. */
	struct mutex read_lock;
	struct i915_trace_text *text;

	struct i915_trace_ring ring;
};

struct i915_trace_reader *i915_trace_reader_open(struct i915_trace_device *device);
void i915_trace_reader_close(struct i915_trace_reader *reader);
int i915_trace_readers_command(struct i915_trace_device *device, struct i915_trace_reader *reader,
			       const struct i915_trace_command *command);
void i915_trace_readers_collect_misses(void);
void i915_trace_readers_check_kprobes(void);
void i915_trace_readers_exit(void);

/* These two need i915_trace_lock. */
void i915_trace_readers_update(void);
void i915_trace_readers_end(struct i915_trace_device *device);

static inline bool i915_trace_reader_wants(const struct i915_trace_reader *reader, u64 events)
{
	return READ_ONCE(reader->ring.events) & events;
}

/* Puts the running process in @event. Returns false in an interrupt, which belongs to none. */
static __always_inline bool i915_trace_blame(struct i915_trace_event *event)
{
	if (!in_task())
		return false;

	i915_trace_set(event, I915_TRACE_FIELD_PID, current->tgid);
	return true;
}

/* Puts the running process in a submit, and its thread unless that is the first. */
static __always_inline void i915_trace_blame_thread(struct i915_trace_event *event)
{
	i915_trace_set(event, I915_TRACE_FIELD_PID, current->tgid);
	if (current->pid != current->tgid)
		i915_trace_set(event, I915_TRACE_FIELD_TID, current->pid);
}

/* Gives @event to the readers of @device, which may be NULL. Needs RCU-sched. */
static __always_inline void i915_trace_emit(struct i915_trace_device *device,
					    const struct i915_trace_event *event, bool blames)
{
	struct i915_trace_reader *reader;

	if (!device)
		return;

	list_for_each_entry_rcu(reader, &device->readers, link)
		if (i915_trace_reader_wants(reader, I915_TRACE_BIT(event->id)))
			i915_trace_ring_push(&reader->ring, event, blames);
}

/* For an event of @device that a probe had to leave out. Needs RCU-sched. */
static inline void i915_trace_missed(struct i915_trace_device *device, u32 id)
{
	struct i915_trace_reader *reader;

	list_for_each_entry_rcu(reader, &device->readers, link)
		if (i915_trace_reader_wants(reader, I915_TRACE_BIT(id)))
			i915_trace_ring_missed(&reader->ring, id, 1);
}

/* As i915_trace_emit(), for an event about @task that has fields in a second record. */
static inline void i915_trace_emit_continued(struct i915_trace_device *device,
					     const struct i915_trace_event *event,
					     const struct i915_trace_event *continuation,
					     const struct task_struct *task)
{
	struct i915_trace_reader *reader;

	if (!device)
		return;

	list_for_each_entry_rcu(reader, &device->readers, link)
		if (i915_trace_reader_wants(reader, I915_TRACE_BIT(event->id)))
			i915_trace_ring_push_continued(&reader->ring, event, continuation, task);
}

#endif
