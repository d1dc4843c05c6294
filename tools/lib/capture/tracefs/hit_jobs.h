/* SPDX-License-Identifier: MIT */
#ifndef CAPTURE_TRACEFS_HIT_JOBS_H
#define CAPTURE_TRACEFS_HIT_JOBS_H

#include "capture/tracefs/hit_state.h"

void hit_jobs_add(struct hits *hits, const struct hit *hit);

#endif
