// SPDX-License-Identifier: MIT
/* What a report's reader should know about its capture. */
#include <inttypes.h>
#include <string.h>

#include "analysis/sections.h"
#include "base/text.h"

#define NOT_IN_XES  "xe has no tracepoint for them, so use: i915-trace record"
#define STREAM_FILE "/sys/kernel/debug/dri/N/i915_trace"

#define NOTE_IF(condition, ...) ((condition) ? add_note(notes, xasprintf(__VA_ARGS__)) : (void)0)

static void add_note(struct figure *notes, char *text)
{
	figure_text(notes, NULL, text);
	free(text);
}

static double seconds(uint64_t time_ns)
{
	return (double)time_ns / NS_PER_S;
}

static void note_file(struct figure *notes, const struct report *report)
{
	struct filter_text filter = report_filter_describe(report->scope.filter);
	bool is_recording = report->provenance.source.kind &&
			    !strcmp(report->provenance.source.kind, "recording");

	NOTE_IF(*filter.text, "This report is filtered, and has only: %s.", filter.text);
	NOTE_IF(report->provenance.is_interrupted,
		"Reading was interrupted, so this report is of only a part of the capture.");
	NOTE_IF(report->provenance.source.damaged_places,
		"The file is damaged in %" PRIu64 " places, and what was there is missing.",
		report->provenance.source.damaged_places);
	NOTE_IF(report->provenance.source.is_cut_short && !report->provenance.is_interrupted, "%s",
		is_recording ?
			"The recording is cut short, and what came after is missing. If its recorder was killed, that is under a second." :
			"The file is cut short, and what came after is missing.");
	NOTE_IF(report->counters.overflowed, "Only the first %d counters are kept.",
		COUNTER_ROWS_MAX);
}

static void note_spans(struct figure *notes, const struct report *report)
{
	NOTE_IF(report->provenance.source.unpaired_marks,
		"%" PRIu64 " spans are left out, as their begin or end is missing.",
		report->provenance.source.unpaired_marks);
	NOTE_IF(report->spans.overflowed, "Only the first %d names and reasons are told apart.",
		SPAN_NAMES_MAX);
	NOTE_IF(report->spans.is_matching && !report->spans.batches_seen,
		"The command gave no spans. It must use Mesa's Intel drivers or libi915span, and exit cleanly.");
	NOTE_IF(report->spans.is_matching &&
			report->spans.matched_batches < report->spans.batches.gpu.count,
		"%" PRIu64 " batches of spans fit no request of the command's.",
		report->spans.batches.gpu.count - report->spans.matched_batches);
}

static void note_losses(struct figure *notes, const struct report *report)
{
	uint64_t dropped = report->provenance.lost_events - report->provenance.missed_probes;

	NOTE_IF(dropped,
		"%s%" PRIu64
		" events were lost, so counts and busy times are too low. Capture fewer events, or with a larger buffer.",
		report->provenance.uncounted_gaps ? "More than " : "", dropped);
	NOTE_IF(!dropped && report->provenance.uncounted_gaps,
		"An unknown number of events were lost, so counts and busy times are too low.");
	NOTE_IF(provenance_has_stray_outs(&report->provenance),
		"%" PRIu64
		" requests enter or leave an engine unseen, so events are missing and times "
		"are wrong. The capture may have only some of the CPUs.",
		report->provenance.omissions.stray_outs);
	NOTE_IF(report->provenance.missed_probes,
		"Up to %" PRIu64
		" events were missed, as the kernel skips a kprobe inside another.",
		report->provenance.missed_probes);
	NOTE_IF(report->provenance.late_events,
		"%" PRIu64
		" events were too far out of order to be used. Sort the capture by time.",
		report->provenance.late_events);
	NOTE_IF(report->provenance.source.damaged_lines, "%" PRIu64 " damaged lines were skipped.",
		report->provenance.source.damaged_lines);
}

static void note_limits(struct figure *notes, const struct report *report)
{
	const struct timeline_omissions *omitted = &report->provenance.omissions;

	NOTE_IF(omitted->waits, "%" PRIu64 " waits are left out, as over %d were open at once.",
		omitted->waits, OPEN_WAITS_MAX);
	NOTE_IF(omitted->requests,
		"%" PRIu64
		" requests are counted but have no times, as over %d were in flight at once.",
		omitted->requests, LIVE_REQUESTS_MAX);
	NOTE_IF(omitted->dependencies,
		"%" PRIu64 " dependencies are left out, as a request had over %d.",
		omitted->dependencies, DEPENDENCIES_MAX);
	NOTE_IF(report->blame.overflowed,
		"Who made whom wait is given for only the first %d pairs.", BLAME_PAIRS_MAX);
	NOTE_IF(report->hangs.overflowed, "Only the first %d resets are described.", HANGS_MAX);
	NOTE_IF(omitted->crowdings,
		"An engine had more requests at once than can be told apart, so some have no run time and others too much.");
	NOTE_IF(report->process_table.overflowed, "Only the first %d processes are told apart.",
		PROCESSES_MAX);
	NOTE_IF(report->objects.unfollowed,
		"%" PRIu64 " objects are left out of the live figures, which hold %u at most.",
		report->objects.unfollowed, LIVE_OBJECTS_MAX);
}

/* Events that were on for the same time are named together. */
static void note_switches(struct figure *notes, const struct report *report)
{
	const struct coverage *coverage = &report->scope.coverage;
	char text[768] = "", name[EVENT_NAME_SIZE];

	for (uint64_t left = coverage->partial; left;) {
		uint64_t on_ns = coverage->on_ns[__builtin_ctzll(left)];
		const char *separator = *text ? "; " : "";

		for_each_bit(id, left) {
			if (coverage->on_ns[id] != on_ns)
				continue;
			TEXT_APPEND(text, "%s%s", separator, event_name(name, id));
			separator = ", ";
			left &= ~I915_TRACE_BIT(id);
		}
		TEXT_APPEND(text, " for %.3f s", seconds(on_ns));
	}
	NOTE_IF(*text,
		"Some events were switched on for only a part of the capture, and their figures are of that part: %s.",
		text);
}

static void note_recorder(struct figure *notes, const struct report *report)
{
	const char *unavailable = provenance_detail(&report->provenance, "unavailable");
	char escaped[TEXT_SIZE(sizeof(report->provenance.details->value))];

	text_escape(escaped, sizeof(escaped), unavailable ?: "");
	NOTE_IF(unavailable,
		"That kernel could not give these events, so what depends on them is unknown: %s.",
		escaped);
	NOTE_IF(provenance_detail(&report->provenance, "pid_namespace"),
		"This was recorded in a container. Pids are the host's, and processes have no counters.");
}

static bool has_unplaced(const struct report *report)
{
	for (size_t i = 0; i < report->usages.engine_count; i++)
		if (report->usages.engines[i]->engine->is_unplaced)
			return true;
	return false;
}

static const char *about_execution(const struct report *report)
{
	if (!report->usages.engine_count)
		return NULL;
	if (report->provenance.source.has_xe && has_unplaced(report))
		return "Requests that may run on any engine of a class, or whose engine the capture does not name, have no "
		       "busy, queue or run time. Capture all of xe's events, or use: i915-trace record";
	if (report->provenance.source.has_xe)
		return report->usages.total.busy_basis == BASIS_UNKNOWN ?
			       "Busy, queue and run times are unknown. Capture all of xe's events: trace-cmd record -e xe -e gpu_scheduler" :
			       "xe's tracepoints do not show time slices, so time may be given to the wrong process. "
			       "To measure it, use: i915-trace record";
	if (has_unplaced(report) && !scope_has(&report->scope, COUNTING_EVENTS))
		return "Under GuC, load-balanced requests run on engines that the firmware does not name. Their busy, "
		       "queue and run times are unknown, and so is any sum that they are in. The runtime event has them.";
	if (has_unplaced(report))
		return "The GuC does not say which engine runs a load-balanced request, so those are given by class, as \"virtual\". "
		       "Each engine of the class can add 100% to that.";
	if (report->usages.total.busy_basis == BASIS_UNKNOWN &&
	    !report->usages.engines[0]->engine->id)
		return "Engines are unknown, and so are busy, queue and run times. Before capturing, run: i915-trace load";
	if (report->usages.total.busy_basis == BASIS_UNKNOWN)
		return "Busy, queue and run times are unknown: the capture does not show when requests reach "
		       "an engine and leave it. Capture " STREAM_FILE
		       " with handover, preempt, complete and "
		       "prompt_completion on, or i915_request_in and _out from a kernel with "
		       "CONFIG_DRM_I915_LOW_LEVEL_TRACEPOINTS. If they were on, see: i915-trace doctor";
	if (report->usages.total.busy_basis == BASIS_INFERRED &&
	    !scope_has(&report->scope, EVENT_BIT(PREEMPT)))
		return report->scope.is_xes ?
			       "Inferred time may be given to the wrong process, because xe does not show preemption." :
			       "Time may be given to the wrong process: capture with preempt on.";
	return NULL;
}

static void note_unseen_work(struct figure *notes, const struct report *report)
{
	char names[512] = "";

	for (size_t i = 0; i < report->usages.process_count; i++) {
		const struct usage *usage = &report->usages.processes[i]->usage;

		if (usage->is_from_counters)
			TEXT_APPEND(names, "%s%s", *names ? ", " : "",
				    phrase_text(figure_at(usage->figures, "_label")->text).text);
	}
	NOTE_IF(report->usages.total.is_from_counters,
		"%s kept the GPU busy with a request from before the capture, which may be stuck. That busy time is from "
		"the driver's counters, and what others are given on the same engine may be a part of it.",
		*names ? names : "Something");
	NOTE_IF(report->provenance.omissions.doubted_ns >
			MAX(report->scope.duration_ns / 20, 50 * NS_PER_MS),
		"A request from before the capture ended at some time in its first %.3f s. Nobody waited for it, "
		"so it is not known when, and it is given no time.",
		seconds(report->provenance.omissions.doubted_ns));
}

static void note_disagreements(struct figure *notes, const struct report *report)
{
	char text[768] = "";

	for_each_row(row, report->figures, "cross_checks")
		if (!figure_at(row, "agrees")->number)
			TEXT_APPEND(text, "%s%s was measured as busy for %s, and %s says %s",
				    *text ? "; " : "", figure_at(row, "subject")->text,
				    phrase_duration(figure_at(row, "measured_ns")->number).text,
				    figure_at(row, "source")->text,
				    phrase_duration(figure_at(row, "reported_ns")->number).text);
	NOTE_IF(*text,
		"The driver's counters disagree: %s. They include work from before the capture, the PMU also has the time that the driver takes to notice an end, and fdinfo charges whoever holds the descriptor.",
		text);
}

static void note_objects(struct figure *notes, const struct report *report)
{
	const struct object_totals *totals = &report->objects.totals;
	bool has_lives = scope_has(&report->scope, LIFE_EVENTS);

	NOTE_IF(!has_lives, "Object lifetimes are unknown. %s",
		report->provenance.source.has_xe ?
			NOT_IN_XES :
			"Capture object_*, or i915_gem_object_create and _destroy.");
	NOTE_IF(report->objects.has_nameless && !report->provenance.source.has_xe,
		"The kernel hid its pointers, so objects are counted but cannot be told apart. It does that "
		"until it has random numbers, soon after boot; a trace.dat has them.");
	NOTE_IF(has_lives && totals->doubtful,
		"What is still live is unknown, and may be no leak: %" PRIu64
		" objects may have been freed while "
		"events were lost or off. %" PRIu64 " others are known to be live.",
		totals->doubtful, totals->live - totals->doubtful);
}

static void note_memory(struct figure *notes, const struct report *report)
{
	const struct figure *memory = figure_at(report->figures, "memory");

	NOTE_IF(figure_at(memory, "processes")->members && !report->ledger.inventories,
		"The capture has no inventory of buffers, so memory is only what was made during it, and is "
		"charged to whoever made it. i915-trace record takes one, except with --last or without the module.");
	NOTE_IF(report->ledger.incomplete_inventories,
		"%" PRIu64
		" of the inventories of buffers failed, or met a process that was too busy to be looked at. "
		"Some memory may be missing, or be charged to an earlier holder.",
		report->ledger.incomplete_inventories);
	NOTE_IF(report->ledger.unfollowed,
		"Only %u buffers at a time are followed, so %" PRIu64
		" are missing from the memory held.",
		LEDGER_BUFFERS_MAX, report->ledger.unfollowed);
}

static void note_grouping(struct figure *notes, const struct report *report)
{
	enum grouping by = report->scope.filter->by;

	NOTE_IF(by == GROUP_BY_CGROUP && !report->process_table.lineage.cgroups,
		"The capture does not say which cgroup any process was in. That takes the event \"process\", "
		"which i915-trace record has, and cgroups of version 2.");
	NOTE_IF(by == GROUP_BY_THREAD && report->scope.coverage.has_mask &&
			!report->process_table.lineage.relatives,
		"If this capture is from an earlier release, it does not say which thread submitted, and so "
		"requests are on the row of each process's first thread.");
}

static bool has_threads(const struct report *report)
{
	for (size_t i = 0; i < report->usages.process_count; i++)
		if (report->usages.processes[i]->process &&
		    report->usages.processes[i]->process->is_thread)
			return true;
	return false;
}

/* Whether some request went without a wait that we saw, and so may have had one that we did not. */
static bool has_unawaited(const struct report *report)
{
	for (size_t i = 0; i < report->usages.process_count; i++)
		if (report->usages.processes[i]->usage.waits.count <
		    report->usages.processes[i]->usage.requests)
			return true;
	return !report->usages.total.waits.count;
}

static bool has_several_queues(const struct report *report)
{
	size_t queues = 0;

	for (size_t i = 0; i < report->usages.process_count; i++)
		if (report->usages.processes[i]->usage.requests)
			queues += report->usages.processes[i]->share_count ?: 1;
	return queues > 1;
}

static void note_requests(struct figure *notes, const struct report *report)
{
	NOTE_IF(report->usages.innocent_resets && !report->usages.total.resets,
		"A GPU reset caught %" PRIu64 " requests that did not cause it.",
		report->usages.innocent_resets);
	NOTE_IF(report->usages.total.driver_jobs,
		"%" PRIu64
		" of the requests are the driver's work, such as binding and clearing buffers. They are in "
		"the busy time of the process that they were for, and not among its requests.",
		report->usages.total.driver_jobs);
	NOTE_IF(report->provenance.omissions.long_running_jobs,
		"%" PRIu64
		" jobs were on long-running queues, as compute programs use. Those have no fences, and so "
		"no requests%s",
		report->provenance.omissions.long_running_jobs,
		report->provenance.source.has_xe ?
			", and their busy time is left out. To measure it, use: i915-trace record" :
			": only their busy time is known.");
	NOTE_IF(about_execution(report), "%s", about_execution(report));
	NOTE_IF((report->usages.total.busy_basis != BASIS_MEASURED ||
		 scope_has(&report->scope, EVENT_BIT(RUNTIME))) &&
			report->usages.total.latency.inferred &&
			!scope_has(&report->scope, EVENT_BIT(PROMPT_COMPLETION)),
		"A request that nobody waits for is signalled late, so latency is an upper bound%s. "
		"Capture " STREAM_FILE " with prompt_completion on.",
		report->usages.total.busy_basis == BASIS_MEASURED ? "" : " and execution is rough");
	NOTE_IF(report->usages.total.requests && !report->usages.total.latency.count,
		"Latency is unknown: %s.",
		report->usages.total.unfinished.count ?
			"no request completed within the capture" :
			"no completion was captured. Capture complete, or dma_fence_signaled");
	NOTE_IF(!scope_has(&report->scope, WAIT_EVENTS), "Waits are unknown. %s",
		report->provenance.source.has_xe ?
			NOT_IN_XES :
			"Capture wait_* and fence_wait, or i915_request_wait_begin and _end.");
	NOTE_IF(scope_has(&report->scope, WAIT_EVENTS) &&
			!scope_has(&report->scope, EVENT_BIT(FENCE_WAIT)) && has_unawaited(report),
		"Waits through sync objects and polled descriptors, which are Mesa's and a compositor's, are unknown. "
		"The module's fence_wait event has them.");
	NOTE_IF(has_several_queues(report) && !report->provenance.source.has_xe &&
			!scope_has(&report->scope, EVENT_BIT(DEPENDENCY)),
		"Dependencies are unknown, so a request that waits for another on a semaphore counts as running. "
		"The module's dependency event has them.");
	NOTE_IF(has_threads(report),
		"This capture names threads, not processes. For processes, use perf script -F +pid, or ftrace's record-tgid option.");
}

static void note_frames(struct figure *notes, const struct report *report)
{
	bool are_known = presents_are_known(&report->scope);

	NOTE_IF(!are_known,
		"Frames on the screen are unknown. They need the events access, commit and flip, so use: i915-trace record");
	NOTE_IF(are_known && report->presents.presenters &&
			!scope_has(&report->scope, EVENT_BIT(ACCESS) | EVENT_BIT(SUBMIT)),
		"Who drew each frame is unknown, so it is given to the process that committed it, and a hitch's "
		"cause may be wrong. Capture with access and submit on.");
	NOTE_IF(report->presents.has_more_hitches,
		"Only a program's worst %d hitches are described.", WORST_HITCHES);
}

void notes_describe(const struct report *report)
{
	struct figure *notes = figure_list(report->figures, "notes");

	note_file(notes, report);
	note_spans(notes, report);
	if (figure_at(report->figures, "_has_kernel")->number) {
		note_unseen_work(notes, report);
		note_disagreements(notes, report);
		note_losses(notes, report);
		note_limits(notes, report);
		note_switches(notes, report);
		note_recorder(notes, report);
		note_requests(notes, report);
		note_objects(notes, report);
		note_memory(notes, report);
		note_grouping(notes, report);
	}
	note_frames(notes, report);
}
