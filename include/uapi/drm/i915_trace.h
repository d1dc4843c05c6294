/* SPDX-License-Identifier: MIT */
/*
 * The stream that debugfs dri/N/i915_trace yields: a header record, then
 * events in time order, little-endian.
 *
 * Nothing here may change. New events take new ids, and readers skip the ids
 * that they do not know. Bits that no field covers are 0.
 */
#ifndef _UAPI_I915_TRACE_H_
#define _UAPI_I915_TRACE_H_

#include <linux/types.h>

#define I915_TRACE_MAGIC   0xdeadbeef
#define I915_TRACE_VERSION 0

/**
 * struct i915_trace_event - one record
 * @time: CLOCK_MONOTONIC, in nanoseconds
 * @minor: the N of /dev/dri/cardN
 * @id: an &enum i915_trace_id
 * @obj: an opaque id, or another 64-bit subject; never a kernel address
 * @seqno: a request's number within @ctx
 * @ctx: the low half of a request's fence context
 * @arg1: see I915_TRACE_EVENTS
 * @arg2: see I915_TRACE_EVENTS
 */
struct i915_trace_event {
	__u64 time;
	__u32 minor;
	__u32 id;
	union {
		__u64 obj;
		struct {
			__u32 seqno;
			__u32 ctx;
		};
	};
	__u32 arg1;
	__u32 arg2;
};

enum i915_trace_id {
	/* seqno: the magic; ctx: PCI device; arg1: the version; arg2: subsystem vendor << 16 | id */
	I915_TRACE_HEADER = 0,

	I915_TRACE_OBJECT_CREATE = 1,
	I915_TRACE_OBJECT_BIND = 2,
	I915_TRACE_OBJECT_CHANGE_DOMAIN = 3,
	I915_TRACE_OBJECT_GET_FENCE = 4,
	I915_TRACE_OBJECT_UNBIND = 5,
	I915_TRACE_OBJECT_DESTROY = 6,
	I915_TRACE_SUBMIT = 7,
	I915_TRACE_FLUSH = 8,
	I915_TRACE_COMPLETE = 9,
	I915_TRACE_RETIRE = 10,
	I915_TRACE_WAIT_BEGIN = 11,
	I915_TRACE_WAIT_END = 12,

	I915_TRACE_LOSS = 13,
	I915_TRACE_MASK = 14,
	/* Always a pair. Each has 12 bytes of the name, from obj on, and the pid in arg2. */
	I915_TRACE_TASK_NAME = 15,
	I915_TRACE_TASK_NAME_TAIL = 16,

	I915_TRACE_READY = 17,
	I915_TRACE_HANDOVER = 18,
	I915_TRACE_PREEMPT = 19,
	I915_TRACE_CONTEXT_CREATE = 20,
	I915_TRACE_CONTEXT_FREE = 21,
	I915_TRACE_EVICT = 22,
	I915_TRACE_SHRINK = 23,
	I915_TRACE_FAULT = 24,
	I915_TRACE_RESET = 25,

	/* Holds the fields in I915_TRACE_F_CONTINUED of the record that comes straight after it. */
	I915_TRACE_CONTINUATION = 26,
	I915_TRACE_FENCE_WAIT = 27,
	I915_TRACE_DEPENDENCY = 28,
	I915_TRACE_RUNTIME = 29,
	I915_TRACE_OBJECT_MOVE = 30,
	I915_TRACE_ACCESS = 31,
	I915_TRACE_COMMIT = 32,
	I915_TRACE_FLIP = 33,
	I915_TRACE_VBLANK = 34,
	/* Follows a process's name. */
	I915_TRACE_PROCESS = 35,
};

/* A submit that is not an ordinary one. */
enum i915_trace_job {
	I915_TRACE_JOB_BIND = 1, /* the driver's, to change a process's mappings */
	I915_TRACE_JOB_KERNEL, /* the driver's, to clear or move a buffer, or for itself */
	I915_TRACE_JOB_LONG_RUNNING, /* it has no fence, and so no further event */
};

enum i915_trace_region {
	I915_TRACE_REGION_SYSTEM = 1, /* where the GPU cannot reach it */
	I915_TRACE_REGION_GTT,
	I915_TRACE_REGION_VRAM,
	I915_TRACE_REGION_STOLEN,
};

/* What a thread waited through. */
enum i915_trace_via {
	I915_TRACE_VIA_GEM = 1,
	I915_TRACE_VIA_SYNCOBJ,
	I915_TRACE_VIA_SYNC_FILE,
	I915_TRACE_VIA_DMA_BUF,
	I915_TRACE_VIA_USER_FENCE,
	I915_TRACE_VIA_FLIP,
	I915_TRACE_VIA_KERNEL,
};

enum i915_trace_outcome {
	I915_TRACE_SIGNALLED = 1,
	I915_TRACE_TIMED_OUT,
	I915_TRACE_INTERRUPTED,
};

/* What the thread was doing. */
enum i915_trace_call {
	I915_TRACE_CALL_WAIT = 1,
	I915_TRACE_CALL_POLL, /* or select, epoll, or a read of an eventfd */
	I915_TRACE_CALL_SET_DOMAIN,
	I915_TRACE_CALL_PREAD,
	I915_TRACE_CALL_PWRITE,
	I915_TRACE_CALL_EXECBUFFER,
	I915_TRACE_CALL_THROTTLE,
	I915_TRACE_CALL_IOCTL, /* any other */
	I915_TRACE_CALL_FAULT,
	I915_TRACE_CALL_OTHER,
};

/* A set of events has the bit of each id. The top bit is a switch, and never a record's id. */
#define I915_TRACE_BIT(id)	     (1ULL << (id))
#define I915_TRACE_PROMPT_COMPLETION 63
#define I915_TRACE_PROMPT_WORD	     "prompt_completion"

#define I915_TRACE_NAME_PART_SIZE 12
#define I915_TRACE_COMMAND_MAX	  1024

/* The flush event's domains are these or none, since the driver no longer tells them apart. */
#define I915_TRACE_GPU_DOMAINS 0x3e

/*
 * An engine is (class + 1) << 6 | instance, with the class of i915_drm.h, so
 * that 0 is unknown. A load-balanced engine has no instance until it is placed.
 */
#define I915_TRACE_ENGINE(class, instance) (((class) + 1) << 6 | (instance))
#define I915_TRACE_ENGINE_CLASS(engine)	   (((engine) >> 6) - 1)
#define I915_TRACE_ENGINE_INSTANCE(engine) ((engine)&63)
#define I915_TRACE_CLASS_OTHER		   14
#define I915_TRACE_INSTANCE_VIRTUAL	   63
#define I915_TRACE_CLASS_NAMES		   "rcs", "bcs", "vcs", "vecs", "ccs"

enum i915_trace_style {
	I915_TRACE_STYLE_ID, /* opaque */
	I915_TRACE_STYLE_NUMBER,
	I915_TRACE_STYLE_OPTIONAL, /* a number; 0 is unknown */
	I915_TRACE_STYLE_DOMAINS, /* I915_GEM_DOMAIN_* */
	I915_TRACE_STYLE_ENGINE, /* 0 is unknown */
	I915_TRACE_STYLE_FLAG,
	I915_TRACE_STYLE_EVENT, /* an id; 0 is none */
	I915_TRACE_STYLE_EVENTS, /* a set */
	I915_TRACE_STYLE_NAME, /* see i915_trace_name_of(); 0 is unknown */
};

enum i915_trace_word {
	I915_TRACE_WORD_OBJ,
	I915_TRACE_WORD_ARGS, /* arg2 << 32 | arg1 */
};

/* clang-format off */

/*
 * F(NAME, key, style, word, shift, bits, top): the field is @bits of @word from
 * @shift up, with the highest @top bits of the word above them.
 */
#define I915_TRACE_FIELDS(F) \
	F(OBJ,                "obj",                ID,       OBJ,   0, 64,  0) \
	F(CONTEXT_ID,         "context_id",         ID,       OBJ,   0, 64,  0) \
	F(SEQNO,              "seqno",              NUMBER,   OBJ,   0, 32,  0) \
	F(SIZE,               "size_bytes",         OPTIONAL, ARGS,  0, 32, 10) \
	F(READ_DOMAINS,       "read_domains",       DOMAINS,  ARGS,  0, 32,  0) \
	F(WRITE_DOMAIN,       "write_domain",       DOMAINS,  ARGS, 32, 32,  0) \
	F(FENCE,              "fence",              NUMBER,   ARGS,  0, 32,  0) \
	F(TILING,             "tiling",             NUMBER,   ARGS, 32, 32,  0) \
	F(FLUSH_DOMAINS,      "flush_domains",      DOMAINS,  ARGS,  0, 32,  0) \
	F(INVALIDATE_DOMAINS, "invalidate_domains", DOMAINS,  ARGS, 32, 32,  0) \
	F(LOST,               "lost_events",        NUMBER,   OBJ,   0, 64,  0) \
	F(MISSED,             "missed_probe",       EVENT,    ARGS,  0, 32,  0) \
	F(EVENTS,             "events",             EVENTS,   OBJ,   0, 64,  0) \
	F(ENGINE,             "engine",             ENGINE,   ARGS,  0, 10,  0) \
	F(CTX,                "ctx",                OPTIONAL, OBJ,  32, 32,  0) \
	F(PAGE,               "page",               NUMBER,   ARGS,  0, 32,  0) \
	F(PAGES,              "pages",              OPTIONAL, ARGS,  0, 32,  0) \
	F(WANTED,             "wanted_pages",       OPTIONAL, OBJ,   0, 64,  0) \
	F(ALL,                "all",                FLAG,     ARGS, 54,  1,  0) \
	F(GGTT,               "ggtt",               FLAG,     ARGS, 54,  1,  0) \
	F(WRITE,              "write",              FLAG,     ARGS, 54,  1,  0) \
	F(GUILTY,             "guilty",             FLAG,     ARGS, 54,  1,  0) \
	F(TID,                "tid",                OPTIONAL, ARGS, 10, 22,  0) \
	F(PID,                "pid",                OPTIONAL, ARGS, 32, 22,  0) \
	F(VIA,                "via",                NAME,     ARGS, 54,  3,  0) \
	F(CALL,               "call",               NAME,     ARGS, 59,  5,  0) \
	F(OUTCOME,            "outcome",            NAME,     ARGS, 57,  2,  0) \
	F(JOB,                "job",                NAME,     ARGS, 54,  2,  0) \
	F(FROM_REGION,        "from",               NAME,     ARGS,  0,  4,  0) \
	F(TO_REGION,          "to",                 NAME,     ARGS,  4,  4,  0) \
	F(BY_GPU,             "by_gpu",             FLAG,     ARGS, 55,  1,  0) \
	F(ASLEEP_NS,          "asleep_ns",          OPTIONAL, OBJ,   0, 64,  0) \
	F(ALSO,               "also",               FLAG,     ARGS, 54,  1,  0) \
	F(ON_CTX,             "on_ctx",             OPTIONAL, OBJ,  32, 32,  0) \
	F(ON_SEQNO,           "on_seqno",           NUMBER,   OBJ,   0, 32,  0) \
	F(ON_ENGINE,          "on_engine",          ENGINE,   ARGS,  0, 10,  0) \
	F(ON_PID,             "on_pid",             OPTIONAL, ARGS, 32, 22,  0) \
	F(ON_FOREIGN,         "on_foreign",         FLAG,     ARGS, 54,  1,  0) \
	F(ON_LOWER_PRIORITY,  "on_lower_priority",  FLAG,     ARGS, 55,  1,  0) \
	F(TICKS,              "ticks",              NUMBER,   ARGS,  0, 32,  0) \
	F(KHZ,                "khz",                NUMBER,   ARGS, 32, 20,  0) \
	F(SCREEN,             "screen",             NUMBER,   ARGS,  0,  5,  0) \
	F(PLANE,              "plane",              NUMBER,   ARGS,  5,  5,  0) \
	F(ASYNC,              "async",              FLAG,     ARGS, 54,  1,  0) \
	F(VBLANK,             "vblank",             NUMBER,   ARGS, 32, 32,  0) \
	F(AT_NS,              "at_ns",              OPTIONAL, OBJ,   0, 64,  0) \
	F(PARENT,             "parent",             OPTIONAL, ARGS,  0, 22,  0) \
	F(CGROUP,             "cgroup_id",          OPTIONAL, OBJ,   0, 64,  0)

#define I915_TRACE_F(name) (1ULL << I915_TRACE_FIELD_##name)
#define I915_TRACE_F_REQUEST (I915_TRACE_F(ENGINE) | I915_TRACE_F(CTX) | I915_TRACE_F(PID))
#define I915_TRACE_F_WAIT \
	(I915_TRACE_F_REQUEST | I915_TRACE_F(TID) | I915_TRACE_F(VIA) | I915_TRACE_F(CALL))
#define I915_TRACE_F_FENCE (I915_TRACE_F(ON_CTX) | I915_TRACE_F(ON_SEQNO))
#define I915_TRACE_F_SIGNALLER \
	(I915_TRACE_F_FENCE | I915_TRACE_F(ON_ENGINE) | \
	 I915_TRACE_F(ON_PID) | I915_TRACE_F(ON_FOREIGN) | I915_TRACE_F(ON_LOWER_PRIORITY))
#define I915_TRACE_F_CONTINUED \
	(I915_TRACE_F(ASLEEP_NS) | I915_TRACE_F(ALSO) | I915_TRACE_F_SIGNALLER)

/*
 * E(NAME, name, label, suffix, args, extras): as text, an event is
 * "TIME: label(args)suffix key=extra...", with fields in the order above.
 */
#define I915_TRACE_EVENTS(E) \
	E(OBJECT_CREATE, "object_create", "object_create", "", \
	  I915_TRACE_F(OBJ) | I915_TRACE_F(SIZE), I915_TRACE_F(PID)) \
	E(OBJECT_BIND, "object_bind", "object_bind", "", \
	  I915_TRACE_F(OBJ), I915_TRACE_F(PAGES) | I915_TRACE_F(GGTT) | I915_TRACE_F(PID)) \
	E(OBJECT_CHANGE_DOMAIN, "object_change_domain", "object_change_domain", "", \
	  I915_TRACE_F(OBJ) | I915_TRACE_F(READ_DOMAINS) | I915_TRACE_F(WRITE_DOMAIN), 0) \
	E(OBJECT_GET_FENCE, "object_get_fence", "object_get_fence", "", \
	  I915_TRACE_F(OBJ) | I915_TRACE_F(FENCE) | I915_TRACE_F(TILING), 0) \
	E(OBJECT_UNBIND, "object_unbind", "object_unbind", "", \
	  I915_TRACE_F(OBJ), I915_TRACE_F(PAGES) | I915_TRACE_F(PID)) \
	E(OBJECT_DESTROY, "object_destroy", "object_destroy", "", \
	  I915_TRACE_F(OBJ), I915_TRACE_F(SIZE)) \
	E(SUBMIT, "submit", "submit", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST | I915_TRACE_F(TID) | I915_TRACE_F(JOB)) \
	E(FLUSH, "flush", "flush", "", \
	  I915_TRACE_F(SEQNO) | I915_TRACE_F(FLUSH_DOMAINS) | I915_TRACE_F(INVALIDATE_DOMAINS), \
	  I915_TRACE_F(CTX)) \
	E(COMPLETE, "complete", "complete", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(RETIRE, "retire", "retire", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(WAIT_BEGIN, "wait_begin", "wait", " begin", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_WAIT) \
	E(WAIT_END, "wait_end", "wait", " end", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_WAIT | I915_TRACE_F(OUTCOME)) \
	E(LOSS, "loss", "loss", "", \
	  I915_TRACE_F(LOST), I915_TRACE_F(MISSED)) \
	E(MASK, "mask", "mask", "", \
	  I915_TRACE_F(EVENTS), 0) \
	E(READY, "ready", "ready", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(HANDOVER, "handover", "handover", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(PREEMPT, "preempt", "preempt", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(CONTEXT_CREATE, "context_create", "context_create", "", \
	  I915_TRACE_F(CONTEXT_ID), I915_TRACE_F(PID)) \
	E(CONTEXT_FREE, "context_free", "context_free", "", \
	  I915_TRACE_F(CONTEXT_ID), 0) \
	E(EVICT, "evict", "evict", "", \
	  0, I915_TRACE_F(WANTED) | I915_TRACE_F(ALL) | I915_TRACE_F(PID)) \
	E(SHRINK, "shrink", "shrink", "", \
	  0, I915_TRACE_F(WANTED) | I915_TRACE_F(ALL) | I915_TRACE_F(PID)) \
	E(FAULT, "fault", "fault", "", \
	  I915_TRACE_F(OBJ), \
	  I915_TRACE_F(PAGE) | I915_TRACE_F(WRITE) | I915_TRACE_F(PID) | I915_TRACE_F(BY_GPU)) \
	E(RESET, "reset", "reset", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST | I915_TRACE_F(GUILTY)) \
	E(FENCE_WAIT, "fence_wait", "fence_wait", "", \
	  I915_TRACE_F(SEQNO), \
	  I915_TRACE_F_WAIT | I915_TRACE_F(OUTCOME) | I915_TRACE_F(ASLEEP_NS) | I915_TRACE_F(ALSO)) \
	E(DEPENDENCY, "dependency", "dependency", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST | I915_TRACE_F_SIGNALLER) \
	E(RUNTIME, "runtime", "runtime", "", \
	  I915_TRACE_F(SEQNO), I915_TRACE_F(CTX) | I915_TRACE_F(TICKS) | I915_TRACE_F(KHZ)) \
	E(OBJECT_MOVE, "object_move", "object_move", "", \
	  I915_TRACE_F(OBJ), I915_TRACE_F(FROM_REGION) | I915_TRACE_F(TO_REGION) | I915_TRACE_F(PID)) \
	E(ACCESS, "access", "access", "", \
	  I915_TRACE_F(OBJ), I915_TRACE_F(WRITE) | I915_TRACE_F(PID) | I915_TRACE_F_FENCE) \
	E(COMMIT, "commit", "commit", "", \
	  I915_TRACE_F(OBJ), \
	  I915_TRACE_F(PID) | I915_TRACE_F_FENCE | I915_TRACE_F(SCREEN) | I915_TRACE_F(PLANE) | \
	  I915_TRACE_F(ASYNC)) \
	E(FLIP, "flip", "flip", "", \
	  0, I915_TRACE_F(SCREEN) | I915_TRACE_F(VBLANK) | I915_TRACE_F(AT_NS)) \
	E(VBLANK, "vblank", "vblank", "", \
	  0, I915_TRACE_F(SCREEN) | I915_TRACE_F(VBLANK) | I915_TRACE_F(AT_NS)) \
	E(PROCESS, "process", "process", "", \
	  0, I915_TRACE_F(PID) | I915_TRACE_F(PARENT) | I915_TRACE_F(CGROUP))

/*
 * O(NAME, structure, member, size): what the module's "offsets" parameter may
 * give, as "build_id:HEX,structure.member:BYTES,...". A size of 0 is any size.
 */
#define I915_TRACE_OFFSETS(O) \
	O(REQUEST_ENGINE,      "i915_request",        "engine",        sizeof(void *)) \
	O(REQUEST_SUBMIT,      "i915_request",        "submit",        0) \
	O(ENGINE_I915,         "intel_engine_cs",     "i915",          sizeof(void *)) \
	O(ENGINE_CLASS,        "intel_engine_cs",     "uabi_class",    2) \
	O(ENGINE_INSTANCE,     "intel_engine_cs",     "uabi_instance", 2) \
	O(OBJECT_READ_DOMAINS, "drm_i915_gem_object", "read_domains",  2) \
	O(OBJECT_WRITE_DOMAIN, "drm_i915_gem_object", "write_domain",  2) \
	O(VMA_OBJ,             "i915_vma",            "obj",           sizeof(void *)) \
	O(VMA_FENCE,           "i915_vma",            "fence",         sizeof(void *)) \
	O(VMA_SIZE,            "i915_vma",            "size",          8) \
	O(FENCE_ID,            "i915_fence_reg",      "id",            4) \
	O(FENCE_TILING,        "i915_fence_reg",      "tiling",        4) \
	O(VM_I915,             "i915_address_space",  "i915",          sizeof(void *)) \
	O(CONTEXT_I915,        "i915_gem_context",    "i915",          sizeof(void *)) \
	O(REQUEST_HWSP_SEQNO,  "i915_request",        "hwsp_seqno",    sizeof(void *)) \
	O(OBJECT_PLACEMENTS,   "drm_i915_gem_object", "mm.n_placements", 4) \
	O(OBJECT_OPS_NAME,     "drm_i915_gem_object_ops", "name",      sizeof(void *)) \
	O(REQUEST_CONTEXT,     "i915_request",        "context",       sizeof(void *)) \
	O(CONTEXT_GEM,         "intel_context",       "gem_context",   sizeof(void *)) \
	O(CONTEXT_PRIORITY,    "i915_gem_context",    "sched.priority", 4) \
	O(CONTEXT_STATE,       "intel_context",       "lrc_reg_state", sizeof(void *)) \
	O(CONTEXT_ENGINE,      "intel_context",       "engine",        sizeof(void *)) \
	O(CONTEXT_TIMELINE,    "intel_context",       "timeline",      sizeof(void *)) \
	O(TIMELINE_CONTEXT,    "intel_timeline",      "fence_context", 8) \
	O(ENGINE_GT,           "intel_engine_cs",     "gt",            sizeof(void *)) \
	O(GT_CLOCK_HZ,         "intel_gt",            "clock_frequency", 4) \
	O(GT_CLOCK_PERIOD,     "intel_gt",            "clock_period_ns", 4) \
	O(OBJECT_FRONTBUFFER,  "drm_i915_gem_object", "frontbuffer",   sizeof(void *)) \
	O(OBJECT_REGION,       "drm_i915_gem_object", "mm.region",     sizeof(void *)) \
	O(OBJECT_PAGES,        "drm_i915_gem_object", "mm.pages",      sizeof(void *)) \
	O(OBJECT_ADVICE,       "drm_i915_gem_object", "mm.madv",       2) \
	O(REGION_TYPE,         "intel_memory_region", "type",          2) \
	O(REGION_INSTANCE,     "intel_memory_region", "instance",      2) \
	O(MAPPING_OBJECT,      "i915_mmap_offset",    "obj",           sizeof(void *))

#define __I915_TRACE_FIELD_ID(name, ...) I915_TRACE_FIELD_##name,
enum i915_trace_field {
	I915_TRACE_FIELDS(__I915_TRACE_FIELD_ID)
	I915_TRACE_FIELD_COUNT
};

/* What "*" stands for. Loss and mask records cannot be switched off. */
#define __I915_TRACE_OR_BIT(name, ...) I915_TRACE_BIT(I915_TRACE_##name) |
#define I915_TRACE_ALL_EVENTS \
	((I915_TRACE_EVENTS(__I915_TRACE_OR_BIT) 0) & \
	 ~(I915_TRACE_BIT(I915_TRACE_LOSS) | I915_TRACE_BIT(I915_TRACE_MASK)))

#define I915_TRACE_I915_EVENTS (I915_TRACE_ALL_EVENTS & ~I915_TRACE_BIT(I915_TRACE_OBJECT_MOVE))
#define I915_TRACE_XE_EVENTS \
	(I915_TRACE_ALL_EVENTS & \
	 ~(I915_TRACE_BIT(I915_TRACE_OBJECT_CHANGE_DOMAIN) | \
	   I915_TRACE_BIT(I915_TRACE_OBJECT_GET_FENCE) | I915_TRACE_BIT(I915_TRACE_FLUSH) | \
	   I915_TRACE_BIT(I915_TRACE_PREEMPT) | I915_TRACE_BIT(I915_TRACE_SHRINK)))

/* A set is printed as "*" if it is all that some driver offers. */
static inline int i915_trace_is_everything(__u64 events)
{
	events &= I915_TRACE_ALL_EVENTS;
	return events == I915_TRACE_ALL_EVENTS || events == I915_TRACE_I915_EVENTS ||
	       events == I915_TRACE_XE_EVENTS;
}

/* clang-format on */

/* The word for a value of a field whose style is NAME. */
static inline const char *i915_trace_name_of(enum i915_trace_field field, __u64 value)
{
	static const char *const names[][11] = {
		{ "", "gem", "syncobj", "sync_file", "dma_buf", "user_fence", "flip", "kernel" },
		{ "", "wait", "poll", "set_domain", "pread", "pwrite", "execbuffer", "throttle",
		  "ioctl", "fault", "other" },
		{ "", "signalled", "timed_out", "interrupted" },
		{ "", "bind", "kernel", "long_running" },
		{ "", "system", "gtt", "vram", "stolen" },
		{ "", "system", "gtt", "vram", "stolen" },
	};
	const char *name = value < 11 ? names[field - I915_TRACE_FIELD_VIA][value] : "other";

	return name ? name : "other";
}

struct i915_trace_place {
	__u8 word;
	__u8 shift;
	__u8 bits;
	__u8 top;
};

static inline struct i915_trace_place i915_trace_place_of(enum i915_trace_field field)
{
#define __I915_TRACE_PLACE(name, key, style, word, shift, bits, top) \
	{ I915_TRACE_WORD_##word, shift, bits, top },
	static const struct i915_trace_place places[] = { I915_TRACE_FIELDS(__I915_TRACE_PLACE) };

	return places[field];
}

static inline __u64 i915_trace_get(const struct i915_trace_event *event,
				   enum i915_trace_field field)
{
	struct i915_trace_place at = i915_trace_place_of(field);
	__u64 word = at.word == I915_TRACE_WORD_OBJ ? event->obj :
						      (__u64)event->arg2 << 32 | event->arg1;
	__u64 value = word >> at.shift & ~0ULL >> (64 - at.bits);

	return at.top ? value | word >> (64 - at.top) << at.bits : value;
}

/* The field must still be 0. Bits of @value that do not fit are dropped. */
static inline void i915_trace_set(struct i915_trace_event *event, enum i915_trace_field field,
				  __u64 value)
{
	struct i915_trace_place at = i915_trace_place_of(field);
	__u64 word = (value & ~0ULL >> (64 - at.bits)) << at.shift;

	if (at.top)
		word |= value >> at.bits << (64 - at.top);

	if (at.word == I915_TRACE_WORD_OBJ) {
		event->obj |= word;
	} else {
		event->arg1 |= (__u32)word;
		event->arg2 |= (__u32)(word >> 32);
	}
}

#endif
