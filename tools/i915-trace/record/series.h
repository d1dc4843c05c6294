/* SPDX-License-Identifier: MIT */
/* A flight recorder that begins again after each trigger, and the numbered files that it keeps. */
#ifndef CLI_RECORD_SERIES_H
#define CLI_RECORD_SERIES_H

#include "options.h"

int record_series(const struct record_options *options, const struct gpu *gpu);

#endif
