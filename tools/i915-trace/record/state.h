/* SPDX-License-Identifier: MIT */
/* What the parts of "record" share. */
#ifndef CLI_RECORD_STATE_H
#define CLI_RECORD_STATE_H

#include "command.h"
#include "destination.h"
#include "device/health.h"
#include "recording/feed_hang.h"
#include "recording/feeds.h"
#include "series.h"

#define FLUSH_EVERY_NS (250 * NS_PER_MS)

struct recorder {
	const struct record_options *options;
	const struct gpu *gpu;
	struct destination destination;
	struct series *series; /* or NULL */
	struct recording recording;
	struct event_feed events;
	struct buffer_feed buffers;
	struct lineage_feed lineage;
	struct counter_feed counters;
	struct oa_feed oa;
	struct span_feed spans;
	struct hang_feed hangs;
	struct oa_stream *clock; /* reads the GPU clock; NULL without OA or spans */
	struct trigger trigger;
	enum submission submission;

	struct recorded_command command;
	uint64_t start_ns;
	uint64_t end_ns; /* NO_TIME until it is known */
	uint64_t file_end_ns; /* in a series, likewise */
	uint64_t flushed_ns;
	uint64_t window_ns;
	uint64_t armed_ns; /* no window reaches further back */
	bool is_quiet; /* the last read brought no event */
	bool is_resting; /* the counters are not being sampled */
};

static inline void recorder_end_by(struct recorder *recorder, uint64_t time_ns)
{
	recorder->end_ns = MIN(recorder->end_ns, time_ns);
}

#endif
