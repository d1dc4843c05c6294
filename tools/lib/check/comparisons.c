// SPDX-License-Identifier: MIT
#include "check/comparisons.h"

#include <math.h>

#include "analysis/report_read.h"
#include "model/source_open.h"

/* fdinfo reads the counter that we read. The PMU and the client also count the driver's delays. */
#define COUNTER_TOLERANCE 0.05
#define PMU_TOLERANCE	  0.20
#define CLOCK_TOLERANCE	  0.20
#define WAIT_TOLERANCE	  0.10
/* An interrupt that comes late enough merges with the next. */
#define VBLANK_TOLERANCE 0.10

/* The client can miss a vblank, but not those of this many flips. */
#define FLIPS_MIN 10

#define NO_EVENT	"that event is unavailable"
#define NO_ENGINE_TIMES "this kernel's fdinfo has no engine times"

struct tally {
	uint64_t missed_completions;
	uint64_t mask;
	uint64_t ctx; /* of the trial's batches */
	uint64_t counts[EVENT_ID_LIMIT];
	bool has_clock; /* some sample of its counter has a rate */
	uint32_t ticks; /* of the last such */
	double clock_ns;
	uint64_t watched_flips;
	uint64_t matched_flips;
	bool matched_vblanks[TRIAL_SCREENS * TRIAL_VBLANKS];
};

static void tally_screen(struct tally *tally, const struct trial *trial, const struct event *event)
{
	uint64_t screen = event_get(event, FIELD(SCREEN));

	tally->watched_flips += event->id == I915_TRACE_FLIP && screen < TRIAL_SCREENS &&
				event->time_ns >= trial->screens[screen].from_ns &&
				event->time_ns <= trial->screens[screen].to_ns;
	for (unsigned int i = 0; i < trial->vblank_count; i++) {
		const struct trial_vblank *vblank = &trial->vblanks[i];
		bool is_on_time = vblank->time_us == event_get(event, FIELD(AT_NS)) / NS_PER_US;

		if (vblank->screen != screen || vblank->number != event_get(event, FIELD(VBLANK)))
			continue;
		if (event->id == I915_TRACE_FLIP) {
			tally->counts[event->id]++;
			tally->matched_flips += is_on_time;
		} else if (is_on_time && !tally->matched_vblanks[i]) {
			tally->counts[event->id]++;
			tally->matched_vblanks[i] = true;
		}
	}
}

static void tally_clock(struct tally *tally, const struct event *event)
{
	uint32_t ticks = event->value[FIELD(TICKS)];

	if (tally->has_clock)
		tally->clock_ns += (double)(int32_t)(ticks - tally->ticks) * NS_PER_MS /
				   (double)event->value[FIELD(KHZ)];
	tally->has_clock = true;
	tally->ticks = ticks;
}

/* Returns whether @event is the trial's own. */
static bool tally_event(struct tally *tally, const struct trial *trial, const struct event *event)
{
	bool is_own = event_get(event, FIELD(PID)) == trial->pid;
	bool in_batches = event->time_ns >= trial->from_ns && event->time_ns <= trial->to_ns;

	if (event->id == I915_TRACE_MASK)
		tally->mask = event->value[FIELD(EVENTS)];
	if (event->id == I915_TRACE_VBLANK || event->id == I915_TRACE_FLIP)
		tally_screen(tally, trial, event);
	if (event->id == I915_TRACE_OBJECT_CREATE)
		tally->counts[event->id] += is_own && event->time_ns >= trial->buffers_from_ns &&
					    event->time_ns <= trial->buffers_to_ns;
	/* The kernel does not say whose a skipped probe was, or when. */
	if (event->id == I915_TRACE_LOSS && event_get(event, FIELD(MISSED)) == I915_TRACE_HANDOVER)
		tally->counts[I915_TRACE_HANDOVER] += event_get(event, FIELD(LOST));
	if (event->id == I915_TRACE_LOSS && event_get(event, FIELD(MISSED)) == I915_TRACE_COMPLETE)
		tally->missed_completions += event_get(event, FIELD(LOST));
	if (event->id == I915_TRACE_SUBMIT && is_own && in_batches)
		tally->ctx = event_get(event, FIELD(CTX));
	if (!tally->ctx || event_get(event, FIELD(CTX)) != tally->ctx)
		return is_own;
	if (event_get(event, FIELD(KHZ)) && event->time_ns <= trial->to_ns)
		tally_clock(tally, event);
	tally->counts[event->id] += in_batches && event->id != I915_TRACE_OBJECT_CREATE;
	return true;
}

static int tally_events(struct comparisons *comparisons, struct tally *tally,
			const struct trial *trial, struct source *source)
{
	struct event event;
	int ret;

	while ((ret = source->next(source, &event)) > 0) {
		if (event.id == I915_TRACE_LOSS)
			comparisons->lost_events += event_get(&event, FIELD(LOST));
		if ((tally_event(tally, trial, &event) || event.id == I915_TRACE_LOSS) &&
		    comparisons->on_own_event)
			comparisons->on_own_event(comparisons->context, &event);
	}
	return ret;
}

/* Reads @path into @tally or, if that is NULL, into @report. */
static int read_recording(struct comparisons *comparisons, const struct trial *trial,
			  const char *path, struct report *report, struct tally *tally)
{
	struct source *source;
	struct input input;
	int err = input_open(&input, path);

	if (err)
		return err;
	err = source_open(&input, &source);
	if (!err) {
		err = tally ? tally_events(comparisons, tally, trial, source) :
			      report_read(report, source, true, NULL);
		source->close(source);
	}
	input_close(&input);
	return err;
}

static void add(struct comparisons *comparisons, struct comparison row)
{
	comparisons->rows[comparisons->count++] = row;
}

static const char *unless(bool is_possible, const char *excuse)
{
	return is_possible ? NULL : excuse;
}

static const struct figure *find_row(const struct figure *report, const char *list, uint32_t pid,
				     const char *name)
{
	const struct figure *row = figure_at(report, list)->members;

	while (row && (name ? strcmp(figure_at(row, "name")->text, name) != 0 :
			      figure_value(row, "pid") != pid))
		row = row->next;
	return row ?: figure_at(report, "none");
}

static void compare_requests(struct comparisons *all, const struct trial *trial,
			     const struct tally *tally, const struct figure *process)
{
	double completions = (double)tally->counts[I915_TRACE_COMPLETE];
	double requests = figure_value(process, "requests"), batches = (double)trial->batches;

	add(all,
	    (struct comparison){ "requests", UNIT_COUNT, requests, trial->traced_batches,
				 "the kernel's tracepoint",
				 .excuse = unless(!isnan(trial->traced_batches),
						  "perf cannot count the kernel's tracepoint") });
	add(all, (struct comparison){ "requests", UNIT_COUNT, requests, batches,
				      .source = "the client's count" });
	add(all, (struct comparison){
			 "hand-overs", UNIT_COUNT, (double)tally->counts[I915_TRACE_HANDOVER],
			 batches, "the client's count", .bound = AT_LEAST,
			 .excuse = unless(tally->mask & EVENT_BIT(HANDOVER), NO_EVENT) });
	add(all,
	    (struct comparison){
		    "completions", UNIT_COUNT,
		    MAX(completions, MIN(completions + (double)tally->missed_completions, batches)),
		    batches, .source = "the client's count" });
	add(all,
	    (struct comparison){ "time in waits", UNIT_NS, figure_value(process, "waits.total_ns"),
				 (double)trial->waited_ns, "the client's clock", WAIT_TOLERANCE,
				 .excuse = unless(tally->mask & EVENT_BIT(FENCE_WAIT),
						  "fence_wait is unavailable") });
}

static void compare_busy(struct comparisons *all, const struct trial *trial,
			 const struct tally *tally, const struct figure *process,
			 const struct figure *engine)
{
	const char *excuse = unless(tally->mask & EVENT_BIT(HANDOVER), "handover is unavailable");
	double own_ns = figure_value(process, "busy_ns");
	double engine_ns = figure_value(engine, "busy_ns");

	add(all,
	    (struct comparison){
		    "client's busy time", UNIT_NS, own_ns, trial->fdinfo_busy_ns, "fdinfo",
		    COUNTER_TOLERANCE,
		    .excuse = excuse ?: unless(!isnan(trial->fdinfo_busy_ns), NO_ENGINE_TIMES) });
	add(all, (struct comparison){ "engine's busy time", UNIT_NS, engine_ns, trial->pmu_busy_ns,
				      "the PMU", PMU_TOLERANCE,
				      .excuse = excuse ?:
							 unless(!isnan(trial->pmu_busy_ns),
								"there is no PMU that counts it") });
	add(all,
	    (struct comparison){ "engine's busy time", UNIT_NS, engine_ns, (double)trial->queued_ns,
				 "the client's clock", CLOCK_TOLERANCE, AT_LEAST, excuse });
}

/* The report fits a context's time into when its requests could run, which would hide a fast clock. */
static void compare_clock(struct comparisons *all, const struct trial *trial,
			  const struct tally *tally)
{
	const char *excuse = unless(!all->has_no_counters, "this GPU has none") ?:
				     unless(tally->mask & EVENT_BIT(RUNTIME), NO_EVENT);
	double clock_ns = tally->has_clock ? tally->clock_ns : NAN;

	add(all,
	    (struct comparison){ "context's clock", UNIT_NS, clock_ns, (double)trial->queued_ns,
				 "the client's clock", COUNTER_TOLERANCE, AT_MOST, excuse });
	add(all,
	    (struct comparison){
		    "context's clock", UNIT_NS, clock_ns, trial->fdinfo_busy_ns, "fdinfo",
		    COUNTER_TOLERANCE,
		    .excuse = excuse ?: unless(!isnan(trial->fdinfo_busy_ns), NO_ENGINE_TIMES) });
}

static void compare_memory(struct comparisons *all, const struct trial *trial,
			   const struct tally *tally)
{
	add(all,
	    (struct comparison){
		    "buffers made", UNIT_COUNT, (double)tally->counts[I915_TRACE_OBJECT_CREATE],
		    (double)trial->buffers, "the client's books",
		    .excuse = unless(tally->mask & EVENT_BIT(OBJECT_CREATE), NO_EVENT) });
	add(all, (struct comparison){
			 "memory held", UNIT_BYTES, trial->inventory_bytes,
			 (double)trial->buffer_bytes, "the client's books",
			 .excuse = unless(all->is_from_module || !isnan(trial->inventory_bytes),
					  "this kernel's fdinfo has no memory") });
}

static void compare_frames(struct comparisons *all, const struct trial *trial,
			   const struct tally *tally)
{
	const char *excuse = unless(trial->vblank_count, "no screen is on");
	uint64_t flips = tally->counts[I915_TRACE_FLIP];

	add(all, (struct comparison){
			 "vblanks", UNIT_COUNT, (double)tally->counts[I915_TRACE_VBLANK],
			 trial->vblank_count, "the kernel's vblank count", VBLANK_TOLERANCE,
			 .excuse = excuse ?: unless(tally->mask & EVENT_BIT(VBLANK), NO_EVENT) });
	add(all,
	    (struct comparison){
		    "frames", UNIT_COUNT, (double)tally->watched_flips, trial->frames,
		    "changes of framebuffer", VBLANK_TOLERANCE, AT_LEAST,
		    excuse								       ?:
			    unless(trial->frames, "nothing was drawn; play a video meanwhile") ?:
			    unless(tally->mask & EVENT_BIT(FLIP), NO_EVENT) });
	add(all, (struct comparison){
			 "frames at their vblank", UNIT_COUNT, (double)tally->matched_flips,
			 (double)(flips ?: tally->watched_flips), "the kernel's vblank times",
			 .excuse = excuse ?:
					    unless(flips || tally->watched_flips >= FLIPS_MIN,
						   "too few frames were seen") });
}

int comparisons_make(struct comparisons *comparisons, const struct trial *trial,
		     const char *recording)
{
	struct report_filter filter = { 0 };
	struct report *report = report_new(&filter);
	int err = read_recording(comparisons, trial, recording, report, NULL);
	const char *source = provenance_detail(&report->provenance, "events_from");
	const char *submission = provenance_detail(&report->provenance, "submission");
	struct tally tally = { 0 };

	comparisons->is_from_module = source && !strcmp(source, "module");
	comparisons->has_no_counters = submission && !strcmp(submission, "ring");
	filter.from_ns = trial->from_ns - report->scope.start_ns;
	filter.to_ns = trial->to_ns - report->scope.start_ns;
	report_free(report);

	report = report_new(&filter);
	err = err								  ?:
		      read_recording(comparisons, trial, recording, report, NULL) ?:
		      read_recording(comparisons, trial, recording, NULL, &tally);
	if (!err) {
		const struct figure *process = find_row(report->figures, "processes", trial->pid,
							NULL);

		compare_requests(comparisons, trial, &tally, process);
		compare_busy(comparisons, trial, &tally, process,
			     find_row(report->figures, "engines", 0, "rcs0"));
		compare_clock(comparisons, trial, &tally);
		compare_memory(comparisons, trial, &tally);
		compare_frames(comparisons, trial, &tally);
	}
	report_free(report);
	return err;
}

bool comparison_agrees(const struct comparison *comparison)
{
	double slack = comparison->tolerance * comparison->theirs;

	return (comparison->bound == AT_MOST || comparison->ours >= comparison->theirs - slack) &&
	       (comparison->bound == AT_LEAST || comparison->ours <= comparison->theirs + slack);
}
