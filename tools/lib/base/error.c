// SPDX-License-Identifier: MIT
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MESSAGE_SIZE 2048

static _Thread_local char last_error[MESSAGE_SIZE];
static void (*warning_handler)(const char *message);

void error_set(const char *format, ...)
{
	char message[MESSAGE_SIZE]; /* the old message may be among the arguments */
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	memcpy(last_error, message, sizeof(message));
}

const char *error_message(void)
{
	return last_error;
}

void warning(const char *format, ...)
{
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	if (warning_handler)
		warning_handler(message);
}

void warning_set_handler(void (*handler)(const char *message))
{
	warning_handler = handler;
}
