/* SPDX-License-Identifier: MIT */
/* What the model is made of: engines, requests, slices of execution and waits. */
#ifndef MODEL_REQUEST_H
#define MODEL_REQUEST_H

#include "base/phrase.h"
#include "base/util.h"
#include "model/execution/free_time.h"
#include "model/process.h"

/* A request that nobody waits for is signalled as it is retired, by a timer that is rounded up to seconds. */
#define SIGNAL_DELAY_MAX_NS (2 * NS_PER_S)

#define ENGINES_MAX	  256
#define LIVE_REQUESTS_MAX 32768
#define OPEN_WAITS_MAX	  1024
#define DEPENDENCIES_MAX  32
#define CHAIN_MAX	  1024
#define COMPLETIONS	  (EVENT_BIT(COMPLETE) | EVENT_BIT(NOTIFY))
#define EXECUTION_EVENTS  (EVENT_BIT(HANDOVER) | EVENT_BIT(COMPLETE))
#define COUNTING_EVENTS	  (EXECUTION_EVENTS | EVENT_BIT(RUNTIME))

enum basis {
	BASIS_UNKNOWN,
	BASIS_INFERRED,
	BASIS_MEASURED
};

#define RECENT_DELAYS 15

struct engine {
	uint32_t device;
	uint32_t id; /* as in an event; 0 is unknown */
	unsigned int index; /* from 0, in order of appearance */
	enum basis basis; /* how its execution is known at present */
	bool is_unplaced; /* it is load-balanced, and the firmware does not say where its requests run */
	bool is_counted; /* its contexts' counters say how long each ran, though not when */

	/* The rest is the timeline's own. */
	const struct execution *execution; /* the way of knowing that goes with @basis */
	struct slot *queue;
	unsigned int queue_length;
	uint64_t since_ns; /* time before this is accounted for */
	bool was_idle; /* until the request at the head of the queue arrived */
	bool has_paired_out;
	bool has_completion; /* of a user's request that we saw arrive */
	uint64_t first_run_ns; /* NO_TIME until such a request has been given time */
	uint64_t claimed_ns; /* the end of the last slice of a request from before the capture */
	struct request *unwound; /* the last such request to be preempted, at @unwound_ns */
	uint64_t unwound_ns;
	uint64_t last_retired; /* the ctx and seqno of the last request retired */
	uint64_t completed_ns; /* when its last request did */
	uint64_t blocked_ns; /* that requests spent on it, waiting for others */
	uint64_t given_ns; /* the end of the last slice */
	uint64_t delays_ns[RECENT_DELAYS];
	uint64_t delay_count;
	uint64_t delay_ns;
	struct clock *clocks; /* whose first stay is on it */
	struct free_time free_time;
	uint64_t stays_given;
	uint64_t advance_ns;
	struct past_slice *history; /* its recent slices, in order */
	size_t history_count;
	size_t history_capacity;
	uint64_t history_since_ns; /* slices that ended before this have been dropped */
};

/* A time that is not known is NO_TIME. */
struct request {
	uint64_t serial; /* from 1; unlike @ctx and @seqno, it is never reused */
	uint32_t ctx;
	uint32_t seqno;
	struct engine *engine; /* where it was last seen */
	struct process *process; /* NULL if unknown */
	uint32_t tid; /* that submitted it; 0 for the first of its process, or if unknown */
	bool is_drivers;
	uint8_t job; /* an enum i915_trace_job, or 0 */
	bool guilty;
	bool is_open; /* it is known not to have completed by the capture's end */

	uint64_t submit_ns;
	uint64_t ready_ns;
	uint64_t first_handover_ns;
	uint64_t start_ns;
	uint64_t complete_ns;
	uint64_t left_ns; /* when it left the engine */
	uint64_t run_ns;
	unsigned int preemptions;
	enum basis start_basis;
	enum basis run_basis;
	enum basis complete_basis;
	bool has_own_out;

	/* What it must wait for. Once it is long finished, it has none. */
	struct dependency {
		struct request *request; /* NULL for a fence of another driver or GPU */
		struct process *foreign_process;
		uint32_t ctx;
		uint32_t seqno;
		bool has_lower_priority;
	} * dependencies;
	unsigned int dependency_count;

	/* The rest is the timeline's own. */
	uint64_t key;
	uint64_t handover_ns;
	uint64_t gaps; /* the timeline's count of gaps when it was first seen */
	unsigned int slots;
	unsigned int stays;
	bool is_counted; /* it has had a stay */
	bool has_inferred_stay;
	unsigned int waiters;
	unsigned int
		references; /* from dependencies, stays, frames and the list of finished requests */
	bool is_finished;
	const struct process *committer; /* of a flip that needs it, or NULL */
	struct context *context;
	struct request *prev, *next;
	UT_hash_handle hh;
};

struct slice {
	const struct engine *engine;
	const struct request *request;
	uint64_t start_ns;
	uint64_t end_ns;
	bool is_counted; /* it is a part of what a counter measured, unless the observer is told otherwise */
	uint64_t slack_ns; /* how much of its request's counted time could as well lie elsewhere */
};

/* A slice that shares its time with others is inferred, even on an engine that is measured. */
static inline enum basis slice_basis(const struct slice *slice)
{
	return slice->engine->basis == BASIS_MEASURED &&
			       slice->request->run_basis != BASIS_INFERRED ?
		       BASIS_MEASURED :
		       BASIS_INFERRED;
}

#define WAIT_RIVALS 8

/* One request on a wait's critical path. */
struct link {
	const struct process *process;
	const struct engine *engine; /* NULL for a fence of another driver or GPU */
	uint32_t ctx;
	uint32_t seqno;
	bool is_open; /* it had not completed when the wait ended */
	bool has_lower_priority; /* than the request that needed it */

	uint64_t time_ns; /* the part of the wait in which this request was what held it up */
	/* Parts of @time_ns. The first two are NO_TIME if execution is unknown. */
	uint64_t running_ns;
	uint64_t others_ns;
	uint64_t unsubmitted_ns;
	const struct process *rival; /* who had the engine for most of @others_ns */
	uint64_t rival_ns;
};

/* A part that is not known is NO_TIME. The known parts add up to no more than the wait. */
struct wait {
	uint64_t serial; /* of its request */
	struct process *process;
	const struct engine *engine;
	uint32_t tid;
	uint32_t ctx;
	uint32_t seqno;
	uint8_t via; /* these three are as in the stream, where 0 is unknown */
	uint8_t call;
	uint8_t outcome;
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t led_ns; /* it ended this long before its request was seen to complete */
	bool unfinished; /* the capture ended first */
	bool outlasts_known_fences; /* it was for several, and those that we saw have signalled */
	bool began_earlier; /* it began before the capture, and so before @begin_ns */

	enum basis basis; /* of @running_ns, @own_earlier_ns and @others_ns */
	uint64_t running_ns;
	uint64_t own_earlier_ns; /* other requests of the same submitter */
	uint64_t others_ns;
	uint64_t dependencies_ns;
	uint64_t waking_ns;

	/* Who had the engine for @others_ns, longest first. A NULL process is unknown. */
	struct rival {
		const struct process *process;
		uint64_t time_ns;
	} rivals[WAIT_RIVALS];

	/* From the awaited request back to the first cause. With @waking_ns, their times add up to the wait. */
	struct link *chain;
	size_t chain_length;
};

struct frame;
struct screen;

/* Any of these may be NULL. Engines, screens and processes outlive a call; the other arguments do not. */
struct timeline_observer {
	void (*slice)(void *context, const struct slice *slice);
	void (*request)(void *context, const struct request *request);
	void (*wait)(void *context, const struct wait *wait);
	void (*reset)(void *context, const struct request *request, uint64_t time_ns);
	void *context;
	/* The slices of a context in @within differ from its counter by @length_ns. */
	void (*uncounted)(void *context, const struct engine *engine, const struct request *request,
			  struct interval within, uint64_t length_ns);
	/* A counter has @length_ns more before @time_ns, for which other slices left no room. */
	void (*unplaced)(void *context, const struct engine *engine, const struct request *request,
			 uint64_t time_ns, uint64_t length_ns);
	void (*frame)(void *context, const struct frame *frame);
	void (*flip)(void *context, const struct screen *screen, uint64_t time_ns);
};

/* What the timeline has had to leave out. */
struct timeline_omissions {
	uint64_t waits; /* dropped, past OPEN_WAITS_MAX */
	uint64_t requests; /* no longer followed, past LIVE_REQUESTS_MAX */
	uint64_t dependencies; /* dropped, past DEPENDENCIES_MAX */
	uint64_t crowdings; /* times that an engine had too many requests to tell apart */
	uint64_t outs; /* all "out" events */
	uint64_t long_running_jobs; /* which are no requests */
	uint64_t stray_outs; /* an "in" or an "out" was missing, with no loss to explain it */
	uint64_t doubted_ns; /* the longest that a request from before the capture may have run */
};

struct phrase phrase_engine(const struct engine *engine, bool with_device);

#endif
