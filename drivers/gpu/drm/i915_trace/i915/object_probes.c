// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Events about memory and contexts. An i915 object begins with its GEM object,
 * and the driver's private structure with its DRM device.
 */
#include <drm/drm_mm.h>
#include <uapi/drm/i915_drm.h>

#include "../drm/display.h"
#include "../drm/gem.h"
#include "probes.h"

struct drm_i915_gem_object;
struct drm_i915_private;
struct i915_address_space;
struct i915_gem_context;
struct i915_vma;

#define I915_VMA_GLOBAL_BIND BIT(10)

/* Only a user's object has placements. The driver makes its own in whatever task needs them. */
static void on_create(void *data, struct drm_i915_gem_object *obj)
{
	u64 placements;

	i915_trace_emit_sized(I915_TRACE_OBJECT_CREATE, obj,
			      !i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_PLACEMENTS,
					       &placements) ||
				      placements);
}

/* Every object comes here. The tracepoint leaves out those whose memory is not the driver's. */
static int on_init(struct kprobe *kp, struct pt_regs *regs)
{
	const void *ops = (const void *)regs_get_kernel_argument(regs, 1);
	const char *name = i915_trace_peek_pointer(ops, I915_TRACE_OFFSET_OBJECT_OPS_NAME);
	u64 kind;

	if (i915_trace_read(name + strlen("i915_gem_object_"), sizeof(kind), &kind) &&
	    (!memcmp(&kind, "userptr", sizeof("userptr")) ||
	     !memcmp(&kind, "dmabuf", sizeof("dmabuf"))))
		i915_trace_emit_sized(I915_TRACE_OBJECT_CREATE,
				      (const void *)regs_get_kernel_argument(regs, 0), true);
	return 0;
}

/* A worker frees objects, so there is nobody to blame. */
static void on_destroy(void *data, struct drm_i915_gem_object *obj)
{
	i915_trace_emit_sized(I915_TRACE_OBJECT_DESTROY, obj, false);
}

static void on_fault(void *data, struct drm_i915_gem_object *obj, u64 index, bool gtt, bool write)
{
	struct i915_trace_event event = { .id = I915_TRACE_FAULT };

	i915_trace_set(&event, I915_TRACE_FIELD_PAGE, index);
	i915_trace_set(&event, I915_TRACE_FIELD_WRITE, write);
	i915_trace_emit_object(obj, &event, true);
}

static const void *vma_object(const void *vma)
{
	return i915_trace_peek_pointer(vma, I915_TRACE_OFFSET_VMA_OBJ);
}

static void emit_vma(u32 id, const void *vma, bool ggtt)
{
	struct i915_trace_event event = { .id = id };
	u64 size;

	if (i915_trace_peek(vma, I915_TRACE_OFFSET_VMA_SIZE, &size))
		i915_trace_set(&event, I915_TRACE_FIELD_PAGES, size / SZ_4K);
	i915_trace_set(&event, I915_TRACE_FIELD_GGTT, ggtt);
	i915_trace_emit_object(vma_object(vma), &event, true);
}

static void on_bind(void *data, struct i915_vma *vma, unsigned int flags)
{
	emit_vma(I915_TRACE_OBJECT_BIND, vma, flags & I915_VMA_GLOBAL_BIND);
}

static void on_unbind(void *data, struct i915_vma *vma)
{
	emit_vma(I915_TRACE_OBJECT_UNBIND, vma, false);
}

/*
 * Domains and fences are told when a call leaves them other than it found them.
 * The caller holds the lock that guards them on both sides of the call.
 */
struct watched {
	const void *subject;
	struct i915_trace_event before;
};

static void emit_if_changed(const struct watched *watched, struct i915_trace_event *now,
			    const void *obj)
{
	if (now->id && memcmp(now, &watched->before, sizeof(*now)))
		i915_trace_emit_object(obj, now, false);
}

static struct i915_trace_event domains_of(const void *obj)
{
	struct i915_trace_event event = {};
	u64 read, write;

	if (i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_READ_DOMAINS, &read) &&
	    i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_WRITE_DOMAIN, &write)) {
		event.id = I915_TRACE_OBJECT_CHANGE_DOMAIN;
		i915_trace_set(&event, I915_TRACE_FIELD_READ_DOMAINS, read);
		i915_trace_set(&event, I915_TRACE_FIELD_WRITE_DOMAIN, write);
	}
	return event;
}

static int enter_set_domain(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const void *obj = (const void *)regs_get_kernel_argument(regs, 0);

	*(struct watched *)call->data = (struct watched){ obj, domains_of(obj) };
	return 0;
}

static int leave_domains(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct watched *watched = (void *)call->data;
	struct i915_trace_event now = domains_of(watched->subject);

	emit_if_changed(watched, &now, watched->subject);
	return 0;
}

/* Each buffer of each submit comes here, so we work out the result, and spare a return probe. */
static int on_move_to_active(struct kprobe *kp, struct pt_regs *regs)
{
	const void *obj = vma_object((const void *)regs_get_kernel_argument(regs, 0));
	bool has_fence = regs_get_kernel_argument(regs, 2);
	bool writes = has_fence && (regs_get_kernel_argument(regs, 3) & EXEC_OBJECT_WRITE);
	struct watched watched = { obj, domains_of(obj) };
	struct i915_trace_event after = { .id = watched.before.id };
	u32 read = i915_trace_get(&watched.before, I915_TRACE_FIELD_READ_DOMAINS);
	u32 write = has_fence ? 0 : i915_trace_get(&watched.before, I915_TRACE_FIELD_WRITE_DOMAIN);

	i915_trace_set(&after, I915_TRACE_FIELD_READ_DOMAINS,
		       (writes ? 0 : read) | I915_TRACE_GPU_DOMAINS);
	i915_trace_set(&after, I915_TRACE_FIELD_WRITE_DOMAIN,
		       writes ? I915_GEM_DOMAIN_RENDER : write);
	emit_if_changed(&watched, &after, obj);
	return 0;
}

static struct i915_trace_event fence_of(const void *vma)
{
	const void *fence = i915_trace_peek_pointer(vma, I915_TRACE_OFFSET_VMA_FENCE);
	struct i915_trace_event event = {};
	u64 id, tiling;

	if (i915_trace_peek(fence, I915_TRACE_OFFSET_FENCE_ID, &id) &&
	    i915_trace_peek(fence, I915_TRACE_OFFSET_FENCE_TILING, &tiling)) {
		event.id = I915_TRACE_OBJECT_GET_FENCE;
		i915_trace_set(&event, I915_TRACE_FIELD_FENCE, id);
		i915_trace_set(&event, I915_TRACE_FIELD_TILING, tiling);
	}
	return event;
}

static int enter_pin_fence(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const void *vma = (const void *)regs_get_kernel_argument(regs, 0);

	*(struct watched *)call->data = (struct watched){ vma, fence_of(vma) };
	return 0;
}

static int leave_pin_fence(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct watched *watched = (void *)call->data;
	struct i915_trace_event now = fence_of(watched->subject);

	emit_if_changed(watched, &now, vma_object(watched->subject));
	return 0;
}

static bool is_framebuffer(const void *obj)
{
	return i915_trace_peek_pointer(obj, I915_TRACE_OFFSET_OBJECT_FRONTBUFFER);
}

static int on_add_fence(struct kprobe *kp, struct pt_regs *regs)
{
	i915_trace_emit_access(regs, &i915_trace_i915_build, is_framebuffer);
	return 0;
}

static void emit_pressure(u32 id, const void *i915, u64 pages)
{
	struct i915_trace_event event = { .id = id };

	if (pages == ULONG_MAX)
		i915_trace_set(&event, I915_TRACE_FIELD_ALL, true);
	else
		i915_trace_set(&event, I915_TRACE_FIELD_WANTED, pages);
	i915_trace_emit_on(i915, &event, true);
}

static void emit_evict(const void *vm, u64 pages)
{
	emit_pressure(I915_TRACE_EVICT, i915_trace_peek_pointer(vm, I915_TRACE_OFFSET_VM_I915),
		      pages);
}

static void on_evict(void *data, struct i915_address_space *vm, u64 size, u64 align,
		     unsigned int flags)
{
	emit_evict(vm, size / SZ_4K);
}

static void on_evict_node(void *data, struct i915_address_space *vm, struct drm_mm_node *node,
			  unsigned int flags)
{
	emit_evict(vm, node->size / SZ_4K);
}

static void on_evict_vm(void *data, struct i915_address_space *vm)
{
	emit_evict(vm, ULONG_MAX);
}

static void on_shrink(void *data, struct drm_i915_private *i915, unsigned long target,
		      unsigned int flags)
{
	emit_pressure(I915_TRACE_SHRINK, i915, target);
}

static void emit_context(u32 id, const void *ctx, bool blame)
{
	struct i915_trace_event event = { .id = id, .obj = i915_trace_opaque_id(ctx) };

	i915_trace_emit_on(i915_trace_peek_pointer(ctx, I915_TRACE_OFFSET_CONTEXT_I915), &event,
			   blame);
}

static void on_context_create(void *data, struct i915_gem_context *ctx)
{
	emit_context(I915_TRACE_CONTEXT_CREATE, ctx, true);
}

static void on_context_free(void *data, struct i915_gem_context *ctx)
{
	emit_context(I915_TRACE_CONTEXT_FREE, ctx, false);
}

#define WATCH(on_enter, on_leave) \
	.enter = on_enter, .leave = on_leave, .data_size = sizeof(struct watched)

const struct i915_trace_probe i915_trace_object_probes[] = {
	{ I915_TRACE_AT(i915_gem_object_create), .tracepoint = on_create },
	{ I915_TRACE_AT(i915_gem_object_init), .entry = on_init },
	{ I915_TRACE_AT(i915_gem_object_destroy), .tracepoint = on_destroy },
	{ I915_TRACE_AT(i915_gem_object_fault), .tracepoint = on_fault },
	{ I915_TRACE_AT(i915_vma_bind), .tracepoint = on_bind },
	{ I915_TRACE_AT(i915_vma_unbind), .tracepoint = on_unbind },
	{ I915_TRACE_AT(i915_gem_evict), .tracepoint = on_evict },
	{ I915_TRACE_AT(i915_gem_evict_node), .tracepoint = on_evict_node },
	{ I915_TRACE_AT(i915_gem_evict_vm), .tracepoint = on_evict_vm },
	{ I915_TRACE_AT(i915_gem_shrink), .tracepoint = on_shrink },
	{ I915_TRACE_AT(i915_context_create), .tracepoint = on_context_create },
	{ I915_TRACE_AT(i915_context_free), .tracepoint = on_context_free },
	{ I915_TRACE_AT(i915_gem_object_set_to_cpu_domain),
	  WATCH(enter_set_domain, leave_domains) },
	{ I915_TRACE_AT(i915_gem_object_set_to_gtt_domain),
	  WATCH(enter_set_domain, leave_domains) },
	{ I915_TRACE_AT(i915_gem_object_set_to_wc_domain), WATCH(enter_set_domain, leave_domains) },
	{ I915_TRACE_AT(_i915_vma_move_to_active), .entry = on_move_to_active },
	{ I915_TRACE_AT(__i915_vma_pin_fence), WATCH(enter_pin_fence, leave_pin_fence) },
	{ I915_TRACE_AT(dma_resv_add_fence), .needs_check = true, .entry = on_add_fence },
	{},
};
