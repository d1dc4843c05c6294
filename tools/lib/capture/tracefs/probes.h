/* SPDX-License-Identifier: MIT */
/* The kprobe events and tracepoints that stand in for the module's probes, and what each fetches. */
#ifndef CAPTURE_TRACEFS_PROBES_H
#define CAPTURE_TRACEFS_PROBES_H

#include "base/event.h"
#include "device/driver_btf.h"

enum hit_kind {
	HIT_READY,
	HIT_HANDOVER,
	HIT_PREEMPT,
	HIT_RESET,
	HIT_SAMPLE,
	HIT_AWAIT,
	HIT_NEEDS_REQUEST,
	HIT_NEEDS_FENCE,

	HIT_FIRST_OF_WAITS,
	HIT_SWITCH = HIT_FIRST_OF_WAITS,
	HIT_WAKING,
	HIT_IOCTL,
	HIT_IOCTL_END,
	HIT_ADD_CALLBACK,
	HIT_MEMBER_SIGNALLED,
	HIT_CALLBACK,
	HIT_CALLBACK_END,
};

/* A fetch that faults leaves any value, so a pointer that may be NULL is fetched as well. */
enum value {
	VALUE_CARD,
	VALUE_CTX,
	VALUE_SEQNO,
	VALUE_CLASS,
	VALUE_INSTANCE,
	VALUE_REACHED, /* the last seqno that the GPU has written for the context */
	VALUE_FLAGS,
	VALUE_ARGUMENT,
	VALUE_STATE,
	VALUE_TICKS,
	VALUE_HZ,
	VALUE_PERIOD,
	VALUE_GEM_CONTEXT,
	VALUE_PRIORITY,
	/* Of a second fence: one that is needed, or an array or a chain. */
	VALUE_OTHER_CARD,
	VALUE_OTHER_CTX,
	VALUE_OTHER_SEQNO,
	VALUE_OTHER_CLASS,
	VALUE_OTHER_INSTANCE,
	VALUE_OTHER_GEM_CONTEXT,
	VALUE_OTHER_PRIORITY,
	VALUE_TID,
	VALUE_COUNT
};

struct hit {
	uint64_t time_ns;
	const struct probe *probe;
	uint32_t tid;
	unsigned int cpu;
	bool is_signalled; /* by VALUE_FLAGS */
	uint64_t values[VALUE_COUNT]; /* 0 where it has none */
};

#define FETCH_STEPS_MAX 5
#define FETCHES_MAX	20

/* Members are counted from 1 here, so that 0 ends a list. */
struct fetch {
	enum value value;
	const char *from; /* an argument, or a tracepoint's field */
	const char *type;
	uint8_t within; /* the member that the argument points to, if not the structure itself */
	uint8_t steps[FETCH_STEPS_MAX];
	bool is_for_runtime; /* it is left out if that event is */
};

struct probe {
	unsigned int target; /* in driver_targets[] */
	enum hit_kind kind;
	struct fetch fetches[FETCHES_MAX];
	bool is_return;
	enum i915_trace_via via;
};

#define PROBES_MAX 32

extern const struct probe probes[];
extern const size_t probe_count;

/* The events that these probes can give on a kernel with this BTF. */
uint64_t probes_events(const struct btf_findings *btf);
/* Whether @probe is to be attached for @events, which probes_events() has allowed. */
bool probe_is_wanted(const struct probe *probe, const struct btf_findings *btf, uint64_t events);

struct fetch_text {
	char text[96];
};

/* As a kprobe event's definition spells it. */
struct fetch_text fetch_spell(const struct fetch *fetch, const struct btf_findings *btf);

#endif
