// SPDX-License-Identifier: MIT
#include "device/driver_btf.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/util.h"
#include "device/sysfs.h"

/* The prefix of the function that calls a tracepoint's probes. */
#define TRACEPOINT_PREFIX "__traceiter_"

/* Static functions may share a name, and a kprobe could land on any of them, so all must match. */
static void judge(struct btf_finding *finding, struct spelling found, const char *expected)
{
	if (finding->verdict == I915_TRACE_DIFFERS)
		return;
	finding->verdict = strcmp(found.text, expected) ? I915_TRACE_DIFFERS : I915_TRACE_MATCHES;
	finding->found = found;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by *@steps */
static void check_member(const struct btf *btf, const struct btf_type *type, long base, int *steps,
			 const struct driver_member *wanted, struct btf_finding *finding)
{
	for (int i = 0; type && btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *name = btf__name_by_offset(btf, member->name_off) ?: "";
		long offset = base + btf_member_bit_offset(type, i) / 8;
		const char *rest = text_after(wanted->name, name);
		struct spelling found;

		if (!*name && --*steps > 0)
			check_member(btf, btf__type_by_id(btf, member->type), offset, steps, wanted,
				     finding);
		if (*name && rest && *rest == '.' && --*steps > 0)
			check_member(btf,
				     btf__type_by_id(btf, btf__resolve_type(btf, member->type)),
				     offset, steps,
				     &(struct driver_member){ wanted->structure, rest + 1,
							      wanted->type },
				     finding);
		if (!rest || *rest)
			continue;

		found = btf_spell_type(btf, member->type);
		if (btf_member_bitfield_size(type, i))
			TEXT_APPEND(found.text, " : %u%s", btf_member_bitfield_size(type, i),
				    btf_member_bit_offset(type, i) % 8 ? " [inside a byte]" : "");
		else if (finding->verdict == I915_TRACE_MATCHES && finding->offset != offset)
			TEXT_APPEND(found.text, " [at two offsets]");
		judge(finding, found, wanted->type);
		finding->offset = offset;
	}
}

static void see_structure(const struct btf *btf, const struct btf_type *type, const char *name,
			  struct btf_findings *findings)
{
	for (size_t i = 0; i < MEMBER_COUNT; i++) {
		struct btf_finding *finding = &findings->members[i];
		int steps = BTF_STEPS_MAX;

		if (strcmp(name, driver_members[i].structure) != 0)
			continue;
		if (*driver_members[i].name)
			check_member(btf, type, 0, &steps, &driver_members[i], finding);
		else
			*finding = (struct btf_finding){ I915_TRACE_MATCHES, .offset = type->size };

		/* The probes add the offset to the public structure's address, so reject it. */
		if (finding->verdict == I915_TRACE_MATCHES && btf_missing_base(btf, type)) {
			finding->verdict = I915_TRACE_DIFFERS;
			TEXT_APPEND(finding->found.text, " [in a structure not beginning with %s]",
				    btf_missing_base(btf, type));
		}
	}
}

static void see_function(const struct btf *btf, uint32_t id, const char *name, uint32_t kinds,
			 struct btf_findings *findings)
{
	const char *tracepoint = text_after(name, TRACEPOINT_PREFIX);

	kinds = tracepoint ? 1u << I915_TRACE_TRACEPOINT : kinds;
	name = tracepoint ?: name;
	for (size_t i = 0; i < TARGET_COUNT; i++)
		if (kinds >> driver_targets[i].kind & 1 && *name == *driver_targets[i].name &&
		    !strcmp(name, driver_targets[i].name))
			judge(&findings->targets[i], btf_spell_function(btf, id, tracepoint),
			      driver_targets[i].signature);
}

static void see_enumeration(const struct btf *btf, const struct btf_type *type,
			    struct btf_findings *findings)
{
	for (int i = 0; i < btf_vlen(type); i++)
		if (!strcmp(btf__name_by_offset(btf, btf_enum(type)[i].name_off) ?: "",
			    "DMA_FENCE_FLAG_SIGNALED_BIT"))
			findings->signalled_bit = btf_enum(type)[i].val;
}

/* DRM's parts have their own BTF if they are modules. */
static void check_drm(const struct btf *btf, struct btf_findings *findings)
{
	for (uint32_t id = btf__type_cnt(btf__base_btf(btf)); id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_func(type))
			see_function(btf, id, btf__name_by_offset(btf, type->name_off) ?: "",
				     1u << I915_TRACE_SHARED_FUNCTION, findings);
	}
}

/* Module type ids continue from vmlinux's. Walk both: the dma_fence tracepoints are in vmlinux. */
static void check(const struct btf *btf, struct btf_findings *findings)
{
	uint32_t first_own = btf__base_btf(btf) ? btf__type_cnt(btf__base_btf(btf)) : 1;

	for (size_t i = 0; i < MEMBER_COUNT; i++)
		findings->members[i] = (struct btf_finding){ .verdict = I915_TRACE_ABSENT };
	for (size_t i = 0; i < TARGET_COUNT; i++)
		findings->targets[i] = (struct btf_finding){ .verdict = I915_TRACE_ABSENT };
	findings->signalled_bit = -1;

	for (uint32_t id = 1, count = btf__type_cnt(btf); id < count; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name;

		if (!btf_is_func(type) && !btf_is_struct(type) && !btf_is_enum(type))
			continue;
		name = btf__name_by_offset(btf, type->name_off) ?: "";
		if (btf_is_enum(type) && !strcmp(name, "dma_fence_flag_bits"))
			see_enumeration(btf, type, findings);
		else if (btf_is_func(type))
			see_function(btf, id, name,
				     1u << I915_TRACE_SHARED_FUNCTION |
					     (id >= first_own) << I915_TRACE_FUNCTION,
				     findings);
		else
			see_structure(btf, type, btf_old_name(name), findings);
	}
}

static struct path btf_path(const char *root, const char *module)
{
	return path_of("%s/sys/kernel/btf/%s", root, module);
}

bool driver_btf_exists(const struct driver *driver, const char *root)
{
	return sysfs_exists(
		btf_path(root, driver_is_module(driver, root) ? driver->name : "vmlinux"));
}

int driver_btf_check(const struct driver *driver, const char *root, struct btf_findings *findings)
{
	static const char *const shared[] = { "drm", "drm_kms_helper", "ttm", "gpu_sched" };
	struct btf *kernel, *own;
	int err = 0;

	libbpf_set_print(NULL);
	findings->driver = driver;
	kernel = btf__parse_raw(btf_path(root, "vmlinux").text);
	own = kernel && driver_is_module(driver, root) ?
		      btf__parse_raw_split(btf_path(root, driver->name).text, kernel) :
		      kernel;
	if (own)
		check(own, findings);
	else
		err = fail(errno,
			   "cannot read %s's BTF in /sys/kernel/btf: %m\n"
			   "It needs a kernel with CONFIG_DEBUG_INFO_BTF_MODULES.",
			   driver->name);

	for (size_t i = 0; own && i < ARRAY_SIZE(shared); i++) {
		struct btf *btf = btf__parse_raw_split(btf_path(root, shared[i]).text, kernel);

		if (btf)
			check_drm(btf, findings);
		btf__free(btf);
	}

	if (own != kernel)
		btf__free(own);
	btf__free(kernel);
	return err;
}

uint64_t driver_btf_lost_events(const struct btf_findings *findings)
{
	const struct driver *driver = findings->driver;
	uint64_t events = 0, unknown = 0;

	for (size_t i = 0; i < driver->member_count; i++)
		if (findings->members[driver->first_member + i].verdict != I915_TRACE_MATCHES)
			unknown |= 1ull << i;
	for (size_t i = 0, row = driver->first_target; i < driver->target_count; i++, row++)
		if (!(driver->optional_targets >> i & 1) &&
		    (findings->targets[row].verdict != I915_TRACE_MATCHES ||
		     (driver_targets[row].members & unknown)))
			events |= I915_TRACE_BIT(driver_targets[row].event);
	return events;
}
