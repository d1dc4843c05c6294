/* SPDX-License-Identifier: MIT */
/* A GPU, and its pool of buffers for timestamps. */
#ifndef SPAN_DEVICE_H
#define SPAN_DEVICE_H

#include <i915_span.h>
#include <pthread.h>
#include <stdbool.h>

#define STAMPS_SIZE	  (64u << 10)
#define STAMPS_PER_BUFFER (STAMPS_SIZE / 16)
#define BUFFERS_MAX	  (I915_SPAN_ADDRESS_SIZE / STAMPS_SIZE)

/* A timestamp buffer. Each batch has its own, so implicit sync never serialises two engines. */
struct stamps {
	uint32_t handle;
	uint64_t address;
	uint64_t *map;
	struct stamps *next;
};

struct i915_span_device {
	int fd;
	uint32_t vm; /* xe's; 0 under i915 */
	uint64_t address;
	uint64_t hz;
	unsigned int references; /* one for the program, and one for each batch */

	pthread_mutex_t lock; /* protects the members below */
	struct stamps *idle;
	unsigned int count;
	struct stamps buffers[BUFFERS_MAX];
};

/* MI_FLUSH_DW must not write where bit 5 of the address is set. */
static inline unsigned int stamp_place(unsigned int index)
{
	return index / 4 * 8 + index % 4;
}

void device_get(struct i915_span_device *device);
void device_put(struct i915_span_device *device);

/* Returns NULL if the pool is exhausted or allocation fails. */
struct stamps *stamps_take(struct i915_span_device *device);
/* Clears the first @used timestamps, and returns the buffer to the pool. */
void stamps_return(struct i915_span_device *device, struct stamps *stamps, unsigned int used);
/* @used is as for stamps_return(). */
bool stamps_are_busy(const struct i915_span_device *device, const struct stamps *stamps,
		     unsigned int used);
/* Under xe, a batch that was reset never writes its last stamp, and nothing else says so. */
bool stamps_are_overdue(const struct i915_span_device *device, uint64_t since_ns);

#endif
