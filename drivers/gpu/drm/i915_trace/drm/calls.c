// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The registers saved on entry to the kernel say which call a thread is in, with no probe. */
#include <asm/syscall.h>
#include <linux/sched/task_stack.h>
#include <uapi/drm/drm.h>

#include "calls.h"

#define IA32_NR_IOCTL 54

static enum i915_trace_call current_call(i915_trace_ioctl_namer *name_ioctl)
{
	struct pt_regs *regs = task_pt_regs(current);
	int number = syscall_get_nr(current, regs);
	unsigned long arguments[6];

	if (number < 0)
		return I915_TRACE_CALL_FAULT;
	if (number != (in_ia32_syscall() ? IA32_NR_IOCTL : __NR_ioctl))
		return I915_TRACE_CALL_OTHER;
	syscall_get_arguments(current, regs, arguments);
	if (_IOC_TYPE(arguments[1]) != DRM_IOCTL_BASE)
		return I915_TRACE_CALL_IOCTL;
	return name_ioctl(_IOC_NR(arguments[1]) - DRM_COMMAND_BASE);
}

void i915_trace_set_call(struct i915_trace_event *event, i915_trace_ioctl_namer *name_ioctl)
{
	if (current->flags & PF_KTHREAD) {
		i915_trace_set(event, I915_TRACE_FIELD_VIA, I915_TRACE_VIA_KERNEL);
	} else {
		i915_trace_set(event, I915_TRACE_FIELD_VIA, I915_TRACE_VIA_GEM);
		i915_trace_set(event, I915_TRACE_FIELD_CALL, current_call(name_ioctl));
	}
}
