// SPDX-License-Identifier: MIT
#include "ftrace.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "capture.h"

#define INSTANCE "/sys/kernel/tracing/instances/i915_trace_selftest"

static void remove_instance(void)
{
	rmdir(INSTANCE);
}

void ftrace_start(const char *events)
{
	FILE *list;

	remove_instance();
	EXPECT(!mkdir(INSTANCE, 0700));
	atexit(remove_instance);

	/* The kernel takes one name a write, and stdio writes the rest. */
	list = fopen(INSTANCE "/set_event", "we");
	EXPECT(list && fprintf(list, "%s\n", events) > 0 && !fclose(list));
}

void ftrace_stop(void)
{
	write_file(INSTANCE "/tracing_on", "0");
}

size_t ftrace_count(const char *text)
{
	FILE *trace = fopen(INSTANCE "/trace", "re");
	size_t count = 0;
	char line[512];

	EXPECT(trace);
	while (fgets(line, sizeof(line), trace))
		count += line[0] != '#' && strstr(line, text);
	fclose(trace);
	return count;
}
