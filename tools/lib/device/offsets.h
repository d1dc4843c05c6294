/* SPDX-License-Identifier: MIT */
/* The module's "offsets" parameter, from the running driver's BTF. The caller frees it. */
#ifndef DEVICE_OFFSETS_H
#define DEVICE_OFFSETS_H

int offsets_resolve(char **parameter);

#endif
