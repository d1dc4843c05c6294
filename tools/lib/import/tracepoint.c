// SPDX-License-Identifier: MIT
#include "import/tracepoint.h"

#include <string.h>

#include "base/util.h"

#define PAGE_BYTES 4096

#define REQUEST(name, id, by_current)                                                \
	{ "i915_request_" name, I915_TRACE_##id, KEY(SEQNO), 0, by_current },        \
	{                                                                            \
		"i915_gem_request_" name, I915_TRACE_##id, KEY(SEQNO), 0, by_current \
	}

#define OBJECT(name, id, required, hex, by_current)                                        \
	{                                                                                  \
		name, I915_TRACE_##id, KEY(OBJ) | (required), KEY(OBJ) | (hex), by_current \
	}

static const struct tracepoint tracepoints[] = {
	REQUEST("queue", QUEUE, true),
	REQUEST("add", SUBMIT, true),
	REQUEST("submit", READY, false),
	REQUEST("execute", HANDOVER, false),
	REQUEST("in", IN, false),
	REQUEST("out", OUT, false),
	REQUEST("complete", COMPLETE, false),
	REQUEST("retire", RETIRE, false),
	REQUEST("wait_begin", WAIT_BEGIN, true),
	REQUEST("wait_end", WAIT_END, true),
	{ "i915_gem_ring_dispatch", I915_TRACE_QUEUE, KEY(SEQNO), 0, true },
	{ "i915_gem_ring_flush", I915_TRACE_FLUSH, KEY(FLUSH), KEY(FLUSH) | KEY(INVALIDATE),
	  false },
	{ "i915_gem_request_flush", I915_TRACE_FLUSH, KEY(FLUSH), KEY(FLUSH) | KEY(INVALIDATE),
	  false },
	{ "dma_fence_signaled", I915_TRACE_COMPLETE, KEY(CTX) | KEY(SEQNO), 0, false },
	{ "fence_signaled", I915_TRACE_COMPLETE, KEY(CTX) | KEY(SEQNO), 0, false },
	{ "intel_engine_notify", I915_TRACE_NOTIFY, KEY(SEQNO), 0, false },
	{ "i915_gem_request_notify", I915_TRACE_NOTIFY, KEY(SEQNO), 0, false },
	{ "intel_gpu_freq_change", I915_TRACE_FREQUENCY, KEY(FREQUENCY), 0, false },
	OBJECT("i915_gem_object_create", OBJECT_CREATE, KEY(SIZE), 0, true),
	OBJECT("i915_gem_object_destroy", OBJECT_DESTROY, 0, 0, false),
	OBJECT("i915_gem_object_bind", OBJECT_BIND, 0, KEY(SIZE), true),
	OBJECT("i915_gem_object_unbind", OBJECT_UNBIND, 0, KEY(SIZE), true),
	OBJECT("i915_vma_bind", OBJECT_BIND, 0, KEY(SIZE), true),
	OBJECT("i915_vma_unbind", OBJECT_UNBIND, 0, KEY(SIZE), true),
	OBJECT("i915_gem_object_change_domain", OBJECT_CHANGE_DOMAIN, 0, KEY(READ) | KEY(WRITE),
	       false),
	OBJECT("i915_gem_object_get_fence", OBJECT_GET_FENCE, 0, 0, false),
	OBJECT("i915_gem_object_fault", FAULT, 0, 0, true),
	{ "i915_context_create", I915_TRACE_CONTEXT_CREATE, KEY(CTX), KEY(CTX), true },
	{ "i915_context_free", I915_TRACE_CONTEXT_FREE, KEY(CTX), KEY(CTX), false },
	{ "i915_gem_evict", I915_TRACE_EVICT, 0, 0, true },
	{ "i915_gem_evict_node", I915_TRACE_EVICT, 0, 0, true },
	{ "i915_gem_evict_vm", I915_TRACE_EVICT, 0, 0, true },
	{ "i915_gem_evict_everything", I915_TRACE_EVICT, 0, 0, true },
	{ "i915_gem_shrink", I915_TRACE_SHRINK, 0, 0, true },
};

/* Field names as printed in text, and as declared in trace.dat. */
static const struct {
	const char *name;
	enum key key;
} keys[] = {
	{ "dev", KEY_DEV },
	{ "class", KEY_CLASS },
	{ "instance", KEY_INSTANCE },
	{ "engine", KEY_ENGINE },
	{ "ring", KEY_RING },
	{ "ctx", KEY_CTX },
	{ "context", KEY_CTX },
	{ "seqno", KEY_SEQNO },
	{ "global", KEY_GLOBAL },
	{ "global_seqno", KEY_GLOBAL },
	{ "port", KEY_PORT },
	{ "completed", KEY_COMPLETED },
	{ "completed?", KEY_COMPLETED },
	{ "obj", KEY_OBJ },
	{ "size", KEY_SIZE },
	{ "read", KEY_READ },
	{ "read_domains", KEY_READ },
	{ "write", KEY_WRITE },
	{ "write_domain", KEY_WRITE },
	{ "flush", KEY_FLUSH },
	{ "invalidate", KEY_INVALIDATE },
	{ "fence", KEY_FENCE },
	{ "index", KEY_INDEX },
	{ "target", KEY_TARGET },
	{ "freq", KEY_FREQUENCY },
	{ "new_freq", KEY_FREQUENCY },
	{ "driver", KEY_DRIVER },
	{ "timeline", KEY_TIMELINE },
};

/*
 * Each line needs several look-ups, so both tables have an open-addressing index. It hashes the
 * last 8 bytes of a tracepoint's name, or the first 8 bytes of a key.
 */
#define INDEX_SIZE 256

struct entry {
	uint64_t word;
	const char *name;
	uint32_t length;
	uint32_t row;
};

static struct entry tracepoint_index[INDEX_SIZE], key_index[INDEX_SIZE];

static ALWAYS_INLINE struct entry *find(struct entry *index, uint64_t word, const char *name,
					size_t length)
{
	for (size_t i = (word + length) * 0x9e3779b97f4a7c15 >> 56;; i = (i + 1) % INDEX_SIZE)
		if (!index[i].name || (index[i].word == word && index[i].length == length &&
				       (length <= 8 || !memcmp(index[i].name, name, length))))
			return &index[i];
}

static ALWAYS_INLINE uint64_t word_at(const char *text, size_t length)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return length < 8 ? word & ((1ull << 8 * length) - 1) : word;
}

__attribute__((constructor)) static void build_indexes(void)
{
	for (uint32_t row = 0; row < ARRAY_SIZE(tracepoints); row++) {
		const char *name = tracepoints[row].name;
		size_t length = strlen(name);
		uint64_t word = word_at(name + length - 8, 8);

		*find(tracepoint_index, word, name, length) = (struct entry){ word, name, length,
									      row };
	}
	for (uint32_t row = 0; row < ARRAY_SIZE(keys); row++) {
		const char *name = keys[row].name;
		size_t length = strlen(name);
		uint64_t word = 0;

		memcpy(&word, name, MIN(length, sizeof(word)));
		*find(key_index, word, name, length) = (struct entry){ word, name, length,
								       keys[row].key };
	}
}

const struct tracepoint *tracepoint_find(const char *name, size_t length)
{
	const struct entry *entry;

	if (length < 8)
		return NULL;
	entry = find(tracepoint_index, word_at(name + length - 8, 8), name, length);
	return entry->name ? &tracepoints[entry->row] : NULL;
}

enum key tracepoint_key(const char *name, size_t length)
{
	return find(key_index, word_at(name, length), name, length)->row;
}

static bool equals(const char *text, size_t length, const char *word)
{
	return length == strlen(word) && !memcmp(text, word, length);
}

/* A request's driver is "i915" or, from Linux 5.7, the device's PCI address. */
void firing_set_text(struct firing *firing, enum key key, const char *text, size_t length)
{
	bool is_pci_address = length >= 12 && text[length - 2] == '.' && text[length - 5] == ':';

	if (key == KEY_DRIVER)
		firing->foreign |= !is_pci_address && !equals(text, length, "i915");
	else
		firing->foreign |= equals(text, length, "clflush");
}

static bool has(const struct firing *firing, enum key key)
{
	return firing->present >> key & 1;
}

static ALWAYS_INLINE void copy(struct event *event, unsigned int field, const struct firing *firing,
			       enum key key)
{
	if (has(firing, key))
		event_set(event, field, firing->value[key]);
}

static void set_engine(struct event *event, const struct firing *firing)
{
	const uint64_t *value = firing->value;

	if (has(firing, KEY_CLASS) && has(firing, KEY_INSTANCE))
		event_set(event, FIELD(ENGINE),
			  I915_TRACE_ENGINE(MIN(value[KEY_CLASS], I915_TRACE_CLASS_OTHER),
					    MIN(value[KEY_INSTANCE], I915_TRACE_INSTANCE_VIRTUAL)));
	else if (has(firing, KEY_RING))
		event_set(event, FIELD(ENGINE),
			  I915_TRACE_ENGINE(ENGINE_CLASS_RING,
					    MIN(value[KEY_RING], I915_TRACE_INSTANCE_VIRTUAL)));
}

static void set_request(struct event *event, const struct firing *firing)
{
	set_engine(event, firing);
	event_set(event, FIELD(SEQNO), (uint32_t)firing->value[KEY_SEQNO]);
	if (has(firing, KEY_CTX))
		event_set(event, FIELD(CTX), (uint32_t)firing->value[KEY_CTX]);
	if (has(firing, KEY_GLOBAL) && firing->value[KEY_GLOBAL])
		copy(event, FIELD(GLOBAL), firing, KEY_GLOBAL);
	copy(event, FIELD(PORT), firing, KEY_PORT);
	copy(event, FIELD(COMPLETED), firing, KEY_COMPLETED);
}

static void set_pages(struct event *event, unsigned int field, const struct firing *firing)
{
	if (has(firing, KEY_SIZE) && firing->value[KEY_SIZE])
		event_set(event, field, firing->value[KEY_SIZE] / PAGE_BYTES);
}

static void set_fields(struct event *event, const struct firing *firing)
{
	switch (event->id) {
	case I915_TRACE_OBJECT_CREATE:
		copy(event, FIELD(SIZE), firing, KEY_SIZE);
		break;
	case I915_TRACE_OBJECT_BIND:
	case I915_TRACE_OBJECT_UNBIND:
		set_pages(event, FIELD(PAGES), firing);
		break;
	case I915_TRACE_OBJECT_CHANGE_DOMAIN:
		/* trace.dat has the old domains in the upper half. */
		copy(event, FIELD(READ_DOMAINS), firing, KEY_READ);
		copy(event, FIELD(WRITE_DOMAIN), firing, KEY_WRITE);
		event->value[FIELD(READ_DOMAINS)] &= UINT16_MAX;
		event->value[FIELD(WRITE_DOMAIN)] &= UINT16_MAX;
		break;
	case I915_TRACE_OBJECT_GET_FENCE:
		copy(event, FIELD(FENCE), firing, KEY_FENCE);
		break;
	case I915_TRACE_OBJECT_DESTROY:
		break;
	case I915_TRACE_FAULT:
		copy(event, FIELD(PAGE), firing, KEY_INDEX);
		copy(event, FIELD(WRITE), firing, KEY_WRITE);
		break;
	case I915_TRACE_FLUSH:
		set_engine(event, firing);
		copy(event, FIELD(SEQNO), firing, KEY_SEQNO);
		copy(event, FIELD(FLUSH_DOMAINS), firing, KEY_FLUSH);
		copy(event, FIELD(INVALIDATE_DOMAINS), firing, KEY_INVALIDATE);
		break;
	case I915_TRACE_CONTEXT_CREATE:
	case I915_TRACE_CONTEXT_FREE:
		if (!firing->hides_pointer)
			copy(event, FIELD(CONTEXT_ID), firing, KEY_CTX);
		break;
	case I915_TRACE_EVICT:
		if (has(firing, KEY_SIZE))
			set_pages(event, FIELD(WANTED), firing);
		else
			event_set(event, FIELD(ALL), true);
		break;
	case I915_TRACE_SHRINK:
		if (has(firing, KEY_TARGET) && firing->value[KEY_TARGET] == UINT64_MAX)
			event_set(event, FIELD(ALL), true);
		else
			copy(event, FIELD(WANTED), firing, KEY_TARGET);
		break;
	case I915_TRACE_NOTIFY:
		set_engine(event, firing);
		copy(event, FIELD(GLOBAL), firing, KEY_SEQNO);
		break;
	case I915_TRACE_FREQUENCY:
		copy(event, FIELD(MHZ), firing, KEY_FREQUENCY);
		break;
	default:
		set_request(event, firing);
	}
}

/* For an unknown comm, ftrace prints "<...>" and perf prints ":TID". */
static bool is_name(const char *comm)
{
	if (!comm || !*comm)
		return false;
	if (*comm == ':')
		return comm[1 + strspn(comm + 1, "-0123456789")];
	return *comm != '<' || strcmp(comm, "<...>") != 0;
}

static void set_task(struct event *event, const struct firing *firing)
{
	if (firing->pid)
		event_set(event, FIELD(PID), firing->pid);
	if (firing->tid)
		event_set(event, FIELD(TID), firing->tid);
	if (is_name(firing->comm))
		event->comm = firing->comm;
}

bool tracepoint_event(const struct tracepoint *tracepoint, const struct firing *firing,
		      struct event *event)
{
	if (tracepoint->required & ~firing->present)
		return false;

	event->id = tracepoint->id;
	event->device = has(firing, KEY_DEV) ? firing->value[KEY_DEV] : DEVICE_UNKNOWN;
	event->known = 0;
	event->comm = NULL;
	if ((tracepoint->required & KEY(OBJ)) && !firing->hides_pointer && firing->value[KEY_OBJ])
		copy(event, FIELD(OBJ), firing, KEY_OBJ);
	set_fields(event, firing);

	if (tracepoint->by_current)
		set_task(event, firing);
	return true;
}

void firing_task_event(const struct firing *firing, struct event *event)
{
	*event = (struct event){ event->time_ns, .device = DEVICE_UNKNOWN };
	set_task(event, firing);
}

void event_make_loss(struct event *event, uint64_t time_ns, int64_t count)
{
	*event = (struct event){ .time_ns = time_ns,
				 .id = I915_TRACE_LOSS,
				 .device = DEVICE_UNKNOWN };
	if (count >= 0)
		event_set(event, FIELD(LOST), count);
}
