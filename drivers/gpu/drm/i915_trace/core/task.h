/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Where a task stands among the others. Both give 0 if that is unknown, and work in any context. */
#ifndef I915_TRACE_TASK_H
#define I915_TRACE_TASK_H

#include <linux/cgroup.h>
#include <linux/sched.h>

static inline pid_t i915_trace_task_parent(const struct task_struct *task)
{
	pid_t parent = 0;

	rcu_read_lock();
	if (pid_alive(task))
		parent = rcu_dereference(task->real_parent)->tgid;
	rcu_read_unlock();
	return parent;
}

/* The inode number of its folder in cgroup2. */
static inline u64 i915_trace_task_cgroup(const struct task_struct *task)
{
	u64 id = 0;

#ifdef CONFIG_CGROUPS
	rcu_read_lock();
	id = cgroup_id(rcu_dereference(task->cgroups)->dfl_cgrp);
	rcu_read_unlock();
#endif
	return id;
}

#endif
