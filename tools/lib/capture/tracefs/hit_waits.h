/* SPDX-License-Identifier: MIT */
#ifndef CAPTURE_TRACEFS_HIT_WAITS_H
#define CAPTURE_TRACEFS_HIT_WAITS_H

#include "capture/tracefs/hit_state.h"

/* Adds the thread if it is new. */
struct traced_thread *hit_waits_thread(struct hits *hits, uint32_t tid);
void hit_waits_add(struct hits *hits, const struct hit *hit);
void hit_waits_forget(struct hits *hits);

#endif
