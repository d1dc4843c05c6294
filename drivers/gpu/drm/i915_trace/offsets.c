// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Where the members of i915's private structures are. Userspace reads them
 * from the driver's BTF, and they are used only with the build that they name.
 */
#include <linux/moduleparam.h>

#include "driver.h"
#include "main.h"
#include "offsets.h"
#include "reader.h"
#include "site.h"

#define TEXT_MAX      2048
#define STRUCTURE_MAX SZ_1M

#define OFFSET_NAME(name, structure, member, size) structure "." member,
static const char *const names[] = { I915_TRACE_OFFSETS(OFFSET_NAME) };

struct given {
	u8 build_id[I915_TRACE_BUILD_ID_MAX];
	size_t build_id_size;
	unsigned long known;
	int offsets[I915_TRACE_OFFSET_COUNT];
};

int i915_trace_offsets[] = { [0 ... I915_TRACE_OFFSET_COUNT - 1] = -1 };

static struct given given;
static bool in_use;

void i915_trace_offsets_apply(void)
{
	unsigned int i;

	lockdep_assert_held(&i915_trace_lock);

	in_use = given.build_id_size &&
		 i915_trace_driver_is_build(given.build_id, given.build_id_size);
	for (i = 0; i < I915_TRACE_OFFSET_COUNT; i++)
		WRITE_ONCE(i915_trace_offsets[i],
			   in_use && (given.known & BIT(i)) ? given.offsets[i] : -1);
}

const char *i915_trace_offsets_state(void)
{
	if (in_use)
		return "loaded";
	if (given.build_id_size)
		return "missing (those given are for another build of i915; run: i915-trace load)";
	return "missing (so engines are unknown; run: i915-trace load)";
}

/* Returns the name of the first of @needed that is unknown, or NULL. */
const char *i915_trace_offsets_missing(unsigned long needed)
{
	unsigned int i;

	for_each_set_bit(i, &needed, I915_TRACE_OFFSET_COUNT)
		if (i915_trace_offsets[i] < 0)
			return names[i];
	return NULL;
}

static int parse_item(char *value, struct given *new)
{
	const char *name = strsep(&value, ":");
	unsigned int offset;
	int index;

	if (!value)
		return -EINVAL;

	if (!strcmp(name, "build_id")) {
		new->build_id_size = strlen(value) / 2;
		if (strlen(value) % 2 || new->build_id_size > sizeof(new->build_id))
			return -EINVAL;
		return hex2bin(new->build_id, value, new->build_id_size);
	}

	if (kstrtouint(value, 10, &offset) || offset > STRUCTURE_MAX)
		return -EINVAL;

	/* A newer command may know members that this module has no use for. */
	index = match_string(names, ARRAY_SIZE(names), name);
	if (index >= 0) {
		new->offsets[index] = offset;
		new->known |= BIT(index);
	}
	return 0;
}

static int parse(const char *text, struct given *new)
{
	/* Built in, this runs before there is an allocator. The parameter's lock guards it. */
	static char copy[TEXT_MAX];
	char *rest, *item;
	int err = 0;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -E2BIG;

	for (rest = copy; !err && (item = strsep(&rest, ",\n"));)
		if (*item)
			err = parse_item(item, new);

	return err || (new->known && !new->build_id_size) ? -EINVAL : 0;
}

static int offsets_set(const char *text, const struct kernel_param *kp)
{
	struct given new = {};
	int err = parse(text, &new);

	if (err)
		return err;

	mutex_lock(&i915_trace_lock);
	given = new;
	i915_trace_offsets_apply();
	i915_trace_sites_forget();
	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);
	return 0;
}

/* The parameter's own lock keeps offsets_set() out. */
static int offsets_get(char *buffer, const struct kernel_param *kp)
{
	unsigned int i;
	int length = 0;

	if (given.build_id_size)
		length = scnprintf(buffer, PAGE_SIZE, "build_id:%*phN", (int)given.build_id_size,
				   given.build_id);
	for_each_set_bit(i, &given.known, I915_TRACE_OFFSET_COUNT)
		length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%d", names[i],
				    given.offsets[i]);
	return length + scnprintf(buffer + length, PAGE_SIZE - length, "\n");
}

static const struct kernel_param_ops offsets_ops = {
	.set = offsets_set,
	.get = offsets_get,
};
module_param_cb(offsets, &offsets_ops, NULL, 0600);
MODULE_PARM_DESC(offsets, "Offsets in i915's structures, as \"i915-trace load\" gives them");
