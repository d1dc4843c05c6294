// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lines of i915_trace_pipe, which are also those of "i915-trace cat". */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "events.h"
#include "text.h"

#define FIELD_INFO(name, key, style, ...) { key, I915_TRACE_STYLE_##style },

static const struct {
	const char *key;
	enum i915_trace_style style;
} fields[] = { I915_TRACE_FIELDS(FIELD_INFO) };

static __printf(2, 3) void put(struct i915_trace_text *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	text->length += vscnprintf(text->line + text->length, sizeof(text->line) - text->length,
				   format, args);
	va_end(args);
}

/* Writes a command that gives @events when none is on. */
void i915_trace_text_format_set(char *buffer, size_t size, u64 events)
{
	bool all = i915_trace_is_everything(events);
	int length = scnprintf(buffer, size, "%s", all ? "*" : events ? "" : "!");
	unsigned int id;

	i915_trace_for_each_bit(id, all ? events & ~I915_TRACE_ALL_EVENTS : events)
		length += scnprintf(buffer + length, size - length, "%s%s", length ? "," : "",
				    i915_trace_events[id].name);
}

static void put_engine(struct i915_trace_text *text, unsigned int engine)
{
	static const char *const classes[] = { I915_TRACE_CLASS_NAMES };
	unsigned int instance = I915_TRACE_ENGINE_INSTANCE(engine);
	unsigned int class = I915_TRACE_ENGINE_CLASS(engine);

	if (instance == I915_TRACE_INSTANCE_VIRTUAL)
		put(text, "virtual");
	else if (class < ARRAY_SIZE(classes))
		put(text, "%s%u", classes[class], instance);
	else
		put(text, "class%u:%u", class, instance);
}

static void put_arg(struct i915_trace_text *text, enum i915_trace_field field, u64 value)
{
	if (fields[field].style == I915_TRACE_STYLE_ID) {
		put(text, "%08llx", value);
	} else if (fields[field].style == I915_TRACE_STYLE_DOMAINS) {
		put(text, "%04llx", value);
	} else if (fields[field].style == I915_TRACE_STYLE_EVENTS) {
		i915_trace_text_format_set(text->line + text->length,
					   sizeof(text->line) - text->length, value);
		text->length = strlen(text->line);
	} else if (field == I915_TRACE_FIELD_LOST) {
		put(text, "%llu", value);
	} else {
		put(text, "%d", (int)value);
	}
}

static void put_extra(struct i915_trace_text *text, enum i915_trace_field field, u64 value)
{
	enum i915_trace_style style = fields[field].style;

	if (!value && style != I915_TRACE_STYLE_NUMBER)
		return;

	put(text, " %s%s", fields[field].key, style == I915_TRACE_STYLE_FLAG ? "" : "=");
	if (style == I915_TRACE_STYLE_ENGINE)
		put_engine(text, value);
	else if (style == I915_TRACE_STYLE_EVENT)
		put(text, "%s", i915_trace_events[value].name);
	else if (style == I915_TRACE_STYLE_NAME)
		put(text, "%s", i915_trace_name_of(field, value));
	else if (style != I915_TRACE_STYLE_FLAG)
		put(text, "%llu", value);
}

static struct i915_trace_name *name_slot(struct i915_trace_text *text, u32 pid)
{
	return &text->names[pid % I915_TRACE_NAME_SLOTS];
}

/* A process chooses its own name, so only plain ASCII reaches the terminal as it is. */
static void put_name(struct i915_trace_text *text, u32 pid)
{
	const struct i915_trace_name *name = name_slot(text, pid);
	const char *c;

	if (!pid || name->pid != pid)
		return;

	put(text, " comm=\"");
	for (c = name->comm; *c; c++) {
		if (*c == '"' || *c == '\\')
			put(text, "\\%c", *c);
		else if (isascii(*c) && isprint(*c))
			put(text, "%c", *c);
		else
			put(text, "\\x%02x", (u8)*c);
	}
	put(text, "\"");
}

static void note_name(struct i915_trace_text *text, const struct i915_trace_event *event)
{
	struct i915_trace_name *name = name_slot(text, event->arg2);

	name->pid = event->arg2;
	if (event->id == I915_TRACE_TASK_NAME) {
		memcpy(name->comm, &event->obj, sizeof(event->obj));
		memcpy(name->comm + sizeof(event->obj), &event->arg1, sizeof(event->arg1));
	} else {
		memcpy(name->comm + I915_TRACE_NAME_PART_SIZE, &event->obj,
		       TASK_COMM_LEN - I915_TRACE_NAME_PART_SIZE);
	}
}

/* Replaces the line. It is empty for a record that is not shown. */
void i915_trace_text_format(struct i915_trace_text *text, const struct i915_trace_event *event)
{
	const struct i915_trace_event_info *info = &i915_trace_events[event->id];
	const char *separator = "";
	u64 extras = info->extras;
	unsigned int field;

	text->length = 0;
	text->copied = 0;
	if (event->id == I915_TRACE_TASK_NAME || event->id == I915_TRACE_TASK_NAME_TAIL)
		note_name(text, event);
	if (event->id == I915_TRACE_CONTINUATION)
		text->continuation = *event;
	if (!info->label)
		return;

	put(text, "%llu: %s(", event->time, info->label);
	i915_trace_for_each_bit(field, info->args) {
		put(text, "%s", separator);
		put_arg(text, field, i915_trace_get(event, field));
		separator = ", ";
	}
	put(text, ")%s", info->suffix);

	/* The 2009 line shows a size as an int. */
	if ((info->args & I915_TRACE_F(SIZE)) &&
	    i915_trace_get(event, I915_TRACE_FIELD_SIZE) > INT_MAX)
		extras |= I915_TRACE_F(SIZE);

	i915_trace_for_each_bit(field, extras)
		put_extra(text, field,
			  i915_trace_get(I915_TRACE_F_CONTINUED & BIT_ULL(field) ?
						 &text->continuation :
						 event,
					 field));
	text->continuation = (struct i915_trace_event){};
	if (extras & I915_TRACE_F(PID))
		put_name(text, i915_trace_get(event, I915_TRACE_FIELD_PID));
	put(text, "\n");
}
