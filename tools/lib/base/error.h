/* SPDX-License-Identifier: MIT */
/*
 * A function that fails returns a negative errno and sets an error message. The message says what
 * failed and why, and on a line of its own, how to fix it.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/util.h"

void error_set(const char *format, ...) PRINTF(1, 2);
const char *error_message(void);

#define fail(errnum, ...)                            \
	({                                           \
		int fail_errnum = (errnum);          \
		error_set(__VA_ARGS__);              \
		fail_errnum > 0 ? -fail_errnum : -1; \
	})

/* Reports a problem that does not stop the work. Warnings are dropped until a handler is set. */
void warning(const char *format, ...) PRINTF(1, 2);
void warning_set_handler(void (*handler)(const char *message));

#endif
