/* SPDX-License-Identifier: MIT */
#ifndef BASE_UNPACK_H
#define BASE_UNPACK_H

#include "base/input.h"

/* If @input is compressed, makes later reads decompress it. Call before consuming any input. */
int input_unpack(struct input *input);

#endif
