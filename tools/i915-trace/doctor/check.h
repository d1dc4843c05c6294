/* SPDX-License-Identifier: MIT */
/* doctor --check: records a trial, and prints the comparisons. */
#ifndef CLI_DOCTOR_CHECK_H
#define CLI_DOCTOR_CHECK_H

#include "device/health.h"
#include "output/writer.h"

/*
 * Returns how many comparisons disagree, or an error. @saved may be NULL. It gets the same lines
 * as @writer, and then the events of the trial, but nothing of any other process.
 */
int doctor_check(const struct health *health, bool without_module, struct writer *writer,
		 struct writer *saved);

#endif
