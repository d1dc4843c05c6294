// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Follows i915.ko as it is loaded and unloaded. Nothing of ours pins it. */
#include <asm/ibt.h>
#include <linux/elf.h>
#include <linux/kprobes.h>
#include <linux/tracepoint.h>

#include "compat.h"
#include "driver.h"
#include "hooks.h"
#include "main.h"
#include "offsets.h"

#define BUILD_ID_NOTE_TYPE 3
#define KERNEL_RODATA_MAX  SZ_128M

/*
 * Written under i915_trace_lock. Probes read it too: they are attached only
 * while a device is bound, and have finished when its unbinding returns.
 */
static struct module *i915;
static unsigned long request_namer; /* the get_driver_name() of a request's ops */

static unsigned long find_request_namer(void)
{
	struct kprobe kp = { .symbol_name = I915_TRACE_SYMBOL("i915_fence_get_driver_name"),
			     .flags = KPROBE_FLAG_DISABLED };

	if (register_kprobe(&kp))
		return 0;
	unregister_kprobe(&kp);
	return (unsigned long)kp.addr;
}

/* @fence may point anywhere. A kprobe's address is past the function's ENDBR, if it has one. */
bool i915_trace_driver_is_request(const struct dma_fence *fence)
{
	u64 ops, namer;

	return request_namer && i915_trace_read(&fence->ops, sizeof(ops), &ops) &&
	       i915_trace_read(&((const struct dma_fence_ops *)ops)->get_driver_name, sizeof(namer),
			       &namer) &&
	       request_namer - namer <= ENDBR_INSN_SIZE;
}

static void offer_tracepoint(struct tracepoint *tp, void *unused)
{
	i915_trace_hooks_offer(tp);
}

static void driver_changed(struct module *mod, bool present)
{
	mutex_lock(&i915_trace_lock);
	i915 = mod;
	request_namer = present ? find_request_namer() : 0;
	i915_trace_hooks_forget();
	if (present) {
		for_each_kernel_tracepoint(offer_tracepoint, NULL);
#if IS_MODULE(CONFIG_DRM_I915)
		for (unsigned int i = 0; i < mod->num_tracepoints; i++)
			offer_tracepoint(tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]), NULL);
#endif
		i915_trace_hooks_find_functions();
	}
	i915_trace_offsets_apply();
	mutex_unlock(&i915_trace_lock);
}

/* Reads nothing in a way that could fault, or that KASAN would see: red zones lie between variables. */
static bool has_bytes(const void *address, const void *bytes, size_t size)
{
	u64 word;

	for (; size; address += sizeof(u16), bytes += sizeof(u16), size -= min(size, sizeof(u16)))
		if (!i915_trace_read(address, sizeof(u16), &word) ||
		    memcmp(&word, bytes, min(size, sizeof(u16))))
			return false;
	return true;
}

/* The kernel keeps a build id only in some configurations, and exports none, so look for the note. */
static bool has_build_note(const void *start, size_t length, const u8 *id, size_t size)
{
	const struct {
		struct elf_note header;
		char owner[4];
	} note = { { sizeof(note.owner), size, BUILD_ID_NOTE_TYPE }, "GNU" };
	const void *at = PTR_ALIGN(start, sizeof(u32));
	u64 first;

	for (; at < start + length && i915_trace_read(at, sizeof(u32), &first); at += sizeof(u32))
		if (first == note.header.n_namesz && has_bytes(at, &note, sizeof(note)) &&
		    has_bytes(at + sizeof(note), id, size))
			return true;
	return false;
}

#if IS_MODULE(CONFIG_DRM_I915)

bool i915_trace_driver_is_build(const u8 *id, size_t size)
{
	const void *rodata;
	size_t length;

	if (!i915)
		return false;
	rodata = i915_trace_module_rodata(i915, &length);
	return has_build_note(rodata, length, id, size);
}

bool i915_trace_driver_may_own(const void *address)
{
	return within_module_core((unsigned long)address, i915);
}

static int module_event(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;
	bool coming = state == MODULE_STATE_COMING;

	if (!strcmp(mod->name, "i915"))
		driver_changed(coming ? mod : NULL, coming);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_event };

/* The kernel replays the modules that are there already, as coming and as going. */
int i915_trace_driver_init(void)
{
	return register_tracepoint_module_notifier(&module_notifier);
}

void i915_trace_driver_exit(void)
{
	unregister_tracepoint_module_notifier(&module_notifier);
}

#else /* i915 is part of the kernel, so it never goes */

/* The kernel's notes end its read-only data, of which hex_asc is a part that a module can name. */
bool i915_trace_driver_is_build(const u8 *id, size_t size)
{
	return has_build_note(hex_asc, KERNEL_RODATA_MAX, id, size);
}

bool i915_trace_driver_may_own(const void *address)
{
	return true;
}

int i915_trace_driver_init(void)
{
	driver_changed(NULL, true);
	return 0;
}

void i915_trace_driver_exit(void)
{
}

#endif
