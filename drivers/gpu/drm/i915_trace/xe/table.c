// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "table.h"

#include "../core/register.h"
#include "../drm/display.h"
#include "../drm/inventory_file.h"
#include "../drm/waits.h"
#include "placement.h"
#include "probes.h"

#define MEMBER_NAME(name, structure, member, size, type) structure "." member,

static const char *const members[] = { I915_TRACE_XE_MEMBERS(MEMBER_NAME) };
static const struct i915_trace_target targets[] = { I915_TRACE_XE_TARGETS(I915_TRACE_TARGET_ROW) };
static const struct i915_trace_probe *const probes[] = {
	i915_trace_wait_probes,	     i915_trace_display_probes, i915_trace_xe_job_probes,
	i915_trace_xe_object_probes, i915_trace_xe_wait_probes, NULL
};

static_assert(ARRAY_SIZE(members) <= I915_TRACE_MEMBERS_MAX);
static_assert(ARRAY_SIZE(targets) <= I915_TRACE_TARGETS_MAX);

struct i915_trace_driver i915_trace_xe = {
	.name = "xe",
	.is_builtin = IS_BUILTIN(CONFIG_DRM_XE),
	.events = I915_TRACE_XE_EVENTS,
	.always_prompt = true,
	.targets = targets,
	.target_count = ARRAY_SIZE(targets),
	.optional_targets = I915_TRACE_DRM_OPTIONAL_TARGETS,
	.probes = probes,
	.members = members,
	.member_count = ARRAY_SIZE(members),
	.engine_members = I915_TRACE_XE_M_ENGINE,
	.build = &i915_trace_xe_build,
	.owners = i915_trace_xe_owners,
	.site_of = i915_trace_xe_site_of,
	.buffers_fops = &i915_trace_inventory_fops,
	.locate = i915_trace_xe_locate,
	.changed = i915_trace_xe_changed,
	.function_members = I915_TRACE_XE_M(OPS_RUN),
};

module_param_cb(xe_offsets, &i915_trace_offsets_ops, &i915_trace_xe, 0600);
MODULE_PARM_DESC(xe_offsets, "What xe's BTF says, as \"i915-trace load\" gives it");
