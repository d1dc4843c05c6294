/* SPDX-License-Identifier: MIT */
/* A source's events in time order, as far as a window of them can make it so. */
#ifndef MODEL_REORDER_H
#define MODEL_REORDER_H

#include "base/source.h"

#define REORDER_WINDOW 1024

struct reorder;

struct reorder *reorder_new(struct source *source);
void reorder_free(struct reorder *reorder);

/* As a source's next(). The event lasts until the next call. */
int reorder_next(struct reorder *reorder, struct event **event);

/* How many events came too late for the window, and were dropped. */
uint64_t reorder_late(const struct reorder *reorder);

/* The ids that the source has yielded for @device so far, those still in the window too. */
uint64_t reorder_ids_seen(const struct reorder *reorder, uint32_t device);

#endif
