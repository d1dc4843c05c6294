/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_OFFSETS_H
#define I915_TRACE_OFFSETS_H

#include <linux/mm.h>
#include <linux/uaccess.h>
#include <uapi/drm/i915_trace_targets.h>

struct seq_file;

extern const struct i915_trace_target i915_trace_targets[I915_TRACE_TARGET_COUNT];

/* Both are written under i915_trace_lock. An offset is negative where it is unknown. */
extern int i915_trace_offsets[I915_TRACE_OFFSET_COUNT];
extern u8 i915_trace_verdicts[I915_TRACE_TARGET_COUNT];

/* All four need i915_trace_lock. */
void i915_trace_offsets_apply(void);
void i915_trace_offsets_show(struct seq_file *m);
bool i915_trace_offsets_known(unsigned long members);
void i915_trace_offsets_explain(unsigned long members, struct seq_file *m);

/*
 * Reads @size bytes at @address, which may be anything, into @value. This is
 * inline because copy_from_kernel_nofault() would double the cost of a probe.
 * A fault on a kernel address goes straight to the fixup, so refusing user
 * addresses does the work of pagefault_disable().
 */
static __always_inline bool i915_trace_read(const void *address, size_t size, u64 *value)
{
	u16 half;
	u32 word;

	if (unlikely((unsigned long)address < PAGE_OFFSET))
		return false;

	if (size == sizeof(half)) {
		__get_kernel_nofault(&half, address, u16, fault);
		*value = half;
	} else if (size == sizeof(word)) {
		__get_kernel_nofault(&word, address, u32, fault);
		*value = word;
	} else {
		__get_kernel_nofault(value, address, u64, fault);
	}
	return true;
fault:
	return false;
}

#define I915_TRACE_OFFSET_SIZE(name, structure, member, size) size,

/* Reads a member of one of i915's private structures. */
static __always_inline bool i915_trace_peek(const void *base, enum i915_trace_offset member,
					    u64 *value)
{
	static const u8 sizes[] = { I915_TRACE_OFFSETS(I915_TRACE_OFFSET_SIZE) };
	int offset = READ_ONCE(i915_trace_offsets[member]);

	return offset >= 0 && i915_trace_read(base + offset, sizes[member], value);
}

static __always_inline const void *i915_trace_peek_pointer(const void *base,
							   enum i915_trace_offset member)
{
	u64 value;

	return i915_trace_peek(base, member, &value) ? (const void *)(unsigned long)value : NULL;
}

#endif
