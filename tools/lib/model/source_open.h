/* SPDX-License-Identifier: MIT */
#ifndef MODEL_SOURCE_OPEN_H
#define MODEL_SOURCE_OPEN_H

#include "base/source.h"

/* Tells the kind of capture from its content. @input must outlive the source. */
int source_open(struct input *input, struct source **source);

#endif
