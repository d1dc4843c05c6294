/* SPDX-License-Identifier: MIT */
#ifndef RECORDING_READER_H
#define RECORDING_READER_H

#include "base/source.h"

int recording_open(struct input *input, struct source **source);

#endif
