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

	HIT_FIRST_OF_JOBS,
	HIT_JOB_NEEDS = HIT_FIRST_OF_JOBS,
	HIT_JOB_PUSH,
	HIT_JOB_RUN,
	HIT_JOB_DONE,
	HIT_JOB_FREE,
	HIT_JOB_ERROR,
	HIT_QUEUE_SAMPLE,
	HIT_JOB_WAIT,
	HIT_JOB_WAIT_END,
	HIT_CREATE,
	HIT_DESTROY,

	HIT_FIRST_OF_WAITS,
	HIT_SWITCH = HIT_FIRST_OF_WAITS,
	HIT_WAKING,
	HIT_IOCTL,
	HIT_IOCTL_END,
	HIT_ADD_CALLBACK,
	HIT_MEMBER_SIGNALLED,
	HIT_CALLBACK,
	HIT_CALLBACK_END,

	HIT_FIRST_OF_DISPLAY,
	HIT_ACCESS = HIT_FIRST_OF_DISPLAY,
	HIT_PLANE,
	HIT_COMMIT,
	HIT_FLIP,
	HIT_INTERRUPT,
	HIT_VBLANK,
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
	VALUE_WIDTH,
	VALUE_QUEUE_FLAGS,
	VALUE_QUEUE_STATE,
	VALUE_VM,
	VALUE_VM_FLAGS,
	VALUE_OBJECT,
	VALUE_SIZE,
	/* Of a second fence: one that is needed, or an array or a chain. */
	VALUE_OTHER_CARD,
	VALUE_OTHER_CTX,
	VALUE_OTHER_SEQNO,
	VALUE_OTHER_CLASS,
	VALUE_OTHER_INSTANCE,
	VALUE_OTHER_GEM_CONTEXT,
	VALUE_OTHER_PRIORITY,
	VALUE_TID,
	VALUE_COUNT,

	/* The display's probes have no second fence, so they reuse its places. */
	VALUE_SCREEN = VALUE_OTHER_CARD,
	VALUE_PLANE,
	VALUE_BUFFER, /* a dma-buf or a framebuffer */
	VALUE_FRONTBUFFER,
	VALUE_FENCE,
	VALUE_VBLANK,
	VALUE_AT,
	VALUE_ASYNC = VALUE_SCREEN, /* of a commit, one for each of PIPES_MAX screens */
};

struct hit {
	uint64_t time_ns;
	const struct probe *probe;
	uint32_t tid;
	unsigned int cpu;
	bool is_signalled; /* by VALUE_FLAGS */
	uint64_t values[VALUE_COUNT]; /* 0 where it has none */
};

/* The only size that xe gives a ring. A fetch cannot add two members. */
#define XE_RING_SIZE 16384

#define PIPES_MAX	4
#define FETCH_STEPS_MAX 6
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
	const struct driver *driver; /* NULL if it is for both */
	uint64_t also_gives; /* events beside its target's */
	bool needs_buffer; /* the kernel is to drop a hit that has neither kind of buffer */
};

#define PROBES_MAX 56

extern const struct probe probes[];
extern const size_t probe_count;

uint64_t probe_events(const struct probe *probe);
/* The events that the driver's own tracepoints give as they are. */
uint64_t probes_traced_events(const struct driver *driver);
/* The events that these probes can give on a kernel with this BTF. */
uint64_t probes_events(const struct btf_findings *btf);
/* Whether @probe is to be attached for @events, which probes_events() has allowed. */
bool probe_is_wanted(const struct probe *probe, const struct btf_findings *btf, uint64_t events);

/* Where a GEM object has its own reservation. A fetch can read through an offset, but not subtract one. */
long probes_reservation_offset(const struct btf_findings *btf);

struct fetch_text {
	char text[96];
};

/* As a kprobe event's definition spells it. */
struct fetch_text fetch_spell(const struct fetch *fetch, const struct btf_findings *btf);

#endif
