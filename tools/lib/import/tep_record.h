/* SPDX-License-Identifier: MIT */
/* Converts a binary ftrace record, from trace.dat or tracefs, to an event. */
#ifndef IMPORT_TEP_RECORD_H
#define IMPORT_TEP_RECORD_H

#include <event-parse.h>

#include "base/event.h"
#include "import/xe_step.h"

/* Returns false if the record is not an event that we import. */
bool tep_record_event(struct tep_event *type, struct tep_record *record, struct event *event);

/* The same for a step of xe's, with its time and task in @event. @fields is room to work in. */
bool tep_record_step(struct tep_event *type, struct tep_record *record, struct trace_seq *fields,
		     struct event *event, struct xe_step *step);

#endif
