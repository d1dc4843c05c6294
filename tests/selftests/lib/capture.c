// SPDX-License-Identifier: MIT
#include "capture.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

#define CAPTURE_RECORDS (1 << 18)
#define SETTLE_TRIES	100
#define EXCUSES_MAX	2 /* it takes an interrupt in the few instructions of another probe */
#define DROP_RETIRED	"0x214" /* retire, free, and wait for RCU */

unsigned int trace_card(void)
{
	const char *chosen = getenv("I915_TRACE_CARD");
	unsigned int card = 0;
	glob_t cards = { 0 };

	if (chosen)
		return strtoul(chosen, NULL, 10);
	if (!glob("/sys/bus/pci/drivers/{i915,xe}/0*/drm/card*", GLOB_BRACE, NULL, &cards))
		card = strtoul(basename(cards.gl_pathv[0]) + strlen("card"), NULL, 10);
	globfree(&cards);
	return card;
}

int trace_gpu(void)
{
	return gem_open(trace_card());
}

const char *debugfs_path(const char *name)
{
	static char path[128];

	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%u/%s", trace_card(), name);
	return path;
}

bool trace_is_xes(void)
{
	char name[sizeof("xe ")] = "";
	FILE *file = fopen(debugfs_path("name"), "re");
	bool is_xes = file && fgets(name, sizeof(name), file) && !strcmp(name, "xe ");

	if (file)
		fclose(file);
	return is_xes;
}

void require_i915(void)
{
	if (trace_is_xes())
		ktap_skip("this needs i915");
}

int trace_open(const char *name, int flags)
{
	int fd = open(debugfs_path(name), flags);

	EXPECT(fd >= 0);
	return fd;
}

void write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		ktap_fail(__FILE__, __LINE__, "cannot write '%s' to %s: %m", text, path);
	close(fd);
}

void trace_set_default(const char *command)
{
	write_file(debugfs_path("i915_trace"), command);
}

/* A module that is loaded, and has not made its files for an Intel GPU, is at fault. */
static void prepare(void)
{
	if (access(RING_SIZE_PARAMETER, W_OK) ||
	    (access(debugfs_path("i915_gem_drop_caches"), W_OK) && !trace_is_xes()))
		ktap_skip("this needs root, debugfs, an Intel GPU and the i915_trace module");
	trace_set_default("!");
	write_file(RING_SIZE_PARAMETER, "65536");
}

int trace_run_tests(const struct test *tests, size_t count)
{
	FILE *status = fopen(debugfs_path("i915_trace_status"), "re");
	FILE *parameter = fopen(RING_SIZE_PARAMETER, "re");
	char events[I915_TRACE_COMMAND_MAX] = "!", ring_size[16] = "", line[256];
	int result;

	while (status && fgets(line, sizeof(line), status))
		if (strstr(line, ": on\n"))
			TEXT_APPEND(events, " %.*s", (int)strcspn(line, ":"), line);
	if (parameter)
		EXPECT(fgets(ring_size, sizeof(ring_size), parameter) && !fclose(parameter));
	if (status)
		fclose(status);

	result = ktap_run(tests, count, prepare);
	if (status) {
		trace_set_default(events);
		write_file(RING_SIZE_PARAMETER, ring_size);
	}
	return result;
}

void require_simulator(const char *why)
{
	if (!getenv("I915_TRACE_GUEST") && !getenv("I915_TRACE_DISRUPTIVE"))
		ktap_skip(why);
}

bool guc_schedules(void)
{
	int fd = trace_gpu();
	bool has_guc = gpu_is_xe(fd) || gem_parameter(fd, I915_PARAM_HAS_SCHEDULER) &
						I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP;

	close(fd);
	return has_guc;
}

/* xe frees each job as it ends. */
void driver_settle(void)
{
	if (!trace_is_xes())
		write_file(debugfs_path("i915_gem_drop_caches"), DROP_RETIRED);
}

bool pattern_matches(struct pattern pattern, const struct i915_trace_event *record)
{
	for (size_t i = 0; i < sizeof(pattern.fields) / sizeof(*pattern.fields); i++)
		if (pattern.fields[i].used &&
		    i915_trace_get(record, pattern.fields[i].field) != pattern.fields[i].value)
			return false;
	return record->id == pattern.id;
}

struct capture capture_open(const char *command)
{
	struct capture capture = {
		.fd = trace_open("i915_trace", O_RDWR | O_NONBLOCK),
		.records = calloc(CAPTURE_RECORDS, sizeof(*capture.records)),
	};

	if (command)
		EXPECT_EQ(write(capture.fd, command, strlen(command)), strlen(command));
	return capture;
}

void capture_drain(struct capture *capture)
{
	size_t first = capture->count;
	ssize_t size;

	while ((size = read(capture->fd, capture->records + capture->count,
			    (CAPTURE_RECORDS - capture->count) * sizeof(*capture->records))) > 0)
		capture->count += size / sizeof(*capture->records);
	EXPECT_ERRNO(size, EAGAIN);

	for (size_t i = first; i < capture->count; i++)
		if (capture->records[i].id == I915_TRACE_LOSS && GET(&capture->records[i], MISSED))
			ktap_note_skipped_probe();
}

size_t capture_count(const struct capture *capture, struct pattern pattern)
{
	size_t count = 0;

	for_each_match(record, capture, pattern)
		count++;
	return count;
}

const struct i915_trace_event *capture_find(const struct capture *capture, struct pattern pattern)
{
	for_each_match(record, capture, pattern)
		return record;
	ktap_fail(__FILE__, __LINE__, "no such event with id %u", pattern.id);
}

uint64_t capture_mask(struct capture *capture)
{
	uint64_t mask = UINT64_MAX;

	capture_drain(capture);
	for_each_match(record, capture, EVENT(MASK))
		mask = record->obj;
	return mask;
}

static void capture_settle(struct capture *capture)
{
	driver_settle();
	capture_drain(capture);
	capture->settled = capture->count;
}

static size_t excuses_left(const struct capture *capture, uint32_t id)
{
	size_t missed = 0;

	for_each_match(record, capture, EVENT(LOSS, IS(MISSED, id)))
		missed += GET(record, LOST);
	return MIN(missed, EXCUSES_MAX) - MIN(missed, capture->excused[id]);
}

void capture_expect(struct capture *capture, struct pattern pattern, size_t expected,
		    const char *file, int line)
{
	size_t found = 0;

	capture_drain(capture);
	for (int i = 0; i < SETTLE_TRIES && found <= expected; i++) {
		if (i || capture->count != capture->settled)
			capture_settle(capture);

		found = capture_count(capture, pattern);
		if (found <= expected && expected - found <= excuses_left(capture, pattern.id)) {
			capture->excused[pattern.id] += expected - found;
			return;
		}
		usleep(50000);
	}
	ktap_fail(file, line, "%zu matching events with id %u, not %zu", found, pattern.id,
		  expected);
}
