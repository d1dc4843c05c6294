/* SPDX-License-Identifier: MIT */
/* Adds a GPU's buffers to an inventory, from the module's file i915_trace_buffers. */
#ifndef MEMORY_FROM_MODULE_H
#define MEMORY_FROM_MODULE_H

#include "base/input.h"
#include "memory/inventory.h"

/* With @may_load false, it fails unless the module is loaded. */
int inventory_add_from_module(struct inventory *inventory, const struct gpu *gpu, bool may_load);
int inventory_parse(struct inventory *inventory, struct input *input, uint32_t device);

/* Fills an empty inventory from each of @gpus, and loads the module if need be. */
int inventory_from_module(struct inventory *inventory, const struct gpu *gpus, size_t count);

#endif
