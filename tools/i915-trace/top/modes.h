/* SPDX-License-Identifier: MIT */
/* The ways of showing a session that need more than a printer. @limit counts samples; 0 is none. */
#ifndef CLI_TOP_MODES_H
#define CLI_TOP_MODES_H

#include "analysis/monitor_session.h"
#include "output/samples.h"

int top_screen(struct session *session, const struct sample_printer *options, uint64_t limit);
int top_serve(struct session *session, const char *address, uint64_t limit);

#endif
