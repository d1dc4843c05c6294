/* SPDX-License-Identifier: MIT */
/* An OA stream, from either driver. */
#ifndef OA_STREAM_H
#define OA_STREAM_H

#include "oa/stream_driver.h"

/* Queries the device. Call oa_stream_close() afterwards, even on failure. */
int oa_stream_prepare(struct oa_stream *stream, const struct gpu *gpu);

/* Uploads @registers under @set's UUID, and starts sampling at about @period_ns. */
int oa_stream_start(struct oa_stream *stream, const struct metric_set *set,
		    const struct register_list registers[REGISTER_KINDS], uint64_t period_ns);
/* As read(), and does not block. Gives whole sample, report-lost and buffer-lost records. */
ssize_t oa_stream_read(const struct oa_stream *stream, char *out, size_t room);
/* Writes one record to @out, with its type as this driver's recorder numbers it. Returns its end. */
char *oa_stream_put_record(const struct oa_stream *stream, char *out, uint32_t type,
			   const void *body, size_t size);
int oa_stream_correlate(const struct oa_stream *stream, struct oa_correlation *correlation);

/* Also removes the OA configuration, if oa_stream_start() added it. */
void oa_stream_close(struct oa_stream *stream);

#endif
