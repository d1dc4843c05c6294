// SPDX-License-Identifier: MIT
#include "analysis/frames/pacing.h"

#define HELD_MAX 4096
/* For each screen, how many of its latest idle vblanks are remembered as counted. */
#define CLAIMS 1024

struct held_frame {
	struct paced_frame paced;
	bool has_gap;
	struct gap gap;
	uint64_t first_idle; /* the screen's count of idle vblanks as the gap began */
	struct held_frame *prev, *next;
};

/* One program on one screen. */
struct pace {
	uint64_t key;
	struct held_frame *held;
	size_t held_count;
	size_t gap_count; /* among those */
	struct gap past[NEIGHBOURS];
	uint64_t past_count;

	uint64_t epoch;
	struct frame shown; /* the latest; its shown_ns is NO_TIME if there is none */
	struct held_frame *shown_held; /* or NULL */
	struct gap longest_dropped; /* since then */
	UT_hash_handle hh;
};

static uint64_t own_ns(const uint64_t parts_ns[FRAME_PARTS])
{
	return parts_ns[FRAME_SUBMISSION] + frame_gpu_ns(parts_ns);
}

static void keep_longer(struct gap *gap, const struct frame *frame)
{
	if (gap->has_drops && own_ns(gap->parts_ns) >= own_ns(frame->parts_ns))
		return;
	memcpy(gap->parts_ns, frame->parts_ns, sizeof(gap->parts_ns));
	gap->rival = frame->rival;
	gap->producer = frame->producer;
}

static void measure_gap(const struct pace *pace, struct held_frame *held)
{
	struct paced_frame *paced = &held->paced;
	const struct frame *frame = &paced->frame;
	struct gap *gap = &held->gap;
	uint64_t excused_ns = frame->compositing_ns + frame->compositors_rival.time_ns;

	*gap = pace->longest_dropped;
	keep_longer(gap, frame);
	gap->length_ns = paced->gap_ns = frame->shown_ns - pace->shown.shown_ns;
	gap->vblanks = MAX((int32_t)(frame->vblank - pace->shown.vblank), 0);
	if (gap->has_drops)
		gap->parts_ns[FRAME_AFTER] = gap->length_ns -
					     MIN(gap->length_ns, own_ns(gap->parts_ns));
	/* Its program may have been drawing for another screen meanwhile. */
	if (!gap->has_drops && frame->begin_ns > pace->shown.shown_ns)
		gap->parts_ns[FRAME_SUBMISSION] = MAX(gap->parts_ns[FRAME_SUBMISSION],
						      frame->begin_ns - pace->shown.shown_ns);
	held->first_idle = pace->shown.idle_vblanks;

	/* A long time after it was done is that of a hidden window. */
	paced->ends_rest = gap->parts_ns[FRAME_SUBMISSION] + gap->parts_ns[FRAME_AFTER] >
			   REST_NS + excused_ns;
	held->has_gap = !paced->ends_rest;
}

static void link_to_previous(struct pace *pace, struct held_frame *held)
{
	struct paced_frame *paced = &held->paced;
	const struct frame *frame = &paced->frame;

	if (pace->epoch != frame->epoch)
		pace->shown.shown_ns = NO_TIME;
	pace->epoch = frame->epoch;

	if (frame->is_dropped) {
		paced->ends_rest = frame->interval_ns > REST_NS;
		keep_longer(&pace->longest_dropped, frame);
		pace->longest_dropped.has_drops = true;
		return;
	}
	if (frame->shown_ns != NO_TIME && pace->shown.shown_ns <= frame->shown_ns) {
		measure_gap(pace, held);
		if (pace->shown_held)
			pace->shown_held->paced.displayed_ns = paced->gap_ns;
	}
	pace->shown = *frame;
	pace->shown_held = held;
	pace->longest_dropped = (struct gap){ 0 };
}

/* Two programs may miss the same vblank, which the screen missed once. */
static uint64_t claim_idle(struct pacing *pacing, const struct held_frame *held)
{
	const struct frame *frame = &held->paced.frame;
	uint64_t **claimed = &pacing->claimed[frame->screen->index];
	uint64_t count = MIN(held->paced.missed, frame->idle_vblanks - held->first_idle),
		 left = count;

	for (uint64_t i = 0; i < MIN(count, CLAIMS); i++) {
		uint64_t idle = frame->idle_vblanks - i;

		*claimed = *claimed ?: xalloc(CLAIMS * sizeof(**claimed));
		left -= (*claimed)[idle % CLAIMS] == idle;
		(*claimed)[idle % CLAIMS] = idle;
	}
	return left;
}

static void judge(struct pacing *pacing, struct pace *pace, struct held_frame *held)
{
	size_t count = MIN(pace->past_count, NEIGHBOURS), most = count + NEIGHBOURS;
	struct gap neighbours[2 * NEIGHBOURS];

	memcpy(neighbours, pace->past, sizeof(pace->past));
	for (const struct held_frame *later = held->next; later && count < most;
	     later = later->next)
		if (later->has_gap)
			neighbours[count++] = later->gap;
	verdict_give(&held->paced, &held->gap, neighbours, count, &pacing->clock);
	held->paced.screen_missed = claim_idle(pacing, held);
	pace->past[pace->past_count++ % NEIGHBOURS] = held->gap;
	pace->gap_count--;
}

static void advance(struct pacing *pacing, struct pace *pace, uint64_t now_ns)
{
	struct held_frame *held, *next;

	DL_FOREACH_SAFE(pace->held, held, next) {
		const struct frame *frame = &held->paced.frame;
		uint64_t time_ns = frame->shown_ns == NO_TIME ? frame->present_ns : frame->shown_ns;
		uint64_t needed_ns = MAX(pacing->delay_ns,
					 pace->gap_count > NEIGHBOURS ? 0 : REST_NS);

		if (now_ns != NO_TIME && pace->held_count <= HELD_MAX &&
		    now_ns - MIN(now_ns, time_ns) < needed_ns)
			break;
		if (held->has_gap)
			judge(pacing, pace, held);
		pacing->on_frame(pacing->context, &held->paced);
		if (pace->shown_held == held)
			pace->shown_held = NULL;
		DL_DELETE(pace->held, held);
		pace->held_count--;
		free(held);
	}
}

void pacing_add(struct pacing *pacing, const struct frame *frame)
{
	struct pace *pace = hash_find(pacing->paces, frame_key(frame));
	struct held_frame *held = xalloc(sizeof(*held));

	if (!pace) {
		pace = xalloc(sizeof(*pace));
		pace->key = frame_key(frame);
		pace->shown.shown_ns = NO_TIME;
		hash_add(pacing->paces, pace);
	}
	held->paced = (struct paced_frame){ *frame, NO_TIME, .displayed_ns = NO_TIME };
	link_to_previous(pace, held);
	DL_APPEND(pace->held, held);
	pace->held_count++;
	pace->gap_count += held->has_gap;
	advance(pacing, pace, frame->present_ns);
}

void pacing_add_clock(struct pacing *pacing, struct interval period, double mhz)
{
	pacing->clock.items[pacing->clock.count++ % CLOCK_SAMPLES] = (struct clock_sample){ period,
											    mhz };
}

void pacing_advance(struct pacing *pacing, uint64_t now_ns)
{
	for (struct pace *pace = pacing->paces; pace; pace = pace->hh.next)
		advance(pacing, pace, now_ns);
}

/* Call pacing_advance() with NO_TIME first. */
void pacing_free(struct pacing *pacing)
{
	hash_free(pacing->paces, free);
	for (size_t i = 0; i < SCREENS_MAX; i++)
		free(pacing->claimed[i]);
}
