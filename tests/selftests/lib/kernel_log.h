/* SPDX-License-Identifier: MIT */
/* A test fails if the kernel logs a warning, or worse, while it runs. */
#ifndef SELFTESTS_LIB_KERNEL_LOG_H
#define SELFTESTS_LIB_KERNEL_LOG_H

#include <stdint.h>
#include <stdio.h>

#define KERNEL_LOG_END UINT64_MAX

/*
 * Prints each complaint from record *@next on, after @prefix, and returns how
 * many there were. *@next is left at the end of the log. Lines that match
 * $I915_TRACE_HARMLESS_LOG are passed over.
 */
unsigned int kernel_log_check(uint64_t *next, FILE *out, const char *prefix);

#endif
