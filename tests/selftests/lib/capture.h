/* SPDX-License-Identifier: MIT */
/* The module's files, for tests. I915_TRACE_CARD chooses the GPU. */
#ifndef SELFTESTS_LIB_CAPTURE_H
#define SELFTESTS_LIB_CAPTURE_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <uapi/drm/i915_trace.h>

#include "../../simgpu/workload/gem.h"
#include "../../simgpu/workload/scenario.h"
#include "ktap.h"

#define RING_SIZE_PARAMETER "/sys/module/i915_trace/parameters/ring_size"

#define BIT_OF(name)	  I915_TRACE_BIT(I915_TRACE_##name)
#define GET(record, name) i915_trace_get(record, I915_TRACE_FIELD_##name)

/* Runs @tests with every event off by default, and then puts the module's settings back. */
#define RUN_TESTS(tests) trace_run_tests(tests, sizeof(tests) / sizeof(*(tests)))

struct capture {
	int fd; /* O_NONBLOCK */
	struct i915_trace_event *records;
	size_t count;
	size_t settled; /* @count when the driver last had nothing more to say */
	size_t excused[64]; /* by id, the skipped probes that have stood in for an event */
};

/* An id, and up to three fields that must have given values. */
struct pattern {
	uint32_t id;
	struct {
		bool used;
		enum i915_trace_field field;
		uint64_t value;
	} fields[3];
};

/* clang-format off */
#define IS(name, value) { true, I915_TRACE_FIELD_##name, value }
#define OURS		IS(PID, getpid())
#define EVENT(id, ...)	((struct pattern){ I915_TRACE_##id, { __VA_ARGS__ } })
/* clang-format on */

#define for_each_record(record, capture)                                 \
	for (const struct i915_trace_event *record = (capture)->records; \
	     (record) < (capture)->records + (capture)->count; (record)++)

#define for_each_match(record, capture, pattern) \
	for_each_record(record, capture)         \
		if (pattern_matches(pattern, record))

int trace_run_tests(const struct test *tests, size_t count);
unsigned int trace_card(void);
int trace_gpu(void);
const char *debugfs_path(const char *name);
int trace_open(const char *name, int flags);
void trace_set_default(const char *command);
void write_file(const char *path, const char *text);
void require_simulator(const char *why);
bool guc_schedules(void);
bool trace_is_xes(void);
void require_i915(void);

/* Has the driver retire what is complete and free what is unused. */
void driver_settle(void);

bool pattern_matches(struct pattern pattern, const struct i915_trace_event *record);

/* With a NULL @command, the capture follows the default. */
struct capture capture_open(const char *command);
void capture_drain(struct capture *capture);
size_t capture_count(const struct capture *capture, struct pattern pattern);
uint64_t capture_mask(struct capture *capture);
const struct i915_trace_event *capture_find(const struct capture *capture, struct pattern pattern);

/*
 * Waits for @expected matches, and fails if there are more once the driver has
 * settled. A kprobe that the kernel skipped, and that the stream reports as such,
 * may stand in for one match in one call.
 */
#define EXPECT_EVENTS(capture, pattern, expected) \
	capture_expect(capture, pattern, expected, __FILE__, __LINE__)
void capture_expect(struct capture *capture, struct pattern pattern, size_t expected,
		    const char *file, int line);

#endif
