/* SPDX-License-Identifier: MIT */
/* Formats BTF types as i915_trace_targets.h spells them, so that they can be compared as text. */
#ifndef DEVICE_BTF_SPELLING_H
#define DEVICE_BTF_SPELLING_H

#include <stdbool.h>
#include <stdint.h>

struct btf;
struct btf_type;

/* Limits the structures that one walk enters, since in damaged BTF one may contain itself. */
#define BTF_STEPS_MAX 256

/* A truncated spelling matches no expected signature. */
struct spelling {
	char text[320];
};

/* Names the public structure that the probes assume @type begins with, if it does not; or NULL. */
const char *btf_missing_base(const struct btf *btf, const struct btf_type *type);

/* The name that our tables have for @structure. */
const char *btf_old_name(const char *structure);

struct spelling btf_spell_type(const struct btf *btf, uint32_t type_id);

/*
 * Spells a BTF_KIND_FUNC. With @is_tracepoint, it spells a __traceiter_ function as its tracepoint:
 * without the return type, or the first parameter (the probe's data).
 */
struct spelling btf_spell_function(const struct btf *btf, uint32_t function_id, bool is_tracepoint);

#endif
