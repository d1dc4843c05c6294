// SPDX-License-Identifier: MIT
#include <math.h>
#include <string.h>

#include "recording/feeds.h"

#define READ_SIZE (CHUNK_DATA_MAX / 2)
#define READS_MAX 256

_Static_assert(OA_HEAD_MAX <= CHUNK_CONTEXT_MAX, "a file's head must fit");

static size_t describe(void *context, const char *data, size_t size, char out[CHUNK_CONTEXT_MAX])
{
	struct oa_feed *feed = context;
	struct oa_correlation before = feed->correlations[0];

	(void)data;
	(void)size;
	feed->correlations[0] = feed->correlations[1];
	return oa_sampler_head(&feed->sampler, &before, out);
}

int oa_feed_open(struct oa_feed *feed, const struct gpu *gpu)
{
	struct oa_sampler *sampler = &feed->sampler;
	int err = oa_sampler_open(sampler, gpu);
	char head[OA_HEAD_MAX];

	err = err   ?:
		      equations_compile(&feed->equations, sampler->set, &sampler->stream.device,
					sampler->stream.format);
	if (err)
		return err;

	feed->correlations[0] = feed->correlations[1] = sampler->first;
	feed->recording->parts[PART_OA].describe = describe;
	feed->recording->parts[PART_OA].context = feed;
	recording_add(feed->recording, PART_OA, head,
		      oa_sampler_head(sampler, &sampler->first, head));
	return 0;
}

static void accumulate(struct oa_feed *feed, const char *report)
{
	const struct oa_stream *stream = &feed->sampler.stream;
	/* The word that has the low half of the timestamp. */
	size_t stamp = stream->format->header == OA_HEADER_64 ? 2 : 1;
	uint32_t before[3], after[3];

	memcpy(before, feed->last, sizeof(before));
	memcpy(after, report, sizeof(after));
	if (feed->has_last)
		oa_deltas_add(&feed->deltas, stream->format, feed->last, report,
			      (after[stamp] - before[stamp]) >>
				      oa_platform_of(stream->device.pci_id)->timestamp_shift);
	memcpy(feed->last, report, stream->format->size);
	feed->has_last = true;
}

void oa_feed_restart(struct oa_feed *feed)
{
	char records[READ_SIZE];

	for (int reads = 0; reads < READS_MAX; reads++)
		if (oa_sampler_read(&feed->sampler, records, sizeof(records)) <=
		    (ssize_t)READ_SIZE / 2)
			break;
	feed->sampler.reports = feed->sampler.losses = 0;
}

int oa_feed_read(struct oa_feed *feed)
{
	static char records[READ_SIZE];
	struct oa_record_header header;
	ssize_t size = READ_SIZE;

	for (int reads = 0; reads < READS_MAX && size > (ssize_t)READ_SIZE / 2; reads++) {
		size = oa_sampler_read(&feed->sampler, records, sizeof(records));
		for (ssize_t at = 0; at < size; at += header.size) {
			memcpy(&header, records + at, sizeof(header));
			if (header.type == OA_RECORD_SAMPLE)
				accumulate(feed, records + at + sizeof(header));
			feed->has_last &= header.type != OA_RECORD_BUFFER_LOST;
		}
		recording_add(feed->recording, PART_OA, records, MAX(size, 0));
	}
	return (int)MIN(size, 0);
}

void oa_feed_correlate(struct oa_feed *feed, const struct oa_correlation *correlation)
{
	char record[sizeof(struct oa_record_header) + sizeof(*correlation)];

	oa_stream_put_record(&feed->sampler.stream, record, OA_RECORD_CORRELATION, correlation,
			     sizeof(*correlation));
	recording_add(feed->recording, PART_OA, record, sizeof(record));
	feed->correlations[1] = *correlation;
}

void oa_feed_sample(struct oa_feed *feed, struct counter_feed *counters)
{
	const struct equations *equations = &feed->equations;

	if (!feed->deltas.intervals)
		return;
	equations_evaluate(equations, &feed->deltas);
	feed->deltas = (struct oa_deltas){ 0 };
	for (const struct result *result = equations->results;
	     result < equations->results + equations->result_count; result++)
		if (result->value)
			counter_feed_add(counters, "oa", result->metric->symbol,
					 result->is_real ? result->value->real :
							   (double)result->value->whole);
}

void oa_feed_close(struct oa_feed *feed)
{
	equations_free(&feed->equations);
	oa_sampler_close(&feed->sampler);
}
