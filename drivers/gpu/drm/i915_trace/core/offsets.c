// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/seq_file.h>

#include "compat.h"
#include "offsets.h"

#define STRUCTURE_MAX SZ_1M

static enum i915_trace_verdict judge(const struct i915_trace_driver *driver, unsigned int target)
{
	u32 found = driver->build->is_given ? driver->build->given.fingerprints[target] : 0;

	if (!found)
		return I915_TRACE_UNCHECKED;
	if (found == I915_TRACE_NO_SIGNATURE)
		return I915_TRACE_ABSENT;
	if (found != i915_trace_fingerprint(driver->targets[target].signature))
		return I915_TRACE_DIFFERS;
	return I915_TRACE_MATCHES;
}

void i915_trace_offsets_apply(const struct i915_trace_driver *driver)
{
	struct i915_trace_build *build = driver->build;
	const struct i915_trace_given *given = &build->given;
	unsigned int i;

	lockdep_assert_held(&i915_trace_lock);

	build->is_given = given->build_id_size &&
			  i915_trace_driver_is_build(driver, given->build_id, given->build_id_size);
	for (i = 0; i < driver->member_count; i++)
		WRITE_ONCE(build->offsets[i],
			   build->is_given && (given->known & BIT(i)) ? given->offsets[i] : -1);
	for (i = 0; i < driver->target_count; i++)
		WRITE_ONCE(build->verdicts[i], judge(driver, i));
}

static const char *first_unknown(const struct i915_trace_driver *driver, unsigned long members)
{
	unsigned int i;

	for_each_set_bit(i, &members, driver->member_count)
		if (driver->build->offsets[i] < 0)
			return driver->members[i];
	return NULL;
}

bool i915_trace_offsets_known(const struct i915_trace_driver *driver, unsigned long members)
{
	return !first_unknown(driver, members);
}

/* Says why @members are not all known. */
void i915_trace_offsets_explain(const struct i915_trace_driver *driver, unsigned long members,
				struct seq_file *m)
{
	seq_printf(m, "needs the offset of %s", first_unknown(driver, members));
	if (driver->build->is_given && driver->build->given.has_fingerprints)
		seq_puts(m, ", which in this kernel is gone or has another type");
}

void i915_trace_offsets_show(const struct i915_trace_driver *driver, struct seq_file *m)
{
	const struct i915_trace_build *build = driver->build;

	if (build->is_given)
		seq_puts(m, "offsets: loaded\n");
	else if (build->given.build_id_size)
		seq_printf(
			m,
			"offsets: missing (those given are for another build of %s; run: i915-trace load)\n",
			driver->name);
	else
		seq_puts(m, "offsets: missing (so engines are unknown; run: i915-trace load)\n");

	seq_printf(m, "signatures: %s\n",
		   memchr(build->verdicts, I915_TRACE_UNCHECKED, driver->target_count) ?
			   "unchecked (run: i915-trace load)" :
			   "checked");

	if (i915_trace_offsets_known(driver, driver->engine_members)) {
		seq_puts(m, "engines: known\n");
	} else {
		seq_puts(m, "engines: unknown (");
		i915_trace_offsets_explain(driver, driver->engine_members, m);
		seq_puts(m, ")\n");
	}
}

static int parse_item(const struct i915_trace_driver *driver, char *value,
		      struct i915_trace_given *new)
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
	index = match_string(driver->members, driver->member_count, name);
	if (index >= 0) {
		new->offsets[index] = number;
		new->known |= BIT(index);
	}
	for (index = 0; index < driver->target_count; index++) {
		if (!strcmp(name, driver->targets[index].name)) {
			new->fingerprints[index] = number;
			new->has_fingerprints = true;
		}
	}
	return 0;
}

int i915_trace_offsets_parse(const struct i915_trace_driver *driver, const char *text,
			     struct i915_trace_given *new)
{
	/* Built in, this runs before there is an allocator. The parameter's lock guards it. */
	static char copy[I915_TRACE_OFFSETS_TEXT_MAX];
	char *rest, *item;
	int err = 0;

	*new = (struct i915_trace_given){};
	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -E2BIG;

	for (rest = copy; !err && (item = strsep(&rest, ",\n"));)
		if (*item)
			err = parse_item(driver, item, new);

	return err || ((new->known || new->has_fingerprints) && !new->build_id_size) ? -EINVAL : 0;
}
