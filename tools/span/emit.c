// SPDX-License-Identifier: MIT
/* The calls that a program makes while it builds a batch buffer. */
#include <i915_drm.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "collector.h"
#include "settings.h"
#include "spans/span.h"

#define NAME_MAX_LENGTH 48

#define MI_NOOP		      0
#define MI_FLUSH_DW_QWORD     (0x26u << 23 | 3)
#define PIPE_CONTROL	      (0x7a00u << 16 | 4)
#define PIPE_CONTROL_CS_STALL (1u << 20)
#define POST_SYNC_TIMESTAMP   (3u << 14)
#define TIMESTAMP_DWORDS      6

_Static_assert(sizeof("begin ") + NAME_MAX_LENGTH + 1 + TIMESTAMP_DWORDS <= I915_SPAN_MAX_DWORDS,
	       "a marker and a timestamp must fit");

static struct i915_span_tracepoint whole_batch = {
	"batch", I915_SPAN_SIGN_(U64, pid) I915_SPAN_SIGN_(STRING, engine), I915_SPAN_ON
};

/* The GPU ignores the low bits of MI_NOOP, so each one carries a character. */
static void emit_marker(uint32_t **cs, const char *word, const char *name)
{
	char text[I915_SPAN_MAX_DWORDS] = "";
	int length = snprintf(text, sizeof(text), "%s %.*s", word, NAME_MAX_LENGTH, name);

	for (int i = 0; i <= (length | 1); i++)
		*(*cs)++ = MI_NOOP | (unsigned char)text[i];
}

/* PIPE_CONTROL and MI_FLUSH_DW both wait for earlier work before they write the timestamp. */
static void emit_timestamp(uint32_t **cs, unsigned int engine_class, uint64_t address)
{
	const uint32_t low = address, high = address >> 32;
	const uint32_t pipe_control[TIMESTAMP_DWORDS] = {
		PIPE_CONTROL, PIPE_CONTROL_CS_STALL | POST_SYNC_TIMESTAMP, low, high
	};
	const uint32_t flush[TIMESTAMP_DWORDS] = {
		MI_FLUSH_DW_QWORD | POST_SYNC_TIMESTAMP, low, high, 0, 0, MI_NOOP
	};
	bool has_pipeline = engine_class == I915_ENGINE_CLASS_RENDER ||
			    engine_class == CLASS_COMPUTE;

	*cs = mempcpy(*cs, has_pipeline ? pipe_control : flush, sizeof(flush));
}

/* The program's locale may have a decimal comma. */
static char *put_real(char *out, double value)
{
	int length = sprintf(out, "%.15g", value);

	if (strchr(out, ','))
		*strchr(out, ',') = '.';
	return out + length;
}

static char *put_value(char *out, char type, va_list *values)
{
	switch (type) {
	case 'u':
		return out + sprintf(out, "%" PRIu64, va_arg(*values, uint64_t));
	case 'i':
		return out + sprintf(out, "%" PRId64, va_arg(*values, int64_t));
	case 'x':
		return out + sprintf(out, "0x%" PRIx64, va_arg(*values, uint64_t));
	case 'g':
		return put_real(out, va_arg(*values, double));
	default:
		return out + sprintf(out, "%.*s", SPAN_VALUE_SIZE - 1,
				     va_arg(*values, const char *) ?: "(null)");
	}
}

/* Copy everything: by print time, the caller may have freed its strings or been unloaded. */
static bool note(struct i915_span_batch *batch, const struct i915_span_tracepoint *tracepoint,
		 va_list *values)
{
	const size_t most = SPAN_NAME_SIZE + SPAN_PARAMS_SIZE;
	char *out, *last;

	if (batch->text_size + most > batch->text_capacity) {
		out = realloc(batch->text, 2 * (batch->text_size + most));
		if (!out)
			return false;
		batch->text = out;
		batch->text_capacity = 2 * (batch->text_size + most);
	}

	out = batch->text + batch->text_size;
	last = out + most - SPAN_NAME_SIZE - SPAN_VALUE_SIZE - 1;
	out += sprintf(out, "%c%.*s", values ? 'e' : 'b', NAME_MAX_LENGTH, tracepoint->name) + 1;
	for (const char *param = tracepoint->signature; values && *param && out <= last;
	     param = param_value(param)) {
		out += sprintf(out, "%.*s", NAME_MAX_LENGTH, param + 1) + 1;
		out = put_value(out, *param, values) + 1;
	}
	*out++ = '\0';
	batch->text_size = out - batch->text;
	return true;
}

/* @values is NULL for a begin. */
static bool stamp(struct i915_span_batch *batch, uint32_t **cs,
		  const struct i915_span_tracepoint *tracepoint, va_list *values)
{
	unsigned int needed = values ? 1 : batch->open + 2;

	if (!batch->stamps || batch->count + needed > STAMPS_PER_BUFFER ||
	    !note(batch, tracepoint, values))
		return false;
	emit_timestamp(cs, batch->engine_class,
		       batch->stamps->address + sizeof(uint64_t) * stamp_place(batch->count++));
	return true;
}

void i915_span_emit_begin(struct i915_span_batch *batch, uint32_t **cs,
			  struct i915_span_tracepoint *tracepoint)
{
	if (!settings_is_on(tracepoint) || !batch)
		return;

	if (settings_traces() & TRACE_MARKERS)
		emit_marker(cs, "begin", tracepoint->name);
	if (!batch->open_dropped && stamp(batch, cs, tracepoint, NULL)) {
		batch->open++;
	} else if (settings_traces() & TRACE_OUTPUTS) {
		batch->open_dropped++;
		collector_count_dropped();
	}
}

void i915_span_emit_end(struct i915_span_batch *batch, uint32_t **cs,
			struct i915_span_tracepoint *tracepoint, ...)
{
	va_list values;

	if (!settings_is_on(tracepoint) || !batch)
		return;

	va_start(values, tracepoint);
	if (batch->open_dropped)
		batch->open_dropped--;
	else if (stamp(batch, cs, tracepoint, &values))
		batch->open -= !!batch->open;
	else if (settings_traces() & TRACE_OUTPUTS)
		collector_count_dropped();
	va_end(values);

	if (settings_traces() & TRACE_MARKERS)
		emit_marker(cs, "end", tracepoint->name);
}

struct i915_span_batch *i915_span_batch_begin(struct i915_span_device *device,
					      unsigned int engine_class, uint32_t **cs)
{
	struct i915_span_batch *batch;

	if (!device || collector_is_absent())
		return NULL;
	batch = calloc(1, sizeof(*batch));
	if (!batch) {
		collector_count_dropped();
		return NULL;
	}

	device_get(device);
	batch->device = device;
	batch->engine_class = engine_class;
	if (settings_traces() & TRACE_OUTPUTS)
		batch->stamps = stamps_take(device);
	i915_span_emit_begin(batch, cs, &whole_batch);
	return batch;
}

void i915_span_batch_end(struct i915_span_batch *batch, uint32_t **cs)
{
	if (batch)
		i915_span_emit_end(batch, cs, &whole_batch, (uint64_t)getpid(),
				   batch_engine(batch));
}

unsigned int i915_span_batch_object(const struct i915_span_batch *batch,
				    struct drm_i915_gem_exec_object2 *object)
{
	if (!batch || !batch->count || batch->device->vm)
		return 0;

	*object = (struct drm_i915_gem_exec_object2){
		.handle = batch->stamps->handle,
		.offset = batch->stamps->address,
		.flags = EXEC_OBJECT_PINNED | EXEC_OBJECT_SUPPORTS_48B_ADDRESS | EXEC_OBJECT_WRITE,
	};
	return 1;
}

void i915_span_batch_submitted(struct i915_span_batch *batch)
{
	if (batch && batch->count && !collector_is_absent())
		collector_add(batch);
	else
		i915_span_batch_discard(batch);
}

/* A child of fork() shares the buffers with its parent, and must leave them alone. */
void i915_span_batch_discard(struct i915_span_batch *batch)
{
	if (batch && !collector_is_absent())
		batch_release(batch);
}
