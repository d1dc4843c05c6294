// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "table.h"

#include "../core/register.h"
#include "../drm/display.h"
#include "../drm/inventory_file.h"
#include "../drm/waits.h"
#include "placement.h"
#include "probes.h"

#define MEMBER_NAME(name, structure, member, size) structure "." member,

static const char *const members[] = { I915_TRACE_OFFSETS(MEMBER_NAME) };
static const struct i915_trace_target targets[] = { I915_TRACE_TARGETS(I915_TRACE_TARGET_ROW) };
static const struct i915_trace_probe *const probes[] = {
	i915_trace_wait_probes,	   i915_trace_display_probes, i915_trace_object_probes,
	i915_trace_request_probes, i915_trace_runtime_probes, NULL
};

static_assert(ARRAY_SIZE(members) <= I915_TRACE_MEMBERS_MAX);
static_assert(ARRAY_SIZE(targets) <= I915_TRACE_TARGETS_MAX);

struct i915_trace_driver i915_trace_i915 = {
	.name = "i915",
	.is_builtin = IS_BUILTIN(CONFIG_DRM_I915),
	.events = I915_TRACE_I915_EVENTS,
	.targets = targets,
	.target_count = ARRAY_SIZE(targets),
	.optional_targets = I915_TRACE_OPTIONAL_TARGETS,
	.probes = probes,
	.members = members,
	.member_count = ARRAY_SIZE(members),
	.engine_members = I915_TRACE_M_ENGINE,
	.build = &i915_trace_i915_build,
	.owners = i915_trace_i915_owners,
	.site_of = i915_trace_request_site,
	.buffers_fops = &i915_trace_inventory_fops,
	.locate = i915_trace_i915_locate,
	.mapped_object = i915_trace_i915_mapped_object,
	.changed = i915_trace_request_probes_reset,
};

module_param_cb(offsets, &i915_trace_offsets_ops, &i915_trace_i915, 0600);
MODULE_PARM_DESC(offsets, "What i915's BTF says, as \"i915-trace load\" gives it");
