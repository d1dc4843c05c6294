// SPDX-License-Identifier: MIT
#include "output/distribution.h"

#include "base/phrase.h"

void json_percentiles(yajl_gen json, const struct histogram *histogram)
{
	static const struct {
		const char *key;
		unsigned int percent;
	} percentiles[] = {
		{ "p50_ns", 50 }, { "p95_ns", 95 }, { "p99_ns", 99 }, { "max_ns", 100 }
	};
	bool known = histogram->count;

	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		json_optional(json, percentiles[i].key,
			      known ? histogram_percentile(histogram, percentiles[i].percent) : 0,
			      known);
	json_string(json, "basis",
		    !known ? NULL :
			     basis_name(histogram->inferred ? BASIS_INFERRED : BASIS_MEASURED));
}

void json_distribution(yajl_gen json, const char *key, const struct histogram *histogram,
		       bool counted)
{
	json_begin_object(json, key);
	json_optional(json, "count", histogram->count, counted);
	json_optional(json, "total_ns", histogram->sum, counted);
	json_percentiles(json, histogram);
	yajl_gen_map_close(json);
}
