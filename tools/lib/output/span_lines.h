/* SPDX-License-Identifier: MIT */
/* A span as a line, in each of the event printer's formats. */
#ifndef OUTPUT_SPAN_LINES_H
#define OUTPUT_SPAN_LINES_H

#include "output/events.h"

#define SPAN_COLUMNS	"name,duration_ns,self_ns,depth,frame,batch,params"
#define NO_SPAN_COLUMNS ",,,,,,,"

void span_print_text(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span);
void span_print_json(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span);
void span_print_csv(struct event_printer *printer, const struct span_batch *batch,
		    const struct span *span);

#endif
