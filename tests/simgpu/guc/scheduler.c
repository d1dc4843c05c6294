// SPDX-License-Identifier: MIT
/*
 * The GuC's scheduler. A context of a higher priority preempts, and those of one
 * priority take turns of their quantum. One that does not yield within its
 * timeout is reset. A parallel context takes and leaves all of its engines at once.
 */
#include "guc.h"

/* Where the hardware keeps the GuC's id for a context, which OA reports repeat. */
#define DESCRIPTOR_ID_SHIFT 39
#define SWITCHES_PER_TURN   16

#define for_each_member(i, context) for (unsigned int i = 0; (i) < (context)->width; (i)++)

static struct guc_context **running_on(struct guc *guc, const struct engine *engine)
{
	return &guc->running[engine - guc->gpu->engines];
}

void guc_unschedule(struct guc *guc, struct guc_context *context)
{
	if (context->is_waiting)
		TAILQ_REMOVE(&guc->waiting, context, link);
	context->is_waiting = false;
}

static bool has_work(struct guc *guc, const struct guc_context *context)
{
	for_each_member(i, context)
		if (context_has_work(guc->gpu, context->images[i]))
			return true;
	return false;
}

void guc_schedule(struct guc *guc, struct guc_context *context)
{
	struct guc_context *later;

	pthread_cond_signal(&guc->gpu->work);
	if (context->engines[0]) {
		for_each_member(i, context)
			context_reload_tail(context->engines[i]);
		return;
	}
	if (context->is_waiting || !context->is_enabled || !has_work(guc, context))
		return;

	context->is_waiting = true;
	TAILQ_FOREACH(later, &guc->waiting, link) {
		if (later->priority > context->priority) {
			TAILQ_INSERT_BEFORE(later, context, link);
			return;
		}
	}
	TAILQ_INSERT_TAIL(&guc->waiting, context, link);
}

/* Member N of a parallel context runs N logical instances after the first. */
static bool can_use(const struct guc_context *context, unsigned int member,
		    const struct engine *engine)
{
	return context->class == guc_class_of(engine) &&
	       (context->engine_mask << member & BIT(engine->info->logical_instance));
}

static bool wants(const struct guc_context *context, const struct engine *engine)
{
	for_each_member(i, context)
		if (can_use(context, i, engine))
			return true;
	return false;
}

static void switch_in(struct guc *guc, struct guc_context *context, struct engine *const *engines)
{
	uint32_t id = guc_id_of(guc, context);

	guc_unschedule(guc, context);
	context->switched_in_ticks = clock_ticks();
	context->asked_ticks = 0;
	context->idle_ticks = 0;
	for_each_member(i, context) {
		context->engines[i] = engines[i];
		*running_on(guc, engines[i]) = context;
		context_switch_in(engines[i],
				  (uint64_t)id << DESCRIPTOR_ID_SHIFT | context->images[i]);
		guc_usage_begin(guc, engines[i], context);
	}
}

/* A parallel context that finds only some of its engines idle keeps those from later contexts. */
static void fill_idle_engines(struct guc *guc)
{
	bool is_kept[ENGINES_MAX] = { false };
	struct guc_context *context, *next;
	struct gpu *gpu = guc->gpu;

	for (context = TAILQ_FIRST(&guc->waiting); context; context = next) {
		struct engine *engines[PARALLEL_WIDTH_MAX] = { NULL };
		unsigned int found = 0;

		next = TAILQ_NEXT(context, link);
		for_each_member(i, context) {
			for_each_guc_engine(engine, guc) {
				if (engines[i] || !can_use(context, i, engine) ||
				    is_kept[engine - gpu->engines] || *running_on(guc, engine))
					continue;
				is_kept[engine - gpu->engines] = true;
				engines[i] = engine;
				found++;
			}
		}
		if (found == context->width)
			switch_in(guc, context, engines);
	}
}

/* @leave saves the context that is on an engine, or throws it away. */
static void switch_out(struct guc *guc, struct guc_context *context,
		       void (*leave)(struct engine *engine))
{
	for_each_member(i, context) {
		struct engine *engine = context->engines[i];

		*running_on(guc, engine) = NULL;
		context->engines[i] = NULL;
		leave(engine);
		guc_usage_end(guc, engine, context);
	}
	if (context->owes_mode_done)
		guc_report_mode(guc, context);
	context->owes_mode_done = false;
	guc_schedule(guc, context);
}

/* The driver enables it again, once it has mended its image. */
static void reset_context(struct guc *guc, struct guc_context *context)
{
	context->is_enabled = false;
	guc_report_hang(guc, context);
	switch_out(guc, context, scheduler_reset);
}

static bool must_yield(struct guc *guc, const struct guc_context *context, uint64_t now_ticks)
{
	bool has_had_turn = context->quantum_ticks &&
			    now_ticks - context->switched_in_ticks >= context->quantum_ticks;
	const struct guc_context *rival;

	TAILQ_FOREACH(rival, &guc->waiting, link) {
		if (!context->idle_ticks && rival->priority >= context->priority + has_had_turn)
			break;
		for_each_member(i, context)
			if (wants(rival, context->engines[i]))
				return true;
	}
	return !context->is_enabled;
}

static bool is_preemptible(const struct guc_context *context)
{
	for_each_member(i, context)
		if (!context->engines[i]->preemptible && !engine_is_at_tail(context->engines[i]))
			return false;
	return true;
}

/* Runs a command on each of its engines that is not in @resting. Returns whether any ran. */
static bool step(struct guc_context *context, unsigned int *resting)
{
	bool has_run = false;

	for_each_member(i, context) {
		if ((*resting & BIT(i)) || engine_is_at_tail(context->engines[i]))
			continue;
		if (!streamer_step(context->engines[i]))
			*resting |= BIT(i);
		has_run = true;
	}
	return has_run;
}

/* Returns whether the context has left its engines. */
static bool run_context(struct guc *guc, struct guc_context *context)
{
	uint64_t now_ticks = clock_ticks();
	bool is_asked = must_yield(guc, context, now_ticks);
	unsigned int resting = 0, commands = 0;

	while (!(is_asked && is_preemptible(context)) && commands < COMMANDS_PER_TURN &&
	       step(context, &resting))
		commands++;

	context->asked_ticks = is_asked ? context->asked_ticks ?: now_ticks : 0;
	context->idle_ticks = resting || commands == COMMANDS_PER_TURN ? 0 :
			      commands				       ? now_ticks :
			      context->idle_ticks		       ?:
									 now_ticks;

	if ((is_asked && is_preemptible(context)) ||
	    (context->idle_ticks && now_ticks - context->idle_ticks >= guc->gpu->linger_ticks))
		switch_out(guc, context, context_switch_out);
	else if (is_asked && context->timeout_ticks &&
		 now_ticks - context->asked_ticks > context->timeout_ticks)
		reset_context(guc, context);
	return !context->engines[0];
}

static void run_engines(struct guc *guc)
{
	fill_idle_engines(guc);
	for_each_guc_engine(engine, guc) {
		struct guc_context *const *context = running_on(guc, engine);

		for (int i = 0;
		     i < SWITCHES_PER_TURN && *context && (*context)->engines[0] == engine; i++) {
			if ((*engine_reg(engine, RING_MI_MODE) & MI_MODE_STOP_RING) ||
			    !run_context(guc, *context))
				break;
			fill_idle_engines(guc);
		}
	}
}

static bool take_turn(struct gpu *gpu)
{
	bool is_busy = false;

	for (unsigned int gt = 0; gt < GTS_MAX && gpu->gucs[gt]; gt++)
		run_engines(gpu->gucs[gt]);
	for_each_engine(engine, gpu)
		is_busy |= *running_on(gpu->gucs[engine->info->gt], engine) != NULL;
	return is_busy;
}

/* The driver resets engines only with the GuC, which then forgets their contexts. */
static void engine_was_reset(struct engine *engine)
{
	*running_on(engine->gpu->gucs[engine->info->gt], engine) = NULL;
}

const struct submission guc_submission = { take_turn, engine_was_reset };
