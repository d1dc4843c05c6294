// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The registers saved on entry to the kernel say which call a thread is in, with no probe. */
#include <asm/syscall.h>
#include <linux/sched/task_stack.h>
#include <uapi/drm/i915_drm.h>

#include "calls.h"

#define IA32_NR_IOCTL 54

static enum i915_trace_call ioctl_call(unsigned int command)
{
	switch (_IOC_TYPE(command) == DRM_IOCTL_BASE ? _IOC_NR(command) - DRM_COMMAND_BASE : 0) {
	case DRM_I915_GEM_WAIT:
		return I915_TRACE_CALL_WAIT;
	case DRM_I915_GEM_SET_DOMAIN:
		return I915_TRACE_CALL_SET_DOMAIN;
	case DRM_I915_GEM_PREAD:
		return I915_TRACE_CALL_PREAD;
	case DRM_I915_GEM_PWRITE:
		return I915_TRACE_CALL_PWRITE;
	case DRM_I915_GEM_EXECBUFFER2:
		return I915_TRACE_CALL_EXECBUFFER;
	case DRM_I915_GEM_THROTTLE:
		return I915_TRACE_CALL_THROTTLE;
	default:
		return I915_TRACE_CALL_IOCTL;
	}
}

static enum i915_trace_call current_call(void)
{
	struct pt_regs *regs = task_pt_regs(current);
	int number = syscall_get_nr(current, regs);
	unsigned long arguments[6];

	if (number < 0)
		return I915_TRACE_CALL_FAULT;
	if (number != (in_ia32_syscall() ? IA32_NR_IOCTL : __NR_ioctl))
		return I915_TRACE_CALL_OTHER;
	syscall_get_arguments(current, regs, arguments);
	return ioctl_call(arguments[1]);
}

void i915_trace_set_call(struct i915_trace_event *event)
{
	if (current->flags & PF_KTHREAD) {
		i915_trace_set(event, I915_TRACE_FIELD_VIA, I915_TRACE_VIA_KERNEL);
	} else {
		i915_trace_set(event, I915_TRACE_FIELD_VIA, I915_TRACE_VIA_GEM);
		i915_trace_set(event, I915_TRACE_FIELD_CALL, current_call());
	}
}
