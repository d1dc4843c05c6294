/* SPDX-License-Identifier: MIT */
#ifndef SOURCE_UNPACK_H
#define SOURCE_UNPACK_H

#include "source/input.h"

/* Makes a compressed @input give its content. Nothing may have been consumed from it. */
int input_unpack(struct input *input);

#endif
