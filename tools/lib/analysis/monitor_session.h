/* SPDX-License-Identifier: MIT */
/* The monitor, joined with the module's events where they can be had. */
#ifndef ANALYSIS_MONITOR_SESSION_H
#define ANALYSIS_MONITOR_SESSION_H

#include "monitor/monitor.h"

struct session_options {
	uint64_t period_ns;
	bool cumulative;
	bool requests;
	bool prompt_completion;
	bool no_wake; /* open nothing that keeps a GPU awake */
	enum grouping by;
};

struct session {
	struct session_options options;
	size_t count;
	struct monitor *monitor;
	struct feed *feeds;
	uint64_t due_ns; /* when the next sample should be taken */
	char *told[64];
};

void session_open(struct session *session, const struct gpu *gpus, size_t count,
		  struct session_options options);
void session_close(struct session *session);

/* Returns a sample for each GPU, with its busiest process first. */
struct gpu_sample *session_sample(struct session *session);

/* Gives each note as a warning, the first time that it comes. */
void session_tell_notes(struct session *session, const struct gpu_sample *samples);

#endif
