/* SPDX-License-Identifier: MIT */
#ifndef BASE_UNPACK_H
#define BASE_UNPACK_H

#include "base/input.h"

/* Makes a compressed @input give its content. Nothing may have been consumed from it. */
int input_unpack(struct input *input);

#endif
