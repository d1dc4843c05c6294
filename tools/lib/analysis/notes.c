// SPDX-License-Identifier: MIT
/* What a report's reader should know about its capture. */
#include <inttypes.h>

#include "analysis/report.h"
#include "base/text.h"

#define STREAM_FILE "/sys/kernel/debug/dri/N/i915_trace"

static bool has_threads(const struct report *report)
{
	for (size_t i = 0; i < report->process_count; i++)
		if (report->processes[i]->process && report->processes[i]->process->is_thread)
			return true;
	return false;
}

static const char *about_execution(const struct report *report)
{
	if (!report->engine_count)
		return NULL;
	if (report->total.busy_basis == BASIS_UNKNOWN && !report->engines[0]->engine->id)
		return "Engines are unknown, and so are busy, queue and run times. Before capturing, run: i915-trace load";
	if (report->total.busy_basis == BASIS_UNKNOWN)
		return "Busy, queue and run times are unknown: the capture does not show when requests reach "
		       "an engine and leave it. Capture " STREAM_FILE
		       " with handover, preempt, complete and "
		       "prompt_completion on, or i915_request_in and _out from a kernel with "
		       "CONFIG_DRM_I915_LOW_LEVEL_TRACEPOINTS.";
	if (report->total.busy_basis == BASIS_INFERRED && !report_has(report, EVENT_BIT(PREEMPT)))
		return "Time may be given to the wrong process: capture with preempt on.";
	return NULL;
}

size_t report_notes(const struct report *report, char *notes[REPORT_NOTES_MAX])
{
	uint64_t dropped = report->lost_events - report->missed_probes;
	const char *unavailable = report_detail(report, "unavailable");
	char escaped[TEXT_SIZE(sizeof(report->details->value))];
	size_t count = 0;

	text_escape(escaped, sizeof(escaped), unavailable ?: "");

#define NOTE_IF(condition, ...) \
	((condition) ? (void)(notes[count++] = xasprintf(__VA_ARGS__)) : (void)0)

	NOTE_IF(report->unpaired_marks,
		"%" PRIu64 " spans are left out, as their begin or end is missing.",
		report->unpaired_marks);
	NOTE_IF(report->spans.overflowed, "Only the first %d names and reasons are told apart.",
		SPAN_NAMES_MAX);
	NOTE_IF(report->damaged_places,
		"The file is damaged in %" PRIu64 " places, and what was there is missing.",
		report->damaged_places);
	NOTE_IF(report->is_cut_short,
		"The recording was not ended properly, so up to its last second is missing.");
	NOTE_IF(report->ties_batches && !report->spans.batches_seen,
		"The command gave no spans. It must use Mesa's Intel drivers or libi915span, and exit cleanly.");
	NOTE_IF(report->ties_batches && report->tied_batches < report->spans.batches.gpu.count,
		"%" PRIu64 " batches of spans fit no request of the command's.",
		report->spans.batches.gpu.count - report->tied_batches);
	if (!report->events && !report->has_mask) {
		NOTE_IF(report->filter->process || report->filter->only_some_engines,
			"u_trace does not say what process or engine a span is from, so none was chosen.");
		return count;
	}

	NOTE_IF(dropped || report->uncounted_gaps,
		"%s%" PRIu64
		" events were lost, so counts and busy times are too low. Capture fewer events, or with a larger buffer.",
		report->uncounted_gaps ? "More than " : "", dropped);
	NOTE_IF(report->missed_probes,
		"Up to %" PRIu64
		" events were missed, as the kernel skips a kprobe inside another.",
		report->missed_probes);
	NOTE_IF(report->late_events,
		"%" PRIu64
		" events were too far out of order to be used. Sort the capture by time.",
		report->late_events);
	NOTE_IF(report->damaged_lines, "%" PRIu64 " damaged lines were skipped.",
		report->damaged_lines);
	NOTE_IF(report->mask_changed,
		"Events were switched during the capture, so some figures cover only part of it.");
	NOTE_IF(unavailable,
		"That kernel could not give these events, so what depends on them is unknown: %s.",
		escaped);
	NOTE_IF(about_execution(report), "%s", about_execution(report));
	NOTE_IF(report->total.busy_basis != BASIS_MEASURED && report->total.latency.inferred &&
			!report_has(report, EVENT_BIT(PROMPT_COMPLETION)),
		"A request that nobody waits for is signalled late, so latency is an upper bound and "
		"execution is rough. Capture " STREAM_FILE " with prompt_completion on.");
	NOTE_IF(report->total.requests && !report->total.latency.count,
		"Latency is unknown: no completion was captured. Capture complete, or dma_fence_signaled.");
	NOTE_IF(!report_has(report, WAIT_EVENTS),
		"Waits are unknown. Capture wait_*, or i915_request_wait_begin and _end.");
	NOTE_IF(!report_has(report, LIFE_EVENTS),
		"Object lifetimes are unknown. Capture object_*, or i915_gem_object_create and _destroy.");
	NOTE_IF(has_threads(report),
		"This capture names threads, not processes. For processes, use perf script -F +pid, or ftrace's record-tgid option.");
	NOTE_IF(report->process_table.overflowed, "Only the first %d processes are told apart.",
		PROCESSES_MAX);
	NOTE_IF(report->objects.unfollowed,
		"%" PRIu64 " objects are left out of the live figures, which hold %u at most.",
		report->objects.unfollowed, LIVE_OBJECTS_MAX);
	NOTE_IF(report->filter->process && !report->process_count &&
			!report->objects.totals.created,
		"No process with that pid or name used the GPU.");
	NOTE_IF(report->filter->only_some_engines && !report->engine_count,
		"No such engine was used.");
	return count;
}
