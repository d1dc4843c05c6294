/* SPDX-License-Identifier: MIT */
/* Decodes and encodes the module's stream of 32-byte records. */
#ifndef CAPTURE_STREAM_H
#define CAPTURE_STREAM_H

#include "base/source.h"

int stream_open(struct input *input, struct source **source);

/* Returns false if @record is not an event. Sets @event->comm to NULL. */
/* *@continuation starts as zeros, and must be kept from one call to the next. */
bool stream_decode(const struct i915_trace_event *record, struct i915_trace_event *continuation,
		   struct event *event);
/* The event's id must be one of the module's. */
struct i915_trace_event stream_encode(const struct event *event);
/* Returns whether the event has a continuation, which goes before it. */
bool stream_encode_continuation(const struct event *event, struct i915_trace_event *record);

#endif
