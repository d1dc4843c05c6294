/* SPDX-License-Identifier: MIT */
/* A record of ftrace's binary buffer, from trace.dat or from tracefs. */
#ifndef IMPORT_TEP_RECORD_H
#define IMPORT_TEP_RECORD_H

#include <event-parse.h>

#include "base/event.h"

/* Returns false if it is none of our events. */
bool tep_record_event(struct tep_event *type, struct tep_record *record, struct event *event);

#endif
