/* SPDX-License-Identifier: MIT */
/* Each feed writes one kind of data to a recording. Zero it, then set @recording and its options. */
#ifndef RECORDING_FEEDS_H
#define RECORDING_FEEDS_H

#include <limits.h>
#include <pwd.h>

#include "capture/live.h"
#include "monitor/monitor.h"
#include "oa/equations.h"
#include "oa/sampler.h"
#include "recording/feed_buffers.h"
#include "recording/trigger.h"
#include "recording/writer.h"

struct event_feed {
	struct recording *recording;
	struct buffer_feed *buffers;
	struct lineage_feed *lineage;
	struct trigger *trigger; /* or NULL */
	bool notes_outsiders;
	uint64_t events;
	uint64_t requests;
	uint64_t lost;
	uint64_t missed; /* those of the lost whose probes were skipped */
	uint64_t last_ns;
	uint64_t last_mask;
	bool mask_changed; /* an event that we wanted was switched off during the recording */

	struct live live;
	uint64_t wanted;
	bool has_reset;
	struct i915_trace_event continuation;
	struct i915_trace_event header;
	struct i915_trace_event mask; /* as of the last chunk's end */
	uint64_t chunk_ns;
	uint64_t chunks;
	struct known_name *names; /* as of the last chunk's end */
	uint32_t judged[4096]; /* cache of pids already checked for descent from us */
};

int event_feed_open(struct event_feed *feed, const struct gpu *gpu,
		    const struct selection *selection, bool without_module);
/* Adds the events that have arrived so far to the recording. */
int event_feed_read(struct event_feed *feed);
/* Adds the lineage of each process that is still alive again, after the recording has forgotten it. */
void event_feed_repeat_lineage(struct event_feed *feed);
int event_feed_close(struct event_feed *feed);
/* Call after the recording has ended, since flushing a chunk uses the feed. */
void event_feed_free(struct event_feed *feed);

struct counter_feed {
	struct recording *recording;
	struct monitor *monitor;
	uint64_t time_ns; /* @time_ns and @period_ns describe the last sample */
	uint64_t period_ns;
	uint64_t samples;
	uint64_t
		gauge_ns; /* the most time that a gauge's one reading may stand for, or 0 for any */
	bool with_processes;
	bool was_busy; /* false only if the last sample found every engine idle */
};

/* Discards what has been counted since the last sample. */
void counter_feed_restart(struct counter_feed *feed);
void counter_feed_sample(struct counter_feed *feed);
/* Adds a device-wide value to the last sample. */
void counter_feed_add(struct counter_feed *feed, const char *group, const char *name, double value);

struct oa_feed {
	struct recording *recording;
	struct oa_sampler sampler;
	struct oa_correlation correlations[2]; /* as of the last chunk's end, and the latest */

	struct equations equations;
	struct oa_deltas deltas;
	bool has_last;
	char last[OA_REPORT_MAX];
};

/* Whether or not it succeeds, oa_feed_close() must follow. */
int oa_feed_open(struct oa_feed *feed, const struct gpu *gpu);
/* Discards the reports that have arrived so far. */
void oa_feed_restart(struct oa_feed *feed);
int oa_feed_read(struct oa_feed *feed);
void oa_feed_correlate(struct oa_feed *feed, const struct oa_correlation *correlation);
/* Evaluates each metric over the reports since the last call, and adds it to @counters. */
void oa_feed_sample(struct oa_feed *feed, struct counter_feed *counters);
void oa_feed_close(struct oa_feed *feed);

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

/* Makes pipes for @user (or NULL) and exports their paths. span_feed_close() must always follow. */
int span_feed_open(struct span_feed *feed, const struct passwd *user);
/* If @feed->recording is NULL, discards the spans, so that the command does not block. */
void span_feed_read(struct span_feed *feed);
void span_feed_close(struct span_feed *feed);

#endif
