/* SPDX-License-Identifier: MIT */
/* BTF types as text, in the spelling of i915_trace_targets.h, so that they can be compared. */
#ifndef DEVICE_BTF_SPELLING_H
#define DEVICE_BTF_SPELLING_H

#include <stdbool.h>
#include <stdint.h>

struct btf;
struct btf_type;

/* How many structures a walk may enter. In a damaged file they may hold themselves. */
#define BTF_STEPS_MAX 256

/* One that is too long is cut, and so equals none of ours. */
struct spelling {
	char text[192];
};

/* The public structure that the probes take @type to begin with, if it does not. Otherwise NULL. */
const char *btf_missing_base(const struct btf *btf, const struct btf_type *type);

struct spelling btf_spell_type(const struct btf *btf, uint32_t type_id);

/*
 * Of a BTF_KIND_FUNC. The one that calls a tracepoint's probes is spelt as the
 * tracepoint: without its result, or the probes' data, which comes first.
 */
struct spelling btf_spell_function(const struct btf *btf, uint32_t function_id, bool is_tracepoint);

#endif
