/* SPDX-License-Identifier: MIT */
/* Builds the module's parameter of offsets: a driver's build id, member offsets and signature hashes. */
#ifndef DEVICE_OFFSETS_H
#define DEVICE_OFFSETS_H

#include "device/driver.h"

/* The caller frees *@parameter. */
int offsets_resolve(const struct driver *driver, char **parameter);

#endif
