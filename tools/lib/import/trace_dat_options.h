/* SPDX-License-Identifier: MIT */
/* Reads the trace.dat options that libtracecmd does not expose. Unreadable ones are left empty. */
#ifndef IMPORT_TRACE_DAT_OPTIONS_H
#define IMPORT_TRACE_DAT_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define DAT_BUFFERS_MAX 64
#define DAT_CLOCK_SIZE	16

struct dat_options {
	struct dat_buffer {
		char name[256]; /* "" for the top-level buffer */
		char clock[DAT_CLOCK_SIZE];
		bool counts_no_seconds;
	} buffers[DAT_BUFFERS_MAX];
	size_t buffer_count;
	char statistics_of[256]; /* the buffer that the next CPUSTAT options describe */
	bool converts_tsc;
	/* Until 2018, gpuvis stored thread groups under the option id that is now CPUCOUNT. */
	off_t thread_groups_offset;
};

void dat_options_read(struct dat_options *options, int fd);
const char *dat_options_clock(const struct dat_options *options, const char *buffer);
bool dat_options_counts_ns(const struct dat_options *options, const char *clock);

#endif
