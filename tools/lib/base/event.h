/* SPDX-License-Identifier: MIT */
/* A kernel event, whichever source it came from. */
#ifndef BASE_EVENT_H
#define BASE_EVENT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <uapi/drm/i915_trace.h>

#define EVENT_ID_LIMIT	 64
#define EVENT_NAME_SIZE	 32
#define ENGINE_NAME_SIZE 16
#define ENGINE_CLASSES	 5
#define COMM_SIZE	 32

#define EVENT_BIT(name) I915_TRACE_BIT(I915_TRACE_##name)
#define FIELD(name)	I915_TRACE_FIELD_##name

#define WAIT_EVENTS  (EVENT_BIT(WAIT_BEGIN) | EVENT_BIT(WAIT_END))
#define FRAME_EVENTS (EVENT_BIT(ACCESS) | EVENT_BIT(COMMIT) | EVENT_BIT(FLIP))
#define LIFE_EVENTS  (EVENT_BIT(OBJECT_CREATE) | EVENT_BIT(OBJECT_DESTROY))

#define DEVICE_UNKNOWN UINT32_MAX

/* The PCI subsystem of the simulated GPU. */
#define SIMULATED_SUBSYSTEM 0x12340915

/* The class of an engine that a capture knows only as "ring=N". */
#define ENGINE_CLASS_RING 15
#define ENGINE_ID_FIRST	  I915_TRACE_ENGINE(0, 0)
#define ENGINE_ID_LIMIT	  I915_TRACE_ENGINE(ENGINE_CLASS_RING + 1, 0)

/* clang-format off */

/* Fields and events found only in imported captures, in the format of the module's tables. */
#define IMPORTED_FIELDS(F) \
	F(GLOBAL,    "global_seqno",  OPTIONAL) \
	F(PORT,      "port",          NUMBER) \
	F(COMPLETED, "completed",     FLAG) \
	F(MHZ,       "frequency_mhz", NUMBER)

#define IMPORTED_EVENTS(E) \
	E(QUEUE, "queue", "queue", "", I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(IN, "in", "in", "", I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(OUT, "out", "out", "", I915_TRACE_F(SEQNO), I915_TRACE_F_REQUEST) \
	E(NOTIFY, "notify", "notify", "", 0, I915_TRACE_F(ENGINE) | I915_TRACE_F(GLOBAL)) \
	E(FREQUENCY, "frequency", "frequency", "", 0, I915_TRACE_F(MHZ))

#define EVENT_ID(name, ...) I915_TRACE_##name,

enum {
	BEFORE_IMPORTED_FIELDS = I915_TRACE_FIELD_COUNT - 1,
	IMPORTED_FIELDS(__I915_TRACE_FIELD_ID)
	FIELD_COUNT,

	/* Internal fields, never printed. The importers set them for the model. */
	FIELD(QUEUE_ID) = FIELD_COUNT, /* distinguishes seqno sequences that share a ctx */
	FIELD(OVERTAKES), /* the request runs before the one that entered its engine last */
	FIELD(FINISHED_NS), /* when the GPU finished the request, if earlier than this event */
	FIELD(IS_PROMPT), /* the fence was signalled as soon as the GPU finished */
	FIELD_LIMIT
};

/* These ids are never written to a file, so renumber them if the module's ids reach them. */
enum {
	BEFORE_IMPORTED_EVENTS = 55,
	IMPORTED_EVENTS(EVENT_ID)
};

#define IMPORTED_EVENT_BITS (IMPORTED_EVENTS(__I915_TRACE_OR_BIT) 0)

/* clang-format on */

struct event {
	uint64_t time_ns;
	uint32_t id;
	uint32_t device;
	uint64_t known; /* a bit for each field that is set; other entries of @value are stale */
	uint64_t value[FIELD_LIMIT];
	const char *comm; /* process name or NULL; valid until the next call to the source */
};

struct engine_class {
	const char *name; /* our name, which xe's fdinfo also uses */
	const char *fdinfo; /* the name in i915's fdinfo */
	const char *title; /* the name in intel_gpu_top */
	const char *heading;
};

extern const struct engine_class engine_classes[ENGINE_CLASSES];

struct event_type {
	const char *name; /* NULL for an id that is not an event */
	const char *label;
	const char *suffix;
	uint64_t args;
	uint64_t extras;
};

struct field_type {
	const char *key;
	enum i915_trace_style style;
};

extern const struct event_type event_types[EVENT_ID_LIMIT];
extern const struct field_type field_types[FIELD_COUNT];

static inline bool event_has(const struct event *event, unsigned int field)
{
	return event->known >> field & 1;
}

/* Returns 0 if the field is not set. */
static inline uint64_t event_get(const struct event *event, unsigned int field)
{
	return event_has(event, field) ? event->value[field] : 0;
}

static inline void event_set(struct event *event, unsigned int field, uint64_t value)
{
	event->value[field] = value;
	event->known |= 1ull << field;
}

static inline bool engine_is_virtual(unsigned int engine)
{
	return I915_TRACE_ENGINE_INSTANCE(engine) == I915_TRACE_INSTANCE_VIRTUAL;
}

/* Truncates @comm to fit, and returns @out. */
static inline char *comm_copy(char out[COMM_SIZE], const char *comm)
{
	*(char *)mempcpy(out, comm, strnlen(comm, COMM_SIZE - 1)) = '\0';
	return out;
}

/* Takes an engine's name, CLASS:INSTANCE or a ring's number. Returns -1 for anything else. */
int engine_parse(const char *text);

/* Whether @text names @engine: as for engine_parse(), by class ("vcs", "video") or "virtual". */
bool engine_is_called(unsigned int engine, const char *text);
/* Returns a name such as "vcs", or NULL for an unknown class. */
const char *engine_class_name(unsigned int engine);

/* Both return @out. */
const char *engine_name(char out[ENGINE_NAME_SIZE], unsigned int engine);
const char *event_name(char out[EVENT_NAME_SIZE], unsigned int id);

#endif
