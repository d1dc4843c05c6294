/* SPDX-License-Identifier: MIT */
/* Wraps a source so that it parses on its own thread, while the caller consumes its events. */
#ifndef IMPORT_PARSE_THREAD_H
#define IMPORT_PARSE_THREAD_H

#include "base/source.h"

/*
 * After its first event, @source must not call its sink or block for long. Closing the wrapper
 * leaves @source open. Read @source's counts only after closing the wrapper.
 */
struct source *parse_thread_open(struct source *source);

#endif
