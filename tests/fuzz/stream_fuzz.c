// SPDX-License-Identifier: MIT
/* The module's records, after a sound header. */
#include <stdlib.h>
#include <uapi/drm/i915_trace.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct i915_trace_event header = { .seqno = I915_TRACE_MAGIC };
	char *file = xalloc(sizeof(header) + size);

	memcpy(mempcpy(file, &header, sizeof(header)), data, size);
	harness_capture(file, sizeof(header) + size);
	free(file);
	return 0;
}
