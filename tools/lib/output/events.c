// SPDX-License-Identifier: MIT
#include "output/events.h"

#include <errno.h>

#include "base/error.h"
#include "base/text.h"
#include "output/csv.h"
#include "output/json.h"

#define PRINTED_FIELDS ((1ull << FIELD_COUNT) - 1)
#define ID_DIGITS      8
#define DOMAIN_DIGITS  4
#define COMM_MAX       64

/* What "*" stood for when @events were chosen, or 0. The first release knew no event from CONTINUATION on. */
static uint64_t starred(uint64_t events)
{
	const uint64_t first = I915_TRACE_ALL_EVENTS & (EVENT_BIT(CONTINUATION) - 1);

	events &= I915_TRACE_ALL_EVENTS;
	return i915_trace_is_everything(events) || events == first ? events : 0;
}

/* As a command that gives @events when none is on. */
static char *put_event_set(char *out, uint64_t events, char separator)
{
	char name[EVENT_NAME_SIZE], *start = out;

	out = put_text(out, starred(events) ? "*" : events ? "" : "!");
	for_each_bit(id, events & ~starred(events)) {
		if (out != start)
			*out++ = separator;
		out = put_text(out, event_name(name, id));
	}
	return out;
}

static char *put_value(char *out, unsigned int field, uint64_t value)
{
	char name[EVENT_NAME_SIZE];

	switch (field_types[field].style) {
	case I915_TRACE_STYLE_NAME:
		return put_text(out, i915_trace_name_of(field, value));
	case I915_TRACE_STYLE_ID:
		return put_hex(out, value, ID_DIGITS);
	case I915_TRACE_STYLE_ENGINE:
		return put_text(out, engine_name(name, value));
	case I915_TRACE_STYLE_EVENT:
		return put_text(out, event_name(name, value));
	case I915_TRACE_STYLE_EVENTS:
		return put_event_set(out, value, ' ');
	default:
		return put_decimal(out, value);
	}
}

static ALWAYS_INLINE char *put_arg(char *out, unsigned int field, enum i915_trace_style style,
				   uint64_t value)
{
	if (style == I915_TRACE_STYLE_ID)
		return put_hex(out, value, ID_DIGITS);
	if (style == I915_TRACE_STYLE_DOMAINS)
		return put_hex(out, value, DOMAIN_DIGITS);
	if (style == I915_TRACE_STYLE_EVENTS)
		return put_event_set(out, value, ',');
	return field == FIELD(LOST) ? put_decimal(out, value) : put_int(out, (int32_t)value);
}

#define PUT_ARG(name, key, style, ...)                                               \
	if (args & I915_TRACE_F(name)) {                                             \
		if (args & (I915_TRACE_F(name) - 1))                                 \
			out = put_text(out, ", ");                                   \
		out = !event_has(event, FIELD(name)) && FIELD(name) != FIELD(SIZE) ? \
			      put_text(out, "?") :                                   \
			      put_arg(out, FIELD(name), I915_TRACE_STYLE_##style,    \
				      event_get(event, FIELD(name)));                \
	}

/* With constant @args this compiles to straight-line code for each kind of event. */
static ALWAYS_INLINE char *put_args(char *out, const struct event *event, uint64_t args)
{
	I915_TRACE_FIELDS(PUT_ARG)
	return out;
}

#define PUT_CALL(id, name, label, suffix, args, extras) \
	case I915_TRACE_##id:                           \
		return put_text(put_args(put_text(out, ": " label "("), event, args), ")" suffix);

static ALWAYS_INLINE char *put_time(struct event_printer *printer, uint64_t time_ns)
{
	const uint64_t tenth_ns = NS_PER_S / 10;
	char *out = printer->writer->next;

	if (time_ns < tenth_ns)
		return put_decimal(out, time_ns);

	if (time_ns / tenth_ns != printer->tenths) {
		printer->tenths = time_ns / tenth_ns;
		printer->tenths_length = put_decimal(printer->tenths_text, printer->tenths) -
					 printer->tenths_text;
	}
	memcpy(out, printer->tenths_text, 16);
	return put_8_digits(out + printer->tenths_length, time_ns % tenth_ns);
}

/* Begins a line as the 2009 reader prints it. */
static ALWAYS_INLINE char *put_classic(struct event_printer *printer, const struct event *event)
{
	char *out = put_time(printer, event->time_ns);

	switch (event->id) {
		I915_TRACE_EVENTS(PUT_CALL)
		IMPORTED_EVENTS(PUT_CALL)
	}
	return out;
}

static void end_line(struct event_printer *printer, char *out)
{
	*out++ = '\n';
	writer_commit(printer->writer, out);
}

static void print_classic(struct event_printer *printer, const struct event *event)
{
	if (event->id <= I915_TRACE_WAIT_END)
		end_line(printer, put_classic(printer, event));
}

static void print_text(struct event_printer *printer, const struct event *event)
{
	uint64_t extras = event->known & PRINTED_FIELDS & ~event_types[event->id].args;
	char *out = put_classic(printer, event);

	/* The classic line shows a size as an int. */
	if (event_get(event, FIELD(SIZE)) > INT32_MAX)
		extras |= I915_TRACE_F(SIZE);

	for_each_bit(field, extras) {
		const struct field_type *type = &field_types[field];

		if (type->style == I915_TRACE_STYLE_FLAG && !event->value[field])
			continue;
		out = put_text(put_text(out, " "), type->key);
		if (type->style != I915_TRACE_STYLE_FLAG)
			out = put_value(put_text(out, "="), field, event->value[field]);
	}
	if (event->comm) {
		out = text_escape(put_text(out, " comm=\""), TEXT_SIZE(COMM_MAX), event->comm);
		out = put_text(out, "\"");
	}
	end_line(printer, out);
}

static void json_field(yajl_gen json, unsigned int field, uint64_t value)
{
	const struct field_type *type = &field_types[field];
	char text[EVENT_NAME_SIZE + 16];

	switch (type->style) {
	case I915_TRACE_STYLE_ID:
	case I915_TRACE_STYLE_ENGINE:
	case I915_TRACE_STYLE_NAME:
	case I915_TRACE_STYLE_EVENT:
		*put_value(text, field, value) = '\0';
		json_string(json, type->key, text);
		break;
	case I915_TRACE_STYLE_EVENTS:
		json_begin_array(json, type->key);
		for_each_bit(id, value)
			json_string(json, NULL, event_name(text, id));
		yajl_gen_array_close(json);
		break;
	case I915_TRACE_STYLE_FLAG:
		json_bool(json, type->key, value);
		break;
	default:
		json_integer(json, type->key, value);
	}
}

static void print_json(struct event_printer *printer, const struct event *event)
{
	const struct event_type *type = &event_types[event->id];
	/* An ordinary submit has no kind of job and no thread but the first, which is not the same as unknown ones. */
	uint64_t unusual = event->id == I915_TRACE_SUBMIT ? I915_TRACE_F(JOB) | I915_TRACE_F(TID) :
							    0;
	uint64_t fields = ((type->args | type->extras) & ~unusual) |
			  (event->known & PRINTED_FIELDS);
	yajl_gen json = printer->json;

	json_begin_object(json, NULL);
	json_integer(json, "time_ns", event->time_ns);
	json_optional(json, "device", event->device, event->device != DEVICE_UNKNOWN);
	json_string(json, "event", type->name);
	for_each_bit(field, fields) {
		if (event_has(event, field))
			json_field(json, field, event->value[field]);
		else
			json_null(json, field_types[field].key);
	}
	if (fields & I915_TRACE_F(PID))
		json_string(json, "comm", event->comm);
	yajl_gen_map_close(json);
	json_end_line(json);
}

/* With no @event, puts the headings. */
static char *put_csv_fields(char *out, const struct event *event, uint64_t fields)
{
	for_each_bit(field, fields) {
		*out++ = ',';
		/* Without the prefix, a spreadsheet would take some ids for numbers. */
		if (event && event_has(event, field))
			out = put_value(put_text(out,
						 field_types[field].style == I915_TRACE_STYLE_ID ?
							 "0x" :
							 ""),
					field, event->value[field]);
		else if (!event)
			out = put_text(out, field_types[field].key);
	}
	return out;
}

static void print_csv_header(struct event_printer *printer)
{
	char *out = put_csv_fields(put_text(printer->writer->next, "time_ns,device,event,comm"),
				   NULL, CSV_FIRST_FIELDS);

	end_line(printer, put_csv_fields(put_text(out, printer->with_spans ? "," SPAN_COLUMNS : ""),
					 NULL, CSV_LAST_FIELDS));
	printer->started = printer->has_event_columns = true;
}

static void print_csv(struct event_printer *printer, const struct event *event)
{
	char *out;

	if (!printer->started)
		print_csv_header(printer);

	out = put_text(put_decimal(printer->writer->next, event->time_ns), ",");
	if (event->device != DEVICE_UNKNOWN)
		out = put_decimal(out, event->device);
	out = put_text(put_text(put_text(out, ","), event_types[event->id].name), ",");
	if (event->comm)
		out = csv_put_text(out, event->comm);

	out = put_text(put_csv_fields(out, event, CSV_FIRST_FIELDS),
		       printer->with_spans ? NO_SPAN_COLUMNS : "");
	end_line(printer, put_csv_fields(out, event, CSV_LAST_FIELDS));
}

static const struct {
	const char *name;
	typeof(((struct event_printer *)NULL)->print) print;
	typeof(((struct event_printer *)NULL)->print_span) print_span;
} formats[] = {
	{ "text", print_text, span_print_text },
	{ "classic", print_classic, NULL },
	{ "json", print_json, span_print_json },
	{ "csv", print_csv, span_print_csv },
};

int event_printer_init(struct event_printer *printer, const char *format, struct writer *writer)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(format, formats[i].name)) {
			*printer = (struct event_printer){ .print = formats[i].print,
							   .print_span = formats[i].print_span,
							   .writer = writer,
							   .json = json_open(writer, false) };
			return 0;
		}
	}
	return fail(EINVAL, "no format is called '%s'\nThere are: text, classic, json, csv",
		    format);
}

bool event_printer_batch(struct event_printer *printer, const struct span_batch *batch)
{
	if (printer->has_event_columns && !printer->with_spans)
		return false;
	for (size_t i = 0; printer->print_span && i < batch->count; i++)
		printer->print_span(printer, batch, &batch->spans[i]);
	return printer->print_span;
}

void event_printer_finish(struct event_printer *printer)
{
	if (printer->print == print_csv && !printer->started)
		print_csv_header(printer);
}

void event_printer_free(struct event_printer *printer)
{
	yajl_gen_free(printer->json);
}

bool event_printer_hides_loss(const struct event_printer *printer)
{
	return printer->print == print_classic;
}
