// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Where the members of i915's private structures are, and whether each probe's
 * target is as we know it. Userspace reads both from the driver's BTF, and they
 * are used only with the build that they name.
 */
#include <linux/moduleparam.h>
#include <linux/seq_file.h>

#include "compat.h"
#include "driver.h"
#include "main.h"
#include "offsets.h"
#include "reader.h"
#include "../i915/engine.h"

#define TEXT_MAX      4096
#define STRUCTURE_MAX SZ_1M

#define OFFSET_NAME(name, structure, member, size) structure "." member,
static const char *const names[] = { I915_TRACE_OFFSETS(OFFSET_NAME) };

const struct i915_trace_target i915_trace_targets[] = { I915_TRACE_TARGETS(I915_TRACE_TARGET_ROW) };

struct given {
	u8 build_id[I915_TRACE_BUILD_ID_MAX];
	size_t build_id_size;
	unsigned long known;
	int offsets[I915_TRACE_OFFSET_COUNT];
	u32 fingerprints[I915_TRACE_TARGET_COUNT];
	bool has_fingerprints;
};

int i915_trace_offsets[] = { [0 ... I915_TRACE_OFFSET_COUNT - 1] = -1 };
u8 i915_trace_verdicts[I915_TRACE_TARGET_COUNT];

static struct given given;
static bool in_use;

static enum i915_trace_verdict judge(unsigned int target)
{
	u32 found = in_use ? given.fingerprints[target] : 0;

	if (!found)
		return I915_TRACE_UNCHECKED;
	if (found == I915_TRACE_NO_SIGNATURE)
		return I915_TRACE_ABSENT;
	if (found != i915_trace_fingerprint(i915_trace_targets[target].signature))
		return I915_TRACE_DIFFERS;
	return I915_TRACE_MATCHES;
}

void i915_trace_offsets_apply(void)
{
	unsigned int i;

	lockdep_assert_held(&i915_trace_lock);

	in_use = given.build_id_size &&
		 i915_trace_driver_is_build(given.build_id, given.build_id_size);
	for (i = 0; i < I915_TRACE_OFFSET_COUNT; i++)
		WRITE_ONCE(i915_trace_offsets[i],
			   in_use && (given.known & BIT(i)) ? given.offsets[i] : -1);
	for (i = 0; i < I915_TRACE_TARGET_COUNT; i++)
		WRITE_ONCE(i915_trace_verdicts[i], judge(i));
}

static const char *offsets_state(void)
{
	if (in_use)
		return "loaded";
	if (given.build_id_size)
		return "missing (those given are for another build of i915; run: i915-trace load)";
	return "missing (so engines are unknown; run: i915-trace load)";
}

static const char *first_unknown(unsigned long members)
{
	unsigned int i;

	for_each_set_bit(i, &members, I915_TRACE_OFFSET_COUNT)
		if (i915_trace_offsets[i] < 0)
			return names[i];
	return NULL;
}

bool i915_trace_offsets_known(unsigned long members)
{
	return !first_unknown(members);
}

/* Says why @members are not all known. */
void i915_trace_offsets_explain(unsigned long members, struct seq_file *m)
{
	seq_printf(m, "needs the offset of %s", first_unknown(members));
	if (in_use && given.has_fingerprints)
		seq_puts(m, ", which in this kernel is gone or has another type");
}

void i915_trace_offsets_show(struct seq_file *m)
{
	seq_printf(m, "offsets: %s\nsignatures: %s\n", offsets_state(),
		   memchr(i915_trace_verdicts, I915_TRACE_UNCHECKED, sizeof(i915_trace_verdicts)) ?
			   "unchecked (run: i915-trace load)" :
			   "checked");

	if (i915_trace_offsets_known(I915_TRACE_M_ENGINE)) {
		seq_puts(m, "engines: known\n");
	} else {
		seq_puts(m, "engines: unknown (");
		i915_trace_offsets_explain(I915_TRACE_M_ENGINE, m);
		seq_puts(m, ")\n");
	}
}

static int parse_item(char *value, struct given *new)
{
	const char *name = strsep(&value, ":");
	unsigned int number;
	int index;

	if (!value)
		return -EINVAL;

	if (!strcmp(name, "build_id")) {
		new->build_id_size = strlen(value) / 2;
		if (strlen(value) % 2 || new->build_id_size > sizeof(new->build_id))
			return -EINVAL;
		return hex2bin(new->build_id, value, new->build_id_size);
	}

	if (kstrtouint(value, 10, &number) || number > STRUCTURE_MAX)
		return -EINVAL;

	/* A newer command may know members and targets that this module has no use for. */
	index = match_string(names, ARRAY_SIZE(names), name);
	if (index >= 0) {
		new->offsets[index] = number;
		new->known |= BIT(index);
	}
	for (index = 0; index < I915_TRACE_TARGET_COUNT; index++) {
		if (!strcmp(name, i915_trace_targets[index].name)) {
			new->fingerprints[index] = number;
			new->has_fingerprints = true;
		}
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

	return err || ((new->known || new->has_fingerprints) && !new->build_id_size) ? -EINVAL : 0;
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
	for (i = 0; i < I915_TRACE_TARGET_COUNT; i++)
		if (given.fingerprints[i])
			length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%u",
					    i915_trace_targets[i].name, given.fingerprints[i]);
	return length + scnprintf(buffer + length, PAGE_SIZE - length, "\n");
}

static const struct kernel_param_ops offsets_ops = {
	.set = offsets_set,
	.get = offsets_get,
};
module_param_cb(offsets, &offsets_ops, NULL, 0600);
MODULE_PARM_DESC(offsets, "What i915's BTF says, as \"i915-trace load\" gives it");
