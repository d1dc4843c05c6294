/* SPDX-License-Identifier: MIT */
/* Builds the module's "offsets" parameter: i915's build id, member offsets and signature hashes. */
#ifndef DEVICE_OFFSETS_H
#define DEVICE_OFFSETS_H

/* The caller frees *@parameter. */
int offsets_resolve(char **parameter);

#endif
