// SPDX-License-Identifier: MIT
#include "printer.h"

#include <inttypes.h>
#include <unistd.h>

#include "results.h"
#include "settings.h"
#include "spans/span.h"

struct layout {
	const char *opening;
	void (*begin_batch)(struct printer *printer);
	void (*stamp)(struct printer *printer, const struct stamp *stamp);
	void (*end_batch)(struct printer *printer);
	void (*end_frame)(struct printer *printer);
	const char *closing;
};

static void text_begin_batch(struct printer *printer)
{
	writer_printf(&printer->writer, "+----- NS -----+ +-- \u0394 --+  +----- MSG -----\n");
}

static void text_stamp(struct printer *printer, const struct stamp *stamp)
{
	struct writer *writer = &printer->writer;

	writer_printf(writer, "%016" PRIu64 " %+9" PRId64 ": intel_%s_%s%s", stamp->time_ns,
		      (int64_t)(stamp->time_ns - printer->last_ns), stamp->is_end ? "end" : "begin",
		      stamp->name, *stamp->params ? ": " : "");
	for_each_param(key, stamp->params) {
		writer_printf(writer, "%s=", key);
		for (const unsigned char *c = (const unsigned char *)param_value(key); *c; c++)
			writer_printf(writer, *c < ' ' || *c == 0x7f ? "\\x%02x" : "%c", *c);
		writer_printf(writer, ", ");
	}
	writer_printf(writer, "\n");
}

static void text_end_batch(struct printer *printer)
{
	writer_printf(&printer->writer, "ELAPSED: %" PRIu64 " ns\n",
		      printer->last_ns - printer->first_ns);
}

static void text_end_frame(struct printer *printer)
{
	writer_printf(&printer->writer, "END OF FRAME %" PRIu64 "\n", printer->frame);
}

/* Tools read Mesa's JSON line by line, so lay it out here and use yajl only to escape strings. */
static void json_begin_batch(struct printer *printer)
{
	if (!printer->batches)
		writer_printf(&printer->writer, "%s{\n\"frame\": %" PRIu64 ",\n\"batches\": [\n",
			      printer->frame ? ",\n" : "", printer->frame);
	writer_printf(&printer->writer, "%s{\n\"events\": [\n", printer->batches ? ",\n" : "");
}

static void json_stamp(struct printer *printer, const struct stamp *stamp)
{
	struct writer *writer = &printer->writer;

	writer_printf(writer,
		      "%s{\n\"event\": \"intel_%s_%s\",\n\"time_ns\": \"%016" PRIu64
		      "\",\n\"params\": {",
		      printer->events ? ",\n" : "", stamp->is_end ? "end" : "begin", stamp->name,
		      stamp->time_ns);
	for_each_param(key, stamp->params) {
		writer_printf(writer, "%s\"%s\": ", key == stamp->params ? "" : ", ", key);
		json_string(printer->json, NULL, param_value(key));
		yajl_gen_reset(printer->json, NULL);
	}
	writer_printf(writer, "}\n}\n");
}

static void json_end_batch(struct printer *printer)
{
	writer_printf(&printer->writer, "],\n\"duration_ns\": %" PRIu64 "\n}\n",
		      printer->last_ns - printer->first_ns);
}

static void json_end_frame(struct printer *printer)
{
	writer_printf(&printer->writer, "]\n}\n");
}

static const struct layout text = {
	"", text_begin_batch, text_stamp, text_end_batch, text_end_frame, ""
};
static const struct layout json = { "[\n",	    json_begin_batch, json_stamp,
				    json_end_batch, json_end_frame,   "\n]\n" };

static void flush(struct printer *printer)
{
	output_flush(&printer->writer, &printer->has_complained);
}

void printer_open(struct printer *printer, int fd)
{
	printer->layout = settings_traces() & TRACE_PRINT_JSON ? &json : &text;
	writer_init(&printer->writer, fd);
	printer->json = json_open(&printer->writer, false);
	writer_printf(&printer->writer, "%s", printer->layout->opening);
}

void printer_batch(struct printer *printer, const struct i915_span_batch *batch)
{
	struct stamp stamp = { 0 };

	printer->events = printer->first_ns = printer->last_ns = 0;
	printer->layout->begin_batch(printer);
	for (; stamp_next(batch, &stamp); printer->events++) {
		if (!printer->events)
			printer->first_ns = printer->last_ns = stamp.time_ns;
		printer->layout->stamp(printer, &stamp);
		printer->last_ns = stamp.time_ns;
	}
	printer->layout->end_batch(printer);
	printer->batches++;
	flush(printer);
}

void printer_end_frame(struct printer *printer)
{
	printer->layout->end_frame(printer);
	printer->frame++;
	printer->batches = 0;
	flush(printer);
}

void printer_close(struct printer *printer)
{
	if (printer->batches)
		printer->layout->end_frame(printer);
	writer_printf(&printer->writer, "%s", printer->layout->closing);
	flush(printer);
	yajl_gen_free(printer->json);
	if (printer->writer.fd != STDOUT_FILENO)
		close(printer->writer.fd);
}
