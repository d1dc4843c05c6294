/* SPDX-License-Identifier: MIT */
/* Spans: intervals of GPU time that a program has named, through Mesa's u_trace or libi915span. */
#ifndef SPANS_SPAN_H
#define SPANS_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"
#include "base/util.h"

/* Longer names, values and parameter lists are truncated. */
#define SPAN_NAME_SIZE	 64
#define SPAN_VALUE_SIZE	 256
#define SPAN_PARAMS_SIZE 2048

struct span {
	const char *name;
	const char *params; /* "key\0value\0" pairs, followed by one more NUL */
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t self_ns; /* NO_TIME if it began in an earlier batch; such spans are not nested */
	uint32_t depth;
	bool is_instant;
};

/* The spans that end in one batch, sorted by begin time. */
struct span_batch {
	uint64_t number; /* index in the capture, from 0 */
	uint64_t frame;
	bool starts_frame;
	uint64_t begin_ns;
	uint64_t end_ns;
	const struct span *spans;
	size_t count;
};

static inline const char *param_value(const char *key)
{
	return key + strlen(key) + 1;
}

#define for_each_param(key, params) \
	for (const char *key = (params); *key; key = param_value(param_value(key)))

/* Appends "KEY=VALUE, KEY=VALUE" to the array @text, which must be empty. */
#define PARAMS_JOIN(text, params)   \
	for_each_param(key, params) \
	TEXT_APPEND(text, "%s%s=%s", *(text) ? ", " : "", key, param_value(key))

static inline size_t params_size(const char *params)
{
	const char *end = params;

	while (*end)
		end = param_value(param_value(end));
	return end + 1 - params;
}

/* Returns the value of the parameter @wanted, or NULL. */
static inline const char *param_find(const char *params, const char *wanted)
{
	for_each_param(key, params)
		if (!strcmp(key, wanted))
			return param_value(key);
	return NULL;
}

#endif
