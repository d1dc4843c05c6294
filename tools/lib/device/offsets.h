/* SPDX-License-Identifier: MIT */
/* The module's "offsets" parameter: the running driver's build id, and what its BTF says. */
#ifndef DEVICE_OFFSETS_H
#define DEVICE_OFFSETS_H

/* The caller frees *@parameter. */
int offsets_resolve(char **parameter);

#endif
