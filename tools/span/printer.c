// SPDX-License-Identifier: MIT
#include "printer.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/gpu_clock.h"
#include "base/span.h"
#include "settings.h"

struct stamp {
	const char *kind;
	const char *name;
	const char *params;
	uint64_t time_ns;
};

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
		      (int64_t)(stamp->time_ns - printer->last_ns), stamp->kind, stamp->name,
		      *stamp->params ? ": " : "");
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

/* Tools read Mesa's JSON line by line, so the line ends are ours and only the strings are yajl's. */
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
		      printer->events ? ",\n" : "", stamp->kind, stamp->name, stamp->time_ns);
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
	writer_flush(&printer->writer);
	if (printer->writer.error && !printer->has_complained)
		complain("cannot write the output, so the rest is lost: %s",
			 strerror(printer->writer.error));
	printer->has_complained = printer->writer.error;
}

void printer_open(struct printer *printer, int fd)
{
	printer->layout = settings_traces() & TRACE_PRINT_JSON ? &json : &text;
	writer_init(&printer->writer, fd);
	printer->json = json_open(&printer->writer, false);
	writer_printf(&printer->writer, "%s", printer->layout->opening);
}

static const char *next_stamp(const char *text_of, struct stamp *stamp)
{
	const char *end = param_value(text_of);

	*stamp = (struct stamp){ *text_of == 'b' ? "begin" : "end", text_of + 1, end, 0 };
	while (*end)
		end = param_value(param_value(end));
	return end + 1;
}

/* The clock may wrap between batches, as in Mesa's output, but never inside one. */
unsigned int printer_batch(struct printer *printer, const struct i915_span_batch *batch)
{
	uint64_t first = batch->stamps->map[0] & GPU_CLOCK_MASK;
	const char *next = batch->text;
	unsigned int unfinished = 0;
	struct stamp stamp;

	printer->events = 0;
	printer->first_ns = printer->last_ns = ticks_to_ns(first, batch->device->hz);
	printer->layout->begin_batch(printer);
	for (unsigned int i = 0; i < batch->count; i++) {
		uint64_t ticks = batch->stamps->map[stamp_place(i)];

		next = next_stamp(next, &stamp);
		if (!ticks) {
			unfinished += *stamp.kind == 'e';
			continue;
		}
		stamp.time_ns = ticks_to_ns(first + ((ticks - first) & GPU_CLOCK_MASK),
					    batch->device->hz);
		printer->layout->stamp(printer, &stamp);
		printer->last_ns = stamp.time_ns;
		printer->events++;
	}
	printer->layout->end_batch(printer);
	printer->batches++;
	flush(printer);
	return unfinished;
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
