// SPDX-License-Identifier: MIT
#include "device/offsets.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/driver_btf.h"
#include "device/sysfs.h"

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
	return err ? fail(ENOENT, "there is no build id in %s", path) : 0;
}

static void print_findings(FILE *out, const struct btf_findings *findings)
{
	const struct driver *driver = findings->driver;

	for (size_t i = driver->first_member; i < driver->first_member + driver->member_count; i++)
		if (findings->members[i].verdict == I915_TRACE_MATCHES)
			fprintf(out, ",%s.%s:%ld", driver_members[i].structure,
				driver_members[i].name, findings->members[i].offset);
	for (size_t i = driver->first_target; i < driver->first_target + driver->target_count; i++)
		fprintf(out, ",%s:%u", driver_targets[i].name,
			findings->targets[i].verdict == I915_TRACE_ABSENT ?
				I915_TRACE_NO_SIGNATURE :
				i915_trace_fingerprint(findings->targets[i].found.text));
}

/* The module runs in this machine's kernel, so ignore $I915_TRACE_ROOT. */
int offsets_resolve(const struct driver *driver, char **parameter)
{
	struct btf_findings findings;
	int err = driver_btf_check(driver, "", &findings);
	size_t size;
	FILE *out;

	if (err)
		return err;

	out = open_memstream(parameter, &size);
	if (!out)
		return fail(errno, "cannot list %s's offsets: %m", driver->name);
	err = print_build_id(
		out, driver_is_module(driver, "") ?
			     path_of("/sys/module/%s/notes/.note.gnu.build-id", driver->name).text :
			     "/sys/kernel/notes");
	print_findings(out, &findings);
	fclose(out);
	if (err)
		free(*parameter);
	return err;
}
