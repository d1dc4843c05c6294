// SPDX-License-Identifier: MIT
#include "analysis/frames/presents.h"

#include <math.h>

#include "analysis/frames/hitch_explanation.h"
#include "analysis/ranking.h"

const struct column display_columns[] = {
	{ "name", "", -23, "", NULL },
	{ "refresh_ns", "refresh", 8, "refresh", NULL },
	{ "flips", "flips", 7, "flips", NULL },
	{ "missed", "missed vblanks", 15, "missed vblanks", NULL },
	{ 0 },
};

const struct column present_columns[] = {
	{ "_label", "", -23, "", NULL },
	{ "screen", .page_heading = "screen" },
	{ "count", "frames", 6, "frames", NULL },
	{ "dropped", "dropped", 7, "dropped", NULL },
	{ "fps", "fps", 6, "fps", NULL },
	{ "low_1_percent_fps", "1% low", 6, "1% low", NULL },
	{ "frame_time.p50_ns", .page_heading = "frame time p50" },
	{ "frame_time.p99_ns", .page_heading = "p99" },
	{ "to_display.p50_ns", "to screen", 9, "to screen p50", NULL },
	{ "hitch_count", "hitches", 7, "hitches", NULL },
	{ "bound", "bound", 7, "bound by", NULL },
	{ 0 },
};

const struct column hitch_columns[] = {
	{ "explanation", .page_heading = "" },
	{ "time_ns", .page_heading = "", .link_length = "duration_ns" },
	{ 0 },
};

void presents_add_flip(struct presents *presents, const struct screen *screen)
{
	presents->screens[screen->index].screen = screen;
	presents->screens[screen->index].flips++;
}

static uint64_t lateness_of(const struct paced_frame *paced)
{
	return paced->gap_ns - paced->usual_gap_ns;
}

static size_t kept_hitches(const struct presenter *presenter)
{
	return MIN(presenter->hitch_count, WORST_HITCHES);
}

static void add_hitch(struct presenter *presenter, const struct paced_frame *paced)
{
	size_t place = kept_hitches(presenter);

	if (presenter->hitch_count++ < WORST_HITCHES)
		presenter->hitches = xappend(presenter->hitches, place, sizeof(*paced));
	for (; place && lateness_of(paced) > lateness_of(&presenter->hitches[place - 1]); place--)
		if (place < WORST_HITCHES)
			presenter->hitches[place] = presenter->hitches[place - 1];
	if (place < WORST_HITCHES)
		presenter->hitches[place] = *paced;
}

void presents_add(struct presents *presents, const struct paced_frame *paced)
{
	const struct frame *frame = &paced->frame;
	struct presenter *presenter = hash_find(presents->presenters, frame_key(frame));

	if (!presenter) {
		presenter = xalloc(sizeof(*presenter));
		*presenter = (struct presenter){ frame_key(frame), frame->process,
						 .screen = frame->screen };
		hash_add(presents->presenters, presenter);
	}
	presenter->count++;
	presenter->dropped += frame->is_dropped;
	presenter->missed += paced->missed;
	presenter->bounds[paced->bound]++;
	presenter->compositor = frame->is_dropped ? presenter->compositor : frame->compositor;
	presents->screens[frame->screen->index].screen = frame->screen;
	presents->screens[frame->screen->index].missed += paced->screen_missed;
	if (paced->is_hitch)
		add_hitch(presenter, paced);

	if (frame->shown_ns != NO_TIME &&
	    frame->parts_ns[FRAME_AFTER] <=
		    REST_NS + frame->compositing_ns + frame->compositors_rival.time_ns)
		histogram_add(&presenter->to_display,
			      frame->shown_ns - MIN(frame->present_ns, frame->shown_ns), false);
	if (frame->interval_ns != NO_TIME && !paced->ends_rest)
		histogram_add(&presenter->frame_time, frame->interval_ns, false);
	if (paced->gap_ns != NO_TIME && !paced->ends_rest)
		histogram_add(&presenter->on_screen, paced->gap_ns, false);
}

const struct paced_frame *presents_find_hitch(const struct presents *presents,
					      const struct process *process, uint64_t first,
					      uint64_t last)
{
	for (const struct presenter *presenter = presents->presenters; presenter;
	     presenter = presenter->hh.next)
		for (size_t i = 0; presenter->process == process && i < kept_hitches(presenter);
		     i++)
			if (presenter->hitches[i].frame.serial >= first &&
			    presenter->hitches[i].frame.serial <= last)
				return &presenter->hitches[i];
	return NULL;
}

static void describe_other(struct figure *row, const char *key, const struct process *process)
{
	struct figure *group = figure_group(row, key);

	group->basis = measured_if(process);
	figure_process(group, process);
}

static void describe_hitch(struct figure *row, const struct paced_frame *paced)
{
	const struct frame *frame = &paced->frame;

	figure_process(row, frame->process);
	figure_text(row, "screen", phrase_screen(frame->screen).text);
	figure_number(row, "time_ns", frame->shown_ns - paced->gap_ns, BASIS_MEASURED);
	figure_number(row, "duration_ns", paced->gap_ns, BASIS_MEASURED);
	figure_number(row, "usual_ns", paced->usual_gap_ns, BASIS_MEASURED);
	figure_number(row, "missed", paced->missed, BASIS_MEASURED);
	figure_number(row, "ctx", frame->ctx, measured_if(frame->ctx));
	figure_number(row, "seqno", frame->seqno, measured_if(frame->ctx));
	figure_text(row, "cause", hitch_cause(paced));
	figure_number(row, "cause_ns", paced->cause_ns, frame->basis);
	figure_number(row, "usual_cause_ns", paced->usual_cause_ns, frame->basis);
	figure_text(row, "basis", basis_name(frame->basis));
	describe_other(row, "rival", hitch_rival(paced));
	figure_text(row, "explanation", hitch_explanation(paced).text);
}

/* To a tenth. */
static double per_second(double count, uint64_t time_ns)
{
	return round(10 * count * NS_PER_S / (double)time_ns) / 10;
}

static void describe_presenter(struct figure *row, const struct presenter *presenter,
			       bool sees_drawing)
{
	static const char *const bound_names[] = { NULL, "cpu", "gpu", "display" };
	const struct histogram *times = &presenter->frame_time;
	enum bound bound = BOUND_CPU;
	struct figure *hitches;

	for (enum bound other = BOUND_GPU; other < BOUNDS; other++)
		bound = presenter->bounds[other] > presenter->bounds[bound] ? other : bound;

	figure_process(row, presenter->process);
	figure_text(row, "screen", phrase_screen(presenter->screen).text);
	describe_other(row, "compositor", presenter->compositor);
	figure_number(row, "count", presenter->count, BASIS_MEASURED);
	figure_number(row, "dropped", presenter->dropped, measured_if(sees_drawing));
	figure_number(row, "missed", presenter->missed, BASIS_MEASURED);
	figure_real(row, "fps", per_second((double)times->count, times->sum), BASIS_MEASURED);
	figure_real(row, "low_1_percent_fps",
		    times->count ? per_second(1, histogram_percentile(times, 99)) : NAN,
		    BASIS_MEASURED);
	figure_text(row, "bound",
		    presenter->bounds[bound] && sees_drawing ? bound_names[bound] : NULL);
	figure_distribution(row, "frame_time", times, true);
	figure_distribution(row, "on_screen", &presenter->on_screen, true);
	figure_distribution(row, "to_display", &presenter->to_display, true);
	figure_number(row, "hitch_count", presenter->hitch_count, BASIS_MEASURED);
	hitches = figure_list(row, "hitches");
	for (size_t i = 0; i < kept_hitches(presenter); i++)
		describe_hitch(figure_group(hitches, NULL), &presenter->hitches[i]);
}

static void describe_screens(const struct presents *presents, struct figure *list)
{
	for (const struct screen_row *item = presents->screens;
	     item < presents->screens + SCREENS_MAX; item++) {
		struct figure *row = item->screen ? figure_group(list, NULL) : NULL;

		if (!row)
			continue;
		figure_text(row, "name", phrase_screen(item->screen).text);
		figure_number(row, "device", item->screen->device, BASIS_MEASURED);
		figure_number(row, "refresh_ns", item->screen->refresh_ns,
			      measured_if(item->screen->refresh_ns));
		figure_number(row, "flips", item->flips, BASIS_MEASURED);
		figure_number(row, "missed", item->missed, BASIS_MEASURED);
	}
}

static int most_first(const struct presenter *a, const struct presenter *b)
{
	return COMPARE(b->count, a->count) ?: COMPARE(a->key, b->key);
}

static uint64_t lateness_at(const struct paced_frame *const *paced)
{
	return lateness_of(*paced);
}

void presents_describe(struct presents *presents, const struct scope *scope, struct figure *report)
{
	struct figure *screens = figure_list(report, "displays"),
		      *list = figure_list(report, "presents"),
		      *hitches = figure_list(report, "hitches");
	const struct paced_frame *worst[WORST_HITCHES];
	size_t count = 0;

	screens->basis = list->basis = hitches->basis = measured_if(presents_are_known(scope));
	if (!list->basis)
		return;
	describe_screens(presents, screens);
	HASH_SORT(presents->presenters, most_first);
	for (const struct presenter *presenter = presents->presenters; presenter;
	     presenter = presenter->hh.next) {
		describe_presenter(figure_group(list, NULL), presenter,
				   scope_has(scope, EVENT_BIT(ACCESS) | EVENT_BIT(SUBMIT)));
		presents->has_more_hitches |= presenter->hitch_count > WORST_HITCHES;
		for (const struct paced_frame *hitch = presenter->hitches;
		     hitch && hitch < presenter->hitches + kept_hitches(presenter); hitch++)
			ranking_offer(worst, count, &hitch, lateness_at);
	}
	for (size_t i = 0; i < count; i++)
		describe_hitch(figure_group(hitches, NULL), worst[i]);
}

static void free_presenter(struct presenter *presenter)
{
	histogram_free(&presenter->frame_time);
	histogram_free(&presenter->on_screen);
	histogram_free(&presenter->to_display);
	free(presenter->hitches);
	free(presenter);
}

void presents_free(struct presents *presents)
{
	hash_free(presents->presenters, free_presenter);
}
