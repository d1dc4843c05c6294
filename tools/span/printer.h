/* SPDX-License-Identifier: MIT */
/* Prints finished batches in u_trace's text or JSON format. */
#ifndef SPAN_PRINTER_H
#define SPAN_PRINTER_H

#include "batch.h"
#include "output/json.h"

struct printer {
	const struct layout *layout;
	uint64_t frame;
	uint64_t batches; /* so far in this frame */
	uint64_t events; /* so far in this batch */
	uint64_t first_ns;
	uint64_t last_ns;
	bool has_complained;
	yajl_gen json;
	struct writer writer;
};

void printer_open(struct printer *printer, int fd);
void printer_batch(struct printer *printer, const struct i915_span_batch *batch);
void printer_end_frame(struct printer *printer);
void printer_close(struct printer *printer);

#endif
