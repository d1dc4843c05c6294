/* SPDX-License-Identifier: MIT */
/*
 * libi915span: GPU time for named parts of the batches that a program builds
 * itself, on Gen8 and later. See Documentation/spans.md.
 *
 * Any function may be called from any thread, but only one thread at a time may
 * use a given batch. Each takes a NULL device or batch, and then does nothing.
 */
#ifndef I915_SPAN_H
#define I915_SPAN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most that one call adds to a batch. It is always an even number. */
#define I915_SPAN_MAX_DWORDS 64

/* The GPU addresses that a device takes for its timestamps. */
#define I915_SPAN_ADDRESS_SIZE	    (16u << 20)
#define I915_SPAN_ADDRESS_ALIGNMENT (2u << 20)

struct drm_i915_gem_exec_object2;
struct i915_span_device;
struct i915_span_batch;

/*
 * Nothing else may be at @gpu_address in any context that runs these batches.
 * Returns 0 or a negative errno. *@device is NULL on failure, and if tracing is off.
 */
int i915_span_device_open(int drm_fd, uint64_t gpu_address, struct i915_span_device **device);

/*
 * The same under xe, where the library binds its own buffers in the address space @vm_id.
 * i915_span_batch_object() then has nothing to store.
 */
int i915_span_device_open_xe(int drm_fd, uint32_t vm_id, uint64_t gpu_address,
			     struct i915_span_device **device);

/* Each of its batches must have been submitted or discarded. This waits until they are printed. */
void i915_span_device_close(struct i915_span_device *device);

/*
 * These two put a span called "batch" round the rest. @engine_class is an
 * I915_ENGINE_CLASS_*. Commands are written at *@cs, which is moved past them.
 */
struct i915_span_batch *i915_span_batch_begin(struct i915_span_device *device,
					      unsigned int engine_class, uint32_t **cs);
void i915_span_batch_end(struct i915_span_batch *batch, uint32_t **cs);

/* Returns how many objects it stored, 0 or 1. The execbuffer must list that one too. */
unsigned int i915_span_batch_object(const struct i915_span_batch *batch,
				    struct drm_i915_gem_exec_object2 *object);

/*
 * Call one of these after the execbuffer has succeeded or failed. Either frees
 * @batch, whose commands must not run again. Neither waits for the GPU or the output.
 */
void i915_span_batch_submitted(struct i915_span_batch *batch);
void i915_span_batch_discard(struct i915_span_batch *batch);

/* The batches that the process has submitted since the last call are a frame. */
void i915_span_end_frame(void);

/* Waits until what has been submitted is printed. Results are collected without this, too. */
void i915_span_flush(void);

/*
 * Defines i915_span_begin_NAME(batch, cs) and i915_span_end_NAME(batch, cs, parameters...).
 * @by_default is I915_SPAN_ON or I915_SPAN_OFF. @params is I915_SPAN_NO_PARAMS or a macro like:
 *
 *	#define BLIT_PARAMS(P) P(U64, width) P(STRING, label)
 *
 * The types are U64, I64, HEX, DOUBLE and STRING.
 */
#define I915_SPAN_TRACEPOINT(name, by_default, params)                                            \
	static struct i915_span_tracepoint i915_span_tracepoint_##name = {                        \
		#name, params(I915_SPAN_SIGN_) "", by_default                                     \
	};                                                                                        \
	static inline __attribute__((unused)) void i915_span_begin_##name(                        \
		struct i915_span_batch *i915_span_batch_, uint32_t **i915_span_cs_)               \
	{                                                                                         \
		if (I915_SPAN_MAY_BE_ON_(name))                                                   \
			i915_span_emit_begin(i915_span_batch_, i915_span_cs_,                     \
					     &i915_span_tracepoint_##name);                       \
	}                                                                                         \
	static inline __attribute__((unused)) void i915_span_end_##name(                          \
		struct i915_span_batch *i915_span_batch_,                                         \
		uint32_t **i915_span_cs_ params(I915_SPAN_DECLARE_))                              \
	{                                                                                         \
		if (I915_SPAN_MAY_BE_ON_(name))                                                   \
			i915_span_emit_end(i915_span_batch_, i915_span_cs_,                       \
					   &i915_span_tracepoint_##name params(I915_SPAN_PASS_)); \
	}                                                                                         \
	struct i915_span_batch

#define I915_SPAN_NO_PARAMS(P)
#define I915_SPAN_ON  2
#define I915_SPAN_OFF 3

/* The rest is for that macro alone. */

struct i915_span_tracepoint {
	const char *name;
	const char *signature; /* for each parameter, a letter for its type, its name and a NUL */
	int state; /* its default until its first use, and then whether it is on */
};

void i915_span_emit_begin(struct i915_span_batch *batch, uint32_t **cs,
			  struct i915_span_tracepoint *tracepoint);
void i915_span_emit_end(struct i915_span_batch *batch, uint32_t **cs,
			struct i915_span_tracepoint *tracepoint, ...);

#define I915_SPAN_MAY_BE_ON_(name) \
	__builtin_expect(__atomic_load_n(&i915_span_tracepoint_##name.state, __ATOMIC_RELAXED), 0)
#define I915_SPAN_SIGN_(type, name)    I915_SPAN_LETTER_##type #name "\0"
#define I915_SPAN_DECLARE_(type, name) , I915_SPAN_TYPE_##type name
#define I915_SPAN_PASS_(type, name)    , name

#define I915_SPAN_LETTER_U64	"u"
#define I915_SPAN_LETTER_I64	"i"
#define I915_SPAN_LETTER_HEX	"x"
#define I915_SPAN_LETTER_DOUBLE "g"
#define I915_SPAN_LETTER_STRING "s"
#define I915_SPAN_TYPE_U64	uint64_t
#define I915_SPAN_TYPE_I64	int64_t
#define I915_SPAN_TYPE_HEX	uint64_t
#define I915_SPAN_TYPE_DOUBLE	double
#define I915_SPAN_TYPE_STRING	const char *

#ifdef __cplusplus
}
#endif

#endif
