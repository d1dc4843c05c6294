/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_READ_H
#define I915_TRACE_READ_H

#include <linux/mm.h>
#include <linux/uaccess.h>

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

#endif
