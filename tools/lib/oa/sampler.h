/* SPDX-License-Identifier: MIT */
/* A running OA stream as the records of a file, for oa record and for record --oa. */
#ifndef OA_SAMPLER_H
#define OA_SAMPLER_H

#include <sys/types.h>

#include "oa/stream.h"

#define OA_HEAD_MAX 8192

struct oa_sampler {
	/* Set by the caller, with the rest zeroed. The names may be NULL. */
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

/* Stores what a file begins with, and returns its size. */
size_t oa_sampler_head(const struct oa_sampler *sampler, const struct oa_correlation *correlation,
		       char out[OA_HEAD_MAX]);

/* Stores the whole records that are ready. Returns their size, or an error. */
ssize_t oa_sampler_read(struct oa_sampler *sampler, char *out, size_t room);

/* Returns the end. */
char *oa_put_record(char *out, uint32_t type, const void *body, size_t size);

#endif
