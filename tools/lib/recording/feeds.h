/* SPDX-License-Identifier: MIT */
/* Each of these puts one kind of thing in a recording. Each starts zeroed but for that. */
#ifndef RECORDING_FEEDS_H
#define RECORDING_FEEDS_H

#include <limits.h>
#include <pwd.h>

#include "capture/live.h"
#include "monitor/monitor.h"
#include "oa/equations.h"
#include "oa/sampler.h"
#include "recording/trigger.h"
#include "recording/writer.h"

/* events.c */
struct event_feed {
	struct recording *recording;
	struct trigger *trigger; /* or NULL */
	bool notes_outsiders;
	uint64_t events;
	uint64_t requests;
	uint64_t lost;
	uint64_t last_ns;
	uint64_t last_mask;
	bool mask_changed; /* an event went off, though we had not asked for that */

	struct live live;
	uint64_t wanted;
	struct i915_trace_event header;
	struct i915_trace_event mask; /* as of the last chunk's end */
	uint64_t chunk_ns;
	uint64_t chunks;
	struct known_name *names; /* likewise */
	uint32_t judged[4096]; /* pids that are known to be outsiders or not, by their low bits */
};

int event_feed_open(struct event_feed *feed, const struct gpu *gpu,
		    const struct selection *selection, bool without_module);
/* Takes what came up to now. */
int event_feed_read(struct event_feed *feed);
int event_feed_close(struct event_feed *feed);
/* Once the recording has ended. */
void event_feed_free(struct event_feed *feed);

/* counters.c */
struct counter_feed {
	struct recording *recording;
	struct monitor *monitor;
	uint64_t time_ns; /* of the last sample, as is the next */
	uint64_t period_ns;
	uint64_t samples;
	bool with_processes;
};

void counter_feed_sample(struct counter_feed *feed);
/* Adds a figure of the GPU's to the last sample. */
void counter_feed_add(struct counter_feed *feed, const char *group, const char *name, double value);

/* oa.c */
struct oa_feed {
	struct recording *recording;
	struct oa_sampler sampler;
	struct oa_correlation correlations[2]; /* as of the last chunk's end, and the latest */

	const struct oa_format *format;
	struct equations equations;
	struct oa_deltas deltas;
	bool has_last;
	char last[OA_REPORT_MAX];
};

/* Whether or not it succeeds, oa_feed_close() must follow. */
int oa_feed_open(struct oa_feed *feed, const struct gpu *gpu);
/* Drops the reports so far. */
void oa_feed_restart(struct oa_feed *feed);
int oa_feed_read(struct oa_feed *feed);
void oa_feed_correlate(struct oa_feed *feed, const struct oa_correlation *correlation);
/* Adds each metric over the reports since the last call. */
void oa_feed_sample(struct oa_feed *feed, struct counter_feed *counters);
void oa_feed_close(struct oa_feed *feed);

/* spans.c */
struct span_feed {
	struct recording *recording;
	uint64_t batches;

	char folder[PATH_MAX];
	struct span_pipe {
		char *path;
		int fd;
		size_t size;
		char text[CHUNK_DATA_MAX];
	} pipes[2];
};

/* Sets the variables that make a command of @user's, or ours, write to it. span_feed_close() must follow. */
int span_feed_open(struct span_feed *feed, const struct passwd *user);
/* With no recording, it only keeps the command from blocking. */
void span_feed_read(struct span_feed *feed);
void span_feed_close(struct span_feed *feed);

#endif
