/* SPDX-License-Identifier: MIT */
/* One run of "record". */
#ifndef CLI_RECORD_RECORDER_H
#define CLI_RECORD_RECORDER_H

#include "options.h"

/* Returns the command's status, or 0 if there is none, or an error. */
int record(const struct record_options *options, const struct gpu *gpu);

#endif
