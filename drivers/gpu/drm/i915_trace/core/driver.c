// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/elf.h>

#include "compat.h"
#include "driver.h"
#include "read.h"

#define BUILD_ID_NOTE_TYPE 3
#define KERNEL_RODATA_MAX  SZ_128M

DEFINE_MUTEX(i915_trace_lock);
LIST_HEAD(i915_trace_drivers);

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

bool i915_trace_driver_is_build(const struct i915_trace_driver *driver, const u8 *id, size_t size)
{
	const void *rodata;
	size_t length;

	/* The kernel's notes end its read-only data. hex_asc is a part of that which a module can name. */
	if (driver->is_builtin)
		return has_build_note(hex_asc, KERNEL_RODATA_MAX, id, size);
	if (!driver->build->module)
		return false;
	rodata = i915_trace_module_rodata(driver->build->module, &length);
	return has_build_note(rodata, length, id, size);
}

/* Registering a disabled kprobe is a module's one way to look up a symbol. It patches nothing. */
unsigned long i915_trace_find_function(const char *name)
{
	struct kprobe kp = { .symbol_name = name, .flags = KPROBE_FLAG_DISABLED };

	if (register_kprobe(&kp))
		return 0;
	unregister_kprobe(&kp);
	return (unsigned long)kp.addr;
}
