// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "fence.h"

struct i915_trace_owner i915_trace_owners[I915_TRACE_OWNER_SLOTS];

/* Anyone may have submitted while we were not watching. */
void i915_trace_owners_forget(void)
{
	unsigned int i;

	for (i = 0; i < I915_TRACE_OWNER_SLOTS; i++)
		WRITE_ONCE(i915_trace_owners[i].ctx_and_pid, 0);
}
