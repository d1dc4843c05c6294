/* SPDX-License-Identifier: MIT */
/* A source that parses on a thread of its own, while its events so far are being used. */
#ifndef IMPORT_PARSE_THREAD_H
#define IMPORT_PARSE_THREAD_H

#include "base/source.h"

/*
 * After its first event, @source must give its sink nothing and never block for long.
 * Closing the result leaves @source open, and its counts are to be read only then.
 */
struct source *parse_thread_open(struct source *source);

#endif
