/* SPDX-License-Identifier: MIT */
/* ftrace, as a second opinion. A test has one instance, which ends with it. */
#ifndef SELFTESTS_LIB_FTRACE_H
#define SELFTESTS_LIB_FTRACE_H

#include <stddef.h>

/* @events are as set_event takes them. */
void ftrace_start(const char *events);
void ftrace_stop(void);

/* How many events' lines contain @text. */
size_t ftrace_count(const char *text);

#endif
