// SPDX-License-Identifier: MIT
#include "device/btf_spelling.h"

#include <bpf/btf.h>
#include <string.h>

#include <uapi/drm/i915_trace_i915.h>
#include <uapi/drm/i915_trace_xe.h>

#include "base/text.h"

/* Limits the length of a chain of types, since in damaged BTF it may loop. */
#define DEPTH_MAX 8

#define BASE(structure, public) { structure, public },

static const struct base {
	const char *structure;
	const char *public;
} bases[] = { I915_TRACE_BASES(BASE) I915_TRACE_XE_BASES(BASE) };

#define RENAME(name, old_name) { name, old_name },

const char *btf_old_name(const char *structure)
{
	static const char *const renames[][2] = { I915_TRACE_RENAMES(RENAME) };

	for (size_t i = 0; i < ARRAY_SIZE(renames); i++)
		if (!strcmp(structure, renames[i][0]))
			return renames[i][1];
	return structure;
}

/* Returns NULL for void. Unlike btf__resolve_type(), this accepts a forward declaration. */
static const struct btf_type *resolve(const struct btf *btf, uint32_t type_id)
{
	for (int i = 0; type_id && i < DEPTH_MAX; i++) {
		const struct btf_type *type = btf__type_by_id(btf, type_id);

		if (!type || !(btf_is_mod(type) || btf_is_typedef(type)))
			return type;
		type_id = type->type;
	}
	return NULL;
}

static const char *name_at(const struct btf *btf, uint32_t offset)
{
	return btf__name_by_offset(btf, offset) ?: "";
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by *@steps */
static bool begins_with(const struct btf *btf, const struct btf_type *type, const char *public,
			int *steps)
{
	if (!type || !btf_is_composite(type) || --*steps < 0)
		return false;
	if (!strcmp(name_at(btf, type->name_off), public))
		return true;

	for (int i = 0; i < btf_vlen(type) && !btf_member_bit_offset(type, i); i++)
		if (begins_with(btf, resolve(btf, btf_members(type)[i].type), public, steps))
			return true;
	return false;
}

const char *btf_missing_base(const struct btf *btf, const struct btf_type *type)
{
	int steps = BTF_STEPS_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(bases) && !btf_is_fwd(type); i++)
		if (!strcmp(name_at(btf, type->name_off), bases[i].structure) &&
		    !begins_with(btf, type, bases[i].public, &steps))
			return bases[i].public;
	return NULL;
}

static void add_structure(struct spelling *out, const struct btf *btf, const struct btf_type *type)
{
	const char *missing = btf_missing_base(btf, type);

	TEXT_APPEND(out->text, "%s %s", btf_is_union(type) ? "union" : "struct",
		    btf_old_name(name_at(btf, type->name_off)));
	if (missing)
		TEXT_APPEND(out->text, " [not beginning with %s]", missing);
}

static void add_enumeration(struct spelling *out, const struct btf *btf,
			    const struct btf_type *type)
{
	TEXT_APPEND(out->text, "enum {");
	for (int i = 0; i < btf_vlen(type); i++)
		TEXT_APPEND(out->text, "%s %s = %d", i ? "," : "",
			    name_at(btf, btf_enum(type)[i].name_off), btf_enum(type)[i].val);
	TEXT_APPEND(out->text, " }");
}

static void add_type(struct spelling *out, const struct btf *btf, uint32_t type_id)
{
	const struct btf_type *type = resolve(btf, type_id);
	int stars = 0;

	for (; type && btf_is_ptr(type) && stars < DEPTH_MAX; stars++)
		type = resolve(btf, type->type);

	if (!type)
		TEXT_APPEND(out->text, "void");
	else if (btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_BOOL))
		TEXT_APPEND(out->text, "bool");
	else if (btf_is_int(type) && !strcmp(name_at(btf, type->name_off), "char"))
		TEXT_APPEND(out->text, "char"); /* its sign differs between kernels */
	else if (btf_is_int(type))
		TEXT_APPEND(out->text, "%c%u", btf_int_encoding(type) & BTF_INT_SIGNED ? 's' : 'u',
			    8 * type->size);
	else if (btf_is_composite(type) || btf_is_fwd(type))
		add_structure(out, btf, type);
	else if (btf_is_enum(type))
		add_enumeration(out, btf, type);
	else
		TEXT_APPEND(out->text, "%s", btf_is_array(type) ? "array" : "other");
	TEXT_APPEND(out->text, "%s%.*s", stars ? " " : "", stars, "********");
}

struct spelling btf_spell_type(const struct btf *btf, uint32_t type_id)
{
	struct spelling out = { "" };

	add_type(&out, btf, type_id);
	return out;
}

struct spelling btf_spell_function(const struct btf *btf, uint32_t function_id, bool is_tracepoint)
{
	const struct btf_type *proto = btf__type_by_id(btf,
						       btf__type_by_id(btf, function_id)->type);
	unsigned int first = is_tracepoint;
	struct spelling out = { "" };

	if (!proto || !btf_is_func_proto(proto))
		return (struct spelling){ "other" };

	add_type(&out, btf, is_tracepoint ? 0 : proto->type);
	TEXT_APPEND(out.text, " (");
	for (unsigned int i = first; i < btf_vlen(proto); i++) {
		TEXT_APPEND(out.text, "%s", i > first ? ", " : "");
		add_type(&out, btf, btf_params(proto)[i].type);
	}
	TEXT_APPEND(out.text, ")");
	return out;
}
