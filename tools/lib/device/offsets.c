// SPDX-License-Identifier: MIT
#include "device/offsets.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <uapi/drm/i915_trace.h>

#include "base/error.h"
#include "device/sysfs.h"

#define MODULE_NOTES "/sys/module/i915/notes/.note.gnu.build-id"
#define KERNEL_NOTES "/sys/kernel/notes"

#define MEMBER(name, ...) { __VA_ARGS__ },

static const struct member {
	const char *structure;
	const char *name;
	int64_t size;
} members[] = { I915_TRACE_OFFSETS(MEMBER) };

/* Returns the offset in bytes, or -1 if the member is gone or has changed size. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as anonymous structures nest */
static long find_member(const struct btf *btf, uint32_t type_id, const struct member *wanted)
{
	const struct btf_type *type = btf__type_by_id(btf, type_id);

	for (int i = 0; type && btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *name = btf__name_by_offset(btf, member->name_off);
		long offset = btf_member_bit_offset(type, i) / 8, inner;

		if (!*name) {
			inner = find_member(btf, member->type, wanted);
			if (inner >= 0)
				return offset + inner;
		} else if (!strcmp(name, wanted->name) && !btf_member_bitfield_size(type, i) &&
			   (!wanted->size ||
			    btf__resolve_size(btf, member->type) == wanted->size)) {
			return offset;
		}
	}
	return -1;
}

static void print_members(FILE *out, const struct btf *btf)
{
	int type_id = 0;

	for (const struct member *m = members; m < members + ARRAY_SIZE(members); m++) {
		long offset;

		if (m == members || strcmp(m->structure, m[-1].structure) != 0)
			type_id = btf__find_by_name_kind(btf, m->structure, BTF_KIND_STRUCT);
		offset = type_id > 0 ? find_member(btf, type_id, m) : -1;
		if (offset >= 0)
			fprintf(out, ",%s.%s:%ld", m->structure, m->name, offset);
	}
}

static int print_build_id(FILE *out, const char *path)
{
	FILE *notes = fopen(path, "re");
	int err = -ENOENT;
	Elf32_Nhdr note;

	while (err && notes && fread(&note, sizeof(note), 1, notes)) {
		unsigned char body[256];
		size_t name_size = (note.n_namesz + 3) & ~3u;
		size_t size = name_size + ((note.n_descsz + 3) & ~3u);

		if (size > sizeof(body) || fread(body, 1, size, notes) != size)
			break;
		if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(body, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
			continue;

		fputs("build_id:", out);
		for (size_t i = 0; i < note.n_descsz; i++)
			fprintf(out, "%02x", body[name_size + i]);
		err = 0;
	}
	if (notes)
		fclose(notes);
	return err ? fail(ENOENT, "i915 has no build id in %s", path) : 0;
}

static bool i915_is_module(void)
{
	return sysfs_exists(path_of("%s/sys/module/i915/initstate", sysfs_root()));
}

bool offsets_have_btf(void)
{
	return sysfs_exists(path_of("%s/sys/kernel/btf/%s", sysfs_root(),
				    i915_is_module() ? "i915" : "vmlinux"));
}

int offsets_resolve(char **parameter)
{
	bool is_module = i915_is_module();
	struct btf *kernel, *driver;
	size_t size;
	FILE *out;
	int err;

	libbpf_set_print(NULL);
	kernel = btf__parse_raw("/sys/kernel/btf/vmlinux");
	driver = kernel && is_module ? btf__load_module_btf("i915", kernel) : kernel;
	if (!driver) {
		err = fail(errno, "cannot read i915's BTF in /sys/kernel/btf: %m\n"
				  "It needs a kernel with CONFIG_DEBUG_INFO_BTF_MODULES.");
		goto out_kernel;
	}

	out = open_memstream(parameter, &size);
	if (!out) {
		err = fail(errno, "cannot list i915's offsets: %m");
		goto out_driver;
	}
	err = print_build_id(out, is_module ? MODULE_NOTES : KERNEL_NOTES);
	print_members(out, driver);
	fclose(out);
	if (err)
		free(*parameter);

out_driver:
	if (driver != kernel)
		btf__free(driver);
out_kernel:
	btf__free(kernel);
	return err;
}
