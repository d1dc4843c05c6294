/* SPDX-License-Identifier: MIT */
/* A histogram of times, as JSON. */
#ifndef OUTPUT_DISTRIBUTION_H
#define OUTPUT_DISTRIBUTION_H

#include "analysis/histogram.h"
#include "output/json.h"

/* Members of the object that is open. */
void json_percentiles(yajl_gen json, const struct histogram *histogram);

/* Unless it was @counted, its count and total are unknown and not 0. */
void json_distribution(yajl_gen json, const char *key, const struct histogram *histogram,
		       bool counted);

#endif
