/* SPDX-License-Identifier: MIT */
/* Where the members of i915's private structures are, from the running driver's BTF. */
#ifndef DEVICE_OFFSETS_H
#define DEVICE_OFFSETS_H

#include <stdbool.h>

bool offsets_have_btf(void);

/* Makes the module's "offsets" parameter. The caller frees it. */
int offsets_resolve(char **parameter);

#endif
