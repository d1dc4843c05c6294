// SPDX-License-Identifier: MIT
#include "output/tracks.h"

#include "analysis/frames/hitch_explanation.h"
#include "analysis/wait_explanation.h"
#include "base/text.h"

enum {
	RUN,
	UNPLACED,
	REQUEST,
	SUBMIT,
	DEPENDENCY,
	SCREEN,
	FRAME,
	SPAN,
	WAIT,
	WAKE_UP,
	MEMORY,
	COUNTER,
	FREQUENCY,
	RESET,
	LOSS
};

/* clang-format off */
const struct track tracks[] = {
	[RUN]       = { "run", "execution", "", OF_ENGINE, SHAPE_BAR, true, { "ctx", "seqno", "basis" } },
	[UNPLACED]  = { "unplaced", NULL, "", OF_ENGINE, SHAPE_BAR, true, { "ctx", "seqno" } },
	[REQUEST]   = { "request", "request", " requests", OF_ENGINE, SHAPE_BAR, true,
			{ "ctx", "seqno", "ready_after_ns", "started_after_ns", "run_ns", "preemptions",
			  "end_basis", "guilty", "_job" } },
	[SUBMIT]    = { "submit", "submit", "GPU submits", OF_PROCESS, SHAPE_INSTANT, false, { "ctx", "seqno" } },
	[DEPENDENCY] = { "dependency", "dependency", " dependencies", OF_ENGINE, SHAPE_INSTANT, true,
			{ "ctx", "seqno", "on_ctx", "on_seqno" } },
	[SCREEN]    = { "screen", "screen", "", OF_SCREEN, SHAPE_BAR, true, { "ctx", "seqno", "_screen", "vblank", "_shown_for_ns" } },
	[FRAME]     = { "frame", "frame", "frames", OF_PROCESS, SHAPE_BAR, true,
			{ "ctx", "seqno", "_name", "since_previous_ns", "gpu_busy_ns", "missed", "cause", "explanation",
			  "_counted_after_ns", "_rival", "_to_screen_ns" } },
	[SPAN]      = { "span", "span", "GPU spans", OF_PROCESS, SHAPE_BAR, true,
			{ "request_ctx", "request_seqno", "_name", "_self_ns", "_frame" } },
	[WAIT]      = { "wait", "wait", "waits", OF_THREAD, SHAPE_BAR, true,
			{ "ctx", "seqno", "explanation", "_via", "_cause", "_began_earlier", "_chain",
			  "_unfinished" } },
	[WAKE_UP]   = { "wake-up", "wake-up", "waits", OF_THREAD, SHAPE_INSTANT, false, { NULL } },
	[MEMORY]    = { "memory", NULL, "GPU memory (bytes)", OF_PROCESS, SHAPE_VALUE, true, { "_value" } },
	[COUNTER]   = { "counter", NULL, NULL, OF_GPU, SHAPE_VALUE, true, { "_value", "_row" } },
	[FREQUENCY] = { "frequency", NULL, "frequency_mhz", OF_GPU, SHAPE_VALUE, true, { "_value" } },
	[RESET]     = { "reset", "event", "resets and losses", OF_GPU, SHAPE_INSTANT, true, { "_value", "process" } },
	[LOSS]      = { "loss", "event", "resets and losses", OF_GPU, SHAPE_INSTANT, true, { "_value", "process" } },
	{ 0 },
};
/* clang-format on */

static struct figure number(uint64_t value, enum basis basis)
{
	return (struct figure){ .unit = UNIT_COUNT,
				.basis = value == NO_TIME ? BASIS_UNKNOWN : basis,
				.number = value };
}

static struct figure measured(uint64_t value)
{
	return number(value, BASIS_MEASURED);
}

static struct figure real(double value)
{
	return (struct figure){ .unit = UNIT_REAL, .basis = BASIS_MEASURED, .real = value };
}

static struct figure text(const char *value)
{
	return (struct figure){ .unit = UNIT_TEXT,
				.basis = measured_if(value),
				.text = (char *)value };
}

static struct figure index_of(const struct process *process)
{
	return measured(process ? process->index : NO_TIME);
}

static struct item item_of(int track, const struct request *request, uint64_t begin_ns,
			   uint64_t end_ns)
{
	return (struct item){ &tracks[track],
			      tracks[track].kind,
			      begin_ns,
			      end_ns,
			      request->serial,
			      track != REQUEST,
			      request->process,
			      request->engine,
			      .values = { measured(request->ctx ?: NO_TIME),
					  measured(request->seqno) } };
}

static void on_slice(void *context, const struct slice *slice)
{
	const struct request *request = slice->request;
	struct phrase name = phrase_marked(phrase_process(request->process),
					   slice_basis(slice) == BASIS_INFERRED);
	struct item item = item_of(RUN, request, slice->start_ns, slice->end_ns);
	struct picture *picture = context;

	item.name = name.text;
	item.engine = slice->engine;
	item.is_exclusive = slice->engine->is_counted && !slice->engine->is_unplaced;
	item.values[2] = text(basis_name(slice_basis(slice)));
	picture->draw(picture, &item);
}

static void on_unplaced(void *context, const struct engine *engine, const struct request *request,
			uint64_t time_ns, uint64_t length_ns)
{
	struct item item = item_of(UNPLACED, request, time_ns - MIN(time_ns, length_ns), time_ns);
	struct picture *picture = context;

	item.engine = engine;
	picture->draw(picture, &item);
}

static struct figure since_submit(const struct request *request, uint64_t time_ns, enum basis basis)
{
	return number(time_ns != NO_TIME && time_ns >= request->submit_ns ?
			      time_ns - request->submit_ns :
			      NO_TIME,
		      basis);
}

/* An instant on the dependent's engine, which joins the flows of the two requests. */
static void draw_dependencies(struct picture *picture, const struct request *request)
{
	for (unsigned int i = 0; i < request->dependency_count; i++) {
		const struct request *other = request->dependencies[i].request;
		struct item item;

		if (!other || other->complete_ns == NO_TIME)
			continue;
		item = item_of(DEPENDENCY, request, other->complete_ns, other->complete_ns);
		item.serial = other->serial;
		item.dependent_serial = request->serial;
		item.values[2] = measured(other->ctx);
		item.values[3] = measured(other->seqno);
		picture->draw(picture, &item);
	}
}

static void on_request(void *context, const struct request *request)
{
	struct item item = item_of(SUBMIT, request, request->submit_ns, request->submit_ns);
	struct picture *picture = context;

	picture->draw(picture, &item);

	draw_dependencies(picture, request);
	item = item_of(REQUEST, request, request->submit_ns, request->complete_ns);
	if (request->complete_ns == NO_TIME)
		item.name = "request (unfinished)";
	else if (!request->complete_basis)
		item.name = "request (until retired)";
	item.values[2] = since_submit(request, request->ready_ns, BASIS_MEASURED);
	item.values[3] = since_submit(request, request->start_ns, request->start_basis);
	item.values[4] = number(request->run_ns, request->run_basis);
	item.values[5] = measured(request->preemptions ?: NO_TIME);
	item.values[6] = text(basis_name(request->complete_basis));
	item.values[7] = text(request->guilty ? "of a reset" : NULL);
	item.values[8] = text(request->job ? i915_trace_name_of(FIELD(JOB), request->job) : NULL);
	picture->draw(picture, &item);
}

/* "CTX:SEQNO:RIVAL" for each request, where the rival is a process's index or empty. It is "" if the awaited request is all. */
static struct sentence chain_of(const struct wait *wait)
{
	struct sentence out = { "" };

	for (size_t i = 0; i < wait->chain_length && strlen(out.text) < sizeof(out.text) - 40;
	     i++) {
		const struct link *link = &wait->chain[i];
		const struct process *rival = i ? link->rival : wait->rivals->process;

		if (!link->engine || (wait->chain_length == 1 && !rival))
			continue;
		TEXT_APPEND(out.text, "%s%u:%u:", *out.text ? " " : "", link->ctx, link->seqno);
		if (rival)
			TEXT_APPEND(out.text, "%u", rival->index);
	}
	return out;
}

static void on_wait(void *context, const struct wait *wait)
{
	struct sentence explanation = wait_explanation(wait), chain = chain_of(wait);
	struct item item = {
		&tracks[WAIT],
		wait->unfinished ? "wait (unfinished)" : "wait",
		wait->begin_ns,
		wait->end_ns,
		wait->serial,
		false,
		wait->process,
		wait->engine,
		wait->tid,
		.values = { measured(wait->ctx ?: NO_TIME), measured(wait->seqno),
			    text(explanation.text),
			    text(wait->via ? i915_trace_name_of(FIELD(VIA), wait->via) : NULL),
			    text(wait_cause(wait)), measured(wait->began_earlier),
			    text(*chain.text ? chain.text : NULL), measured(wait->unfinished) }
	};
	struct picture *picture = context;

	picture->draw(picture, &item);
	if (!wait->unfinished)
		picture->draw(picture,
			      &(struct item){ &tracks[WAKE_UP], "wake-up", wait->end_ns,
					      wait->end_ns, wait->serial, .is_linked = true });
}

static void on_batch(void *context, const struct span_batch *batch, const struct span_match *match)
{
	struct picture *picture = context;

	for (const struct span *span = batch->spans; span < batch->spans + batch->count; span++) {
		enum basis names_request = measured_if(match && !span->depth);

		picture->draw(picture,
			      &(struct item){
				      &tracks[SPAN], span->name, span->begin_ns, span->end_ns,
				      match ? match->serial : 0, false,
				      match ? match->process : NULL, match ? match->engine : NULL,
				      .values = { number(match ? match->ctx : 0, names_request),
						  number(match ? match->seqno : 0, names_request),
						  text(span->name), measured(span->self_ns),
						  measured(batch->frame) },
				      .batch = batch, .span = span });
	}
}

static void on_frame(void *context, const struct paced_frame *paced)
{
	const struct frame *frame = &paced->frame;
	const char *name = frame->is_dropped ? "frame (dropped)" :
			   paced->is_hitch   ? "hitch" :
					       "frame";
	struct sentence explanation = paced->is_hitch ? hitch_explanation(paced) :
							(struct sentence){ "" };
	struct phrase screen = phrase_screen(frame->screen), owner = phrase_process(frame->process);
	enum basis names_request = measured_if(frame->ctx);
	uint64_t end_ns = frame->shown_ns != NO_TIME ? frame->shown_ns :
			  frame->done_ns != NO_TIME  ? frame->done_ns :
						       frame->present_ns;
	struct item item = { &tracks[FRAME],
			     name,
			     frame->begin_ns,
			     end_ns,
			     frame->serial,
			     false,
			     frame->process,
			     .values = {
				     number(frame->ctx, names_request),
				     number(frame->seqno, names_request), text(name),
				     measured(paced->gap_ns), number(frame->busy_ns, frame->basis),
				     measured(paced->missed ?: NO_TIME), text(hitch_cause(paced)),
				     text(paced->is_hitch ? explanation.text : NULL),
				     measured((frame->shown_ns == NO_TIME ? frame->present_ns :
									    frame->shown_ns) -
					      frame->begin_ns),
				     index_of(hitch_rival(paced)),
				     measured(frame->shown_ns == NO_TIME ?
						      NO_TIME :
						      frame->shown_ns - frame->begin_ns) } };
	struct picture *picture = context;

	picture->draw(picture, &item);
	if (!frame->is_direct || frame->shown_ns == NO_TIME)
		return;

	/* After its program's last frame, only the first refresh is known to have shown it. */
	item.track = &tracks[SCREEN];
	item.name = owner.text;
	item.screen = frame->screen;
	item.begin_ns = frame->shown_ns;
	item.end_ns = frame->shown_ns + (paced->displayed_ns == NO_TIME ?
						 frame->screen->refresh_ns :
						 paced->displayed_ns);
	item.is_linked = frame->serial;
	item.values[2] = text(screen.text);
	item.values[3] = measured(frame->vblank);
	item.values[4] = measured(paced->displayed_ns);
	picture->draw(picture, &item);
}

static void on_memory(void *context, const struct process *process, uint64_t begin_ns,
		      uint64_t end_ns, uint64_t bytes)
{
	struct picture *picture = context;

	picture->draw(picture,
		      &(struct item){ &tracks[MEMORY], "memory", begin_ns, end_ns,
				      .process = process, .values = { real((double)bytes) } });
}

static void on_counter(void *context, const struct counter_row *row,
		       const struct counter_point *point)
{
	struct picture *picture = context;

	picture->draw(picture,
		      &(struct item){ &tracks[COUNTER], row->name,
				      point->time_ns - point->period_ns, point->time_ns,
				      .values = { real(point->value), measured(row->index) },
				      .counter = row });
}

static void on_event(void *context, const struct event *event)
{
	bool is_loss = event->id == I915_TRACE_LOSS;
	unsigned int field = is_loss ? FIELD(LOST) : FIELD(GUILTY);
	struct item item = { &tracks[is_loss ? LOSS : RESET],
			     event_types[event->id].name,
			     event->time_ns,
			     event->time_ns,
			     .values = { number(event_get(event, field),
						measured_if(event_has(event, field))),
					 text(event->comm) },
			     .event = event };
	struct picture *picture = context;

	if (event->id == I915_TRACE_FREQUENCY) {
		item.track = &tracks[FREQUENCY];
		item.values[0] = real((double)event->value[FIELD(MHZ)]);
	}
	picture->draw(picture, &item);
}

void picture_observe(struct picture *picture, struct report *report)
{
	picture->report = report;
	report->observer = (struct report_observer){ on_slice,	  on_request, on_wait,	on_batch,
						     on_counter,  on_event,   on_frame, on_memory,
						     on_unplaced, picture };
}
