/* SPDX-License-Identifier: MIT */
/* A source that parses on a thread of its own, while its events so far are being used. */
#ifndef SOURCE_AHEAD_H
#define SOURCE_AHEAD_H

#include "source/source.h"

/*
 * After its first event, @source must give its sink nothing and never block for long.
 * Closing the result leaves @source open, and its counts are to be read only then.
 */
struct source *ahead_open(struct source *source);

#endif
