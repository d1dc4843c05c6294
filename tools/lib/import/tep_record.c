// SPDX-License-Identifier: MIT
#include "import/tep_record.h"

#include <string.h>

#include "import/tracepoint.h"

static void read_field(struct tep_format_field *field, struct tep_record *record,
		       struct firing *firing)
{
	char name[32 + sizeof(uint64_t)] = "";
	unsigned long long value;
	const char *text;
	enum key key;
	int length;

	strncpy(name, field->name, 32);
	key = tracepoint_key(name, strlen(name));
	if (key == KEY_DRIVER || key == KEY_TIMELINE) {
		text = tep_get_field_raw(NULL, field->event, field->name, record, &length, 0);
		if (text)
			firing_set_text(firing, key, text, strnlen(text, length));
	} else if (key != KEY_NONE && !tep_read_number_field(field, record->data, &value)) {
		firing_set(firing, key, value);
	}
}

bool tep_record_event(struct tep_event *type, struct tep_record *record, struct event *event)
{
	const struct tracepoint *tracepoint = tracepoint_find(type->name, strlen(type->name));
	struct firing firing = { 0 };

	if (!tracepoint)
		return false;

	for (struct tep_format_field *field = type->format.fields; field; field = field->next)
		read_field(field, record, &firing);
	firing.tid = tep_data_pid(type->tep, record);
	firing.comm = tep_data_comm_from_pid(type->tep, (int)firing.tid);

	event->time_ns = record->ts;
	return !firing.foreign && tracepoint_event(tracepoint, &firing, event);
}

bool tep_record_step(struct tep_event *type, struct tep_record *record, struct trace_seq *fields,
		     struct event *event, struct xe_step *step)
{
	struct firing firing = { .tid = tep_data_pid(type->tep, record) };

	if (!xe_step_kind_of(type->name, strlen(type->name)))
		return false;

	trace_seq_reset(fields);
	tep_print_event(type->tep, fields, record, "%s", TEP_PRINT_INFO);
	trace_seq_terminate(fields);
	firing.comm = tep_data_comm_from_pid(type->tep, (int)firing.tid);
	event->time_ns = record->ts;
	firing_task_event(&firing, event);
	return xe_step_parse(type->name, strlen(type->name), fields->buffer, step);
}
