// SPDX-License-Identifier: MIT
/*
 * usage: btf-edit KERNEL_BTF MODULE_BTF EDIT... >NEW_MODULE_BTF
 *
 * Makes the BTF of a driver that has changed. An EDIT is one of:
 *
 *	FUNCTION=OTHER		it takes the other function's signature
 *	STRUCTURE.MEMBER=OTHER	it takes the type of the structure's other member
 *	-FUNCTION		it is renamed
 */
#include <bpf/btf.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static struct btf *btf;

static struct btf_type *find(const char *name, int kind)
{
	for (uint32_t id = btf__type_cnt(btf__base_btf(btf)); id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_kind(type) == kind &&
		    !strcmp(btf__name_by_offset(btf, type->name_off), name))
			return (struct btf_type *)type;
	}
	errx(1, "the module has no %s", name);
}

static struct btf_member *find_member(const char *structure, const char *name)
{
	const struct btf_type *type = find(structure, BTF_KIND_STRUCT);

	for (int i = 0; i < btf_vlen(type); i++)
		if (!strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), name))
			return &btf_members(type)[i];
	errx(1, "%s has no %s", structure, name);
}

static void edit(char *other)
{
	char *member = strsep(&other, "="), *name = strsep(&member, ".");

	if (*name == '-')
		find(name + 1, BTF_KIND_FUNC)->name_off++;
	else if (!other)
		errx(2, "'%s' is no edit", name);
	else if (member)
		find_member(name, member)->type = find_member(name, other)->type;
	else
		find(name, BTF_KIND_FUNC)->type = find(other, BTF_KIND_FUNC)->type;
}

int main(int argc, char **argv)
{
	struct btf *kernel = argc > 2 ? btf__parse_raw(argv[1]) : NULL;
	const void *data;
	uint32_t size;

	btf = kernel ? btf__parse_raw_split(argv[2], kernel) : NULL;
	if (!btf)
		errx(2, "usage: btf-edit KERNEL_BTF MODULE_BTF EDIT...");

	for (int i = 3; i < argc; i++)
		edit(argv[i]);
	data = btf__raw_data(btf, &size);
	return !data || fwrite(data, size, 1, stdout) != 1 || fflush(stdout);
}
