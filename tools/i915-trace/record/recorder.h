/* SPDX-License-Identifier: MIT */
/* The main loop of "record". */
#ifndef CLI_RECORD_RECORDER_H
#define CLI_RECORD_RECORDER_H

#include "options.h"

/* Returns the command's exit status, 0 if there is no command, or an error. */
int record(const struct record_options *options, const struct gpu *gpu);

#endif
