/* SPDX-License-Identifier: MIT */
/* Adds metadata about the command and the machine to a recording. */
#ifndef CLI_RECORD_DETAILS_H
#define CLI_RECORD_DETAILS_H

#include "options.h"
#include "recording/writer.h"
#include "device/health.h"

void details_add(struct recording *recording, const struct record_options *options,
		 const struct gpu *gpu);

void details_add_submission(struct recording *recording, enum submission submission);
void details_add_number(struct recording *recording, const char *key, uint64_t number);
/* Which events the module cannot trace on this kernel, and why. */
void details_add_trigger(struct recording *recording, const char *reason);
void details_add_unavailable(struct recording *recording, const struct gpu *gpu);

#endif
