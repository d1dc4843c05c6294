/* SPDX-License-Identifier: MIT */
#ifndef MEMORY_FROM_FDINFO_H
#define MEMORY_FROM_FDINFO_H

#include "memory/inventory.h"

/* Fills an empty inventory with what /proc says of these GPUs, which needs neither root nor the module. */
void inventory_from_fdinfo(struct inventory *inventory, const struct gpu *gpus, size_t count);

#endif
