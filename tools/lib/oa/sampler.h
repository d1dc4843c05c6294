/* SPDX-License-Identifier: MIT */
/* Runs an OA stream and produces the records of IGT's recorders, for oa record and record --oa. */
#ifndef OA_SAMPLER_H
#define OA_SAMPLER_H

#include <sys/types.h>

#include "oa/stream.h"

#define OA_HEAD_MAX 8192

struct oa_sampler {
	/* Set these three, and zero the other members. The two strings may be NULL. */
	const char *metrics;
	const char *set_name;
	uint64_t period_ns;

	struct oa_stream stream;
	struct metric_set *sets;
	const struct metric_set *set;
	struct oa_correlation first;
	uint64_t reports;
	uint64_t losses;
};

/* Whether or not it succeeds, oa_sampler_close() must follow. */
int oa_sampler_open(struct oa_sampler *sampler, const struct gpu *gpu);
void oa_sampler_close(struct oa_sampler *sampler);

/* Runs a stream until its first report. The driver offers one whether or not the unit answers. */
int oa_sampler_try(const struct gpu *gpu);

/* Writes the records that begin a file to @out, and returns their size. */
size_t oa_sampler_head(const struct oa_sampler *sampler, const struct oa_correlation *correlation,
		       char out[OA_HEAD_MAX]);

/* Reads the complete records that are ready into @out. Returns their size, or an error. */
ssize_t oa_sampler_read(struct oa_sampler *sampler, char *out, size_t room);

#endif
