/* SPDX-License-Identifier: MIT */
/*
 * How a driver's table describes the functions and tracepoints that are probed.
 * Userspace checks the table against the running driver's BTF, and gives the
 * module the results in its "offsets" parameter.
 *
 * Types are spelt without typedefs or qualifiers. An integer is its sign and
 * width, but for plain char, and an enumeration is its names and values.
 */
#ifndef _UAPI_I915_TRACE_TARGETS_H_
#define _UAPI_I915_TRACE_TARGETS_H_

#include "i915_trace.h"

enum i915_trace_verdict {
	I915_TRACE_UNCHECKED = 0,
	I915_TRACE_MATCHES = 1,
	I915_TRACE_DIFFERS = 2,
	I915_TRACE_ABSENT = 3,
};

/*
 * The parameter has "name:NUMBER" for each target: the fingerprint of the signature
 * that it has, or this if it has none. The module judges that by its own table,
 * which may be of another release.
 */
#define I915_TRACE_NO_SIGNATURE 1

static inline __u32 i915_trace_fingerprint(const char *signature)
{
	__u32 sum = 0;

	while (*signature)
		sum = (sum * 257 + (__u8)*signature++) % 999983;
	return I915_TRACE_NO_SIGNATURE + 1 + sum;
}

enum i915_trace_target_kind {
	I915_TRACE_TRACEPOINT,
	I915_TRACE_FUNCTION, /* the driver's */
	I915_TRACE_SHARED_FUNCTION, /* the kernel's, or DRM's */
};

struct i915_trace_target {
	const char *name;
	enum i915_trace_target_kind kind;
	enum i915_trace_id event;
	unsigned long members;
	const char *signature;
};

#define I915_TRACE_TARGET_ROW(name, kind, event, members, signature) \
	{ #name, I915_TRACE_##kind, I915_TRACE_##event, members, signature },

#endif
