/* SPDX-License-Identifier: MIT */
/* top's interactive screen and HTTP server. Each stops after @limit samples, or never if it is 0. */
#ifndef CLI_TOP_MODES_H
#define CLI_TOP_MODES_H

#include "analysis/monitor_session.h"
#include "output/samples.h"

int top_screen(struct session *session, const struct sample_printer *options, uint64_t limit);
int top_serve(struct session *session, const char *address, uint64_t limit);

#endif
