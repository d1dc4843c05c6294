/* SPDX-License-Identifier: MIT */
/* One of Intel's metric sets: the OA unit's register configuration, and its metrics' equations. */
#ifndef OA_METRIC_SET_H
#define OA_METRIC_SET_H

#include <stddef.h>
#include <stdint.h>

struct metric {
	char *symbol;
	char *name;
	char *units;
	char *data_type;
	char *equation;
	char *availability; /* "" if always available; any absent attribute is "" */
};

enum register_kind {
	REGISTERS_NOA,
	REGISTERS_OA,
	REGISTERS_FLEX,
	REGISTER_KINDS
};

struct register_list {
	enum register_kind kind;
	char *availability;
	uint32_t *pairs; /* an address, then its value */
	size_t count;
};

struct metric_set {
	char *symbol;
	char *name;
	char *chipset;
	char *uuid;
	char *format;
	struct metric *metrics;
	size_t metric_count;
	struct register_list *lists;
	size_t list_count;
	struct metric_set *next;
};

#endif
