// SPDX-License-Identifier: MIT
#include "analysis/wait_explanation.h"

#include "base/text.h"

/* The links that a sentence names, beyond the awaited request. */
#define LINKS_NAMED	   3
#define LATE_WAKEUP_MIN_NS NS_PER_MS

struct part {
	uint64_t time_ns;
	char what[400];
};

struct parts {
	struct part items[9 + 3 * LINKS_NAMED];
	size_t count;
};

/* The time spent on requests that had a lower priority than one that needed them. */
static uint64_t inverted_ns(const struct wait *wait)
{
	bool is_inverted = false;
	uint64_t time_ns = 0;

	for (size_t i = 1; i < wait->chain_length; i++) {
		is_inverted |= wait->chain[i].has_lower_priority;
		time_ns += is_inverted ? wait->chain[i].time_ns : 0;
	}
	return time_ns;
}

const char *wait_cause(const struct wait *wait)
{
	const struct {
		const char *name;
		uint64_t time_ns;
	} causes[] = {
		{ "priority_inversion", inverted_ns(wait) },
		{ "dependency", time_or_zero(wait->dependencies_ns) },
		{ "execution", time_or_zero(wait->running_ns) },
		{ "queue", time_or_zero(wait->others_ns) + time_or_zero(wait->own_earlier_ns) },
		{ "submission", wait->chain_length ? wait->chain->unsubmitted_ns : 0 },
		{ "wakeup", time_or_zero(wait->waking_ns) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++)
		if (causes[i].time_ns > (wait->end_ns - wait->begin_ns) / 2)
			return causes[i].name;
	return NULL;
}

#define ADD_PART(parts, time, ...)                                   \
	((parts)->items[(parts)->count] = (struct part){ time, "" }, \
	 TEXT_APPEND((parts)->items[(parts)->count].what, __VA_ARGS__), (parts)->count++)

static struct phrase fence_of(const struct link *link)
{
	struct phrase phrase = { "" };

	if (link->engine)
		TEXT_APPEND(phrase.text, "%u:%u on %s", link->ctx, link->seqno,
			    phrase_engine(link->engine, false).text);
	else
		TEXT_APPEND(phrase.text, "fence %u:%u of another driver or GPU", link->ctx,
			    link->seqno);
	return phrase;
}

/* Of a long chain, the first two dependencies and the first cause. */
static bool is_named(const struct wait *wait, size_t index)
{
	return index < LINKS_NAMED || index == wait->chain_length - 1;
}

static void add_dependencies(struct parts *parts, const struct wait *wait)
{
	uint64_t rest_ns = time_or_zero(wait->dependencies_ns);

	for (size_t i = 1; i < wait->chain_length; i++) {
		const struct link *link = &wait->chain[i];
		struct phrase owner = phrase_process(link->process);

		if (!is_named(wait, i) || !link->engine)
			continue;
		ADD_PART(parts, time_or_zero(link->running_ns), "in the execution of %s on %s",
			 owner.text, phrase_engine(link->engine, false).text);
		ADD_PART(parts, link->rival_ns, "with %s behind %s", owner.text,
			 phrase_process(link->rival).text);
		rest_ns -= MIN(rest_ns, time_or_zero(link->running_ns) + link->rival_ns);
	}
	ADD_PART(parts, rest_ns, "%s",
		 rest_ns < time_or_zero(wait->dependencies_ns) ? "otherwise on its dependencies" :
								 "on its dependencies");
}

static int longest_first(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return COMPARE(second->time_ns, first->time_ns) ?: strcmp(first->what, second->what);
}

static void put_parts(struct sentence *out, const struct wait *wait)
{
	uint64_t total_ns = wait->end_ns - wait->begin_ns, rest_ns = total_ns;
	const struct rival *rivals = wait->rivals;
	struct parts parts;

	parts.count = 0;
	ADD_PART(&parts, time_or_zero(wait->running_ns), "in its own execution");
	ADD_PART(&parts, time_or_zero(wait->own_earlier_ns),
		 "behind the same submitter's other requests");
	for (int i = 0; i < 2; i++)
		ADD_PART(&parts, rivals[i].time_ns, "behind %s",
			 phrase_process(rivals[i].process).text);
	ADD_PART(&parts, time_or_zero(wait->others_ns) - rivals[0].time_ns - rivals[1].time_ns,
		 "behind others");
	ADD_PART(&parts, wait->chain_length ? wait->chain->unsubmitted_ns : 0,
		 "before it was submitted");
	ADD_PART(&parts, time_or_zero(wait->waking_ns), "waking up");
	add_dependencies(&parts, wait);
	for (size_t i = 0; i < parts.count; i++)
		rest_ns -= MIN(rest_ns, parts.items[i].time_ns);
	ADD_PART(&parts, rest_ns, "%s",
		 wait->basis == BASIS_UNKNOWN ? "queued or running" :
		 wait->engine->is_unplaced    ? "waiting for a free engine, or in the driver" :
						"in the driver");
	qsort(parts.items, parts.count, sizeof(*parts.items), longest_first);

	/* A part under 1% of the wait explains nothing. */
	for (size_t i = 0; i < parts.count && parts.items[i].time_ns > total_ns / 100; i++)
		TEXT_APPEND(out->text, "%s %s %s", i ? "," : ":",
			    phrase_duration(parts.items[i].time_ns).text, parts.items[i].what);
	TEXT_APPEND(out->text, "%s", wait->basis == BASIS_INFERRED ? " (inferred)" : "");
}

static void put_means(struct sentence *out, const struct wait *wait)
{
	static const char *const means[] = {
		[I915_TRACE_VIA_SYNCOBJ] = " on a sync object",
		[I915_TRACE_VIA_SYNC_FILE] = " on a sync_file",
		[I915_TRACE_VIA_DMA_BUF] = " on a dma-buf",
		[I915_TRACE_VIA_USER_FENCE] = " on a user fence",
		[I915_TRACE_VIA_FLIP] = " in a page flip",
		[I915_TRACE_VIA_KERNEL] = " in the kernel",
	};

	if (wait->via == I915_TRACE_VIA_GEM && wait->call > I915_TRACE_CALL_WAIT)
		TEXT_APPEND(out->text, " in %s",
			    wait->call == I915_TRACE_CALL_OTHER ? "a system call" :
			    wait->call == I915_TRACE_CALL_IOCTL ? "an ioctl" :
			    wait->call == I915_TRACE_CALL_FAULT ? "a page fault" :
								  i915_trace_name_of(FIELD(CALL),
										     wait->call));
	else
		TEXT_APPEND(out->text, "%s", means[wait->via % ARRAY_SIZE(means)] ?: "");
}

static void put_remarks(struct sentence *out, const struct wait *wait)
{
	const struct link *first_cause = wait->chain_length ? &wait->chain[wait->chain_length - 1] :
							      NULL;
	const char *cause = wait_cause(wait) ?: "";

	if (wait->outcome > I915_TRACE_SIGNALLED)
		TEXT_APPEND(out->text, " The wait %s.",
			    wait->outcome == I915_TRACE_TIMED_OUT ? "timed out" :
								    "was interrupted");
	if (wait->unfinished && first_cause && first_cause->is_open)
		TEXT_APPEND(out->text, " What never signalled is %s%s, from %s.",
			    first_cause->engine ? "request " : "", fence_of(first_cause).text,
			    first_cause->process ? phrase_process(first_cause->process).text :
						   "an unknown process");
	if (!strcmp(cause, "priority_inversion"))
		TEXT_APPEND(out->text,
			    " This is priority inversion: it needed work of a lower priority.");
	if (!strcmp(cause, "wakeup") && wait->waking_ns > LATE_WAKEUP_MIN_NS)
		TEXT_APPEND(out->text, " The thread was woken late: the GPU had long finished.");
}

struct sentence wait_explanation(const struct wait *wait)
{
	bool has_fence = wait->ctx || (wait->via != I915_TRACE_VIA_SYNCOBJ &&
				       wait->via != I915_TRACE_VIA_USER_FENCE);
	struct sentence out = { "" };

	TEXT_APPEND(out.text, "%s %s %s",
		    wait->process ? phrase_process(wait->process).text : "A process",
		    wait->unfinished	? "was still waiting after" :
		    wait->began_earlier ? "was waiting as the capture began, and for another" :
					  "waited",
		    phrase_duration(wait->end_ns - wait->begin_ns).text);
	put_means(&out, wait);
	if (has_fence)
		TEXT_APPEND(out.text, " for request %u:%u on %s", wait->ctx, wait->seqno,
			    phrase_engine(wait->engine, false).text);
	else if (wait->via == I915_TRACE_VIA_USER_FENCE)
		TEXT_APPEND(out.text, ", which no request of its own ended");
	else
		TEXT_APPEND(out.text, "%s",
			    wait->outcome == I915_TRACE_SIGNALLED ?
				    ", until something other than this GPU signalled it" :
			    wait->outlasts_known_fences ?
				    ", for a fence that the capture does not name" :
				    " that had no fence of this GPU");

	for (size_t i = 1; i < wait->chain_length; i++) {
		const struct link *link = &wait->chain[i];

		if (!is_named(wait, i))
			continue;
		TEXT_APPEND(out.text, ", which needed");
		if (i > LINKS_NAMED)
			TEXT_APPEND(out.text, ", through %zu more,", i - LINKS_NAMED);
		TEXT_APPEND(out.text, " %s%s%s",
			    link->process ? phrase_process(link->process).text : "",
			    link->process ? "'s " : "", fence_of(link).text);
	}
	if (has_fence)
		put_parts(&out, wait);
	TEXT_APPEND(out.text, ".");
	put_remarks(&out, wait);
	return out;
}
