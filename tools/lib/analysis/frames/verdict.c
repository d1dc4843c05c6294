// SPDX-License-Identifier: MIT
#include "analysis/frames/verdict.h"

#include <math.h>

#define NEIGHBOURS_MIN 4
#define HITCH_RATIO    1.75
#define HITCH_MIN_NS   (8 * NS_PER_MS)
/* A program whose frames are further apart draws when something happens, and keeps no pace. */
#define PACE_MAX_NS (100 * NS_PER_MS)
/* A commit must come about this long before its vblank. */
#define LATCH_NS (2 * NS_PER_MS)

#define LOW_CLOCK_SHARE 0.6
#define CLOCK_NEARBY_NS NS_PER_S

/* Film on a 60 Hz screen takes two and three vblanks by turns, so the median would make half of it late. */
static struct gap usual_of(const struct gap *neighbours, size_t count)
{
	uint64_t lengths_ns[2 * NEIGHBOURS], vblanks[2 * NEIGHBOURS];
	struct gap usual = { 0 };

	for (size_t i = 0; i < count; i++) {
		lengths_ns[i] = neighbours[i].length_ns;
		vblanks[i] = neighbours[i].vblanks;
	}
	usual.length_ns = nth_smallest(lengths_ns, count, (2 * count - 1) / 3);
	usual.vblanks = nth_smallest(vblanks, count, (2 * count - 1) / 3) ?: 1;
	return usual;
}

static void add_usual_parts(struct gap *usual, const struct gap *neighbours, size_t count)
{
	uint64_t parts_ns[2 * NEIGHBOURS];

	for (int part = 0; part < FRAME_PARTS; part++) {
		for (size_t i = 0; i < count; i++)
			parts_ns[i] = neighbours[i].parts_ns[part];
		usual->parts_ns[part] = nth_smallest(parts_ns, count, count / 2);
	}
}

static bool is_long(const struct gap *gap, const struct gap *usual)
{
	return (double)gap->length_ns >= HITCH_RATIO * (double)usual->length_ns &&
	       gap->length_ns - usual->length_ns >= HITCH_MIN_NS;
}

static uint64_t excess_ns(const struct gap *gap, const struct gap *usual, int part)
{
	return gap->parts_ns[part] - MIN(gap->parts_ns[part], usual->parts_ns[part]);
}

/* A frame that just misses a vblank waits for the next, and that wait is an effect and no cause. */
static int longest_excess(const struct gap *gap, const struct gap *usual, uint64_t refresh_ns)
{
	int longest = FRAME_SUBMISSION;

	for (int part = FRAME_EXECUTION; part < FRAME_AFTER; part++)
		if (excess_ns(gap, usual, part) > excess_ns(gap, usual, longest))
			longest = part;
	if (excess_ns(gap, usual, FRAME_AFTER) > excess_ns(gap, usual, longest) &&
	    excess_ns(gap, usual, FRAME_AFTER) + LATCH_NS > refresh_ns)
		return FRAME_AFTER;
	return longest;
}

static double highest_mhz(const struct clock_samples *clock, uint64_t begin_ns, uint64_t end_ns)
{
	double mhz = 0;

	for (size_t i = 0; i < MIN(clock->count, CLOCK_SAMPLES); i++)
		if (clock->items[i].period.end_ns > begin_ns &&
		    clock->items[i].period.start_ns < end_ns)
			mhz = fmax(mhz, clock->items[i].mhz);
	return mhz;
}

/* The clock is to blame only if the same work, at the nearby clock, would have been no hitch. */
static void consider_clock(struct paced_frame *paced, const struct clock_samples *clock)
{
	const struct frame *frame = &paced->frame;
	uint64_t middle_ns = frame->done_ns - MIN(frame->done_ns, paced->cause_ns / 2);

	if (frame->done_ns == NO_TIME)
		return;
	paced->mhz = highest_mhz(clock, middle_ns, middle_ns + 1);
	paced->usual_mhz = highest_mhz(clock, middle_ns - MIN(middle_ns, CLOCK_NEARBY_NS),
				       middle_ns + CLOCK_NEARBY_NS);
	if (paced->mhz > 0 && paced->mhz <= LOW_CLOCK_SHARE * paced->usual_mhz &&
	    (double)paced->cause_ns * paced->mhz / paced->usual_mhz <
		    HITCH_RATIO * (double)paced->usual_cause_ns)
		paced->cause = CAUSE_CLOCK;
}

static void name_cause(struct paced_frame *paced, const struct gap *gap, const struct gap *usual,
		       const struct clock_samples *clock)
{
	const struct frame *frame = &paced->frame;
	int part = paced->cause;

	paced->cause_ns = gap->parts_ns[part];
	paced->usual_cause_ns = usual->parts_ns[part];
	if (part == FRAME_QUEUE || part == FRAME_DEPENDENCY)
		paced->culprit = part == FRAME_QUEUE ? gap->rival : gap->producer;
	if (part == FRAME_EXECUTION)
		consider_clock(paced, clock);
	if (part == FRAME_AFTER && frame->compositor) {
		paced->cause = CAUSE_COMPOSITOR;
		if (frame->compositors_rival.process != frame->process &&
		    frame->compositors_rival.time_ns > excess_ns(gap, usual, part) / 3)
			paced->culprit = frame->compositors_rival;
	}
}

static enum bound bound_of(const struct gap *gap, uint64_t refresh_ns)
{
	uint64_t cpu_ns = gap->parts_ns[FRAME_SUBMISSION], gpu_ns = frame_gpu_ns(gap->parts_ns);

	if (!gap->has_drops &&
	    ((gap->vblanks == 1 &&
	      MAX(cpu_ns, gpu_ns) + gap->parts_ns[FRAME_AFTER] / 2 < refresh_ns) ||
	     gap->parts_ns[FRAME_AFTER] > refresh_ns + MAX(cpu_ns, gpu_ns)))
		return BOUND_DISPLAY;
	return gpu_ns > cpu_ns ? BOUND_GPU : BOUND_CPU;
}

/* However steady its pace, a program that the GPU holds back misses each vblank after its submit. */
static uint64_t missed_on_gpu(const struct gap *gap, uint64_t refresh_ns)
{
	uint64_t idle;

	if (!refresh_ns || frame_gpu_ns(gap->parts_ns) <= refresh_ns)
		return 0;
	idle = 1 + gap->parts_ns[FRAME_SUBMISSION] / refresh_ns;
	return gap->vblanks - MIN(gap->vblanks, idle);
}

void verdict_give(struct paced_frame *paced, const struct gap *gap, const struct gap *neighbours,
		  size_t count, const struct clock_samples *clock)
{
	uint64_t refresh_ns = paced->frame.screen->refresh_ns;
	struct gap usual;

	paced->bound = bound_of(gap, refresh_ns);
	paced->missed = missed_on_gpu(gap, refresh_ns);
	if (count < NEIGHBOURS_MIN)
		return;
	usual = usual_of(neighbours, count);
	paced->usual_gap_ns = usual.length_ns;
	if (gap->vblanks <= usual.vblanks && !is_long(gap, &usual))
		return;
	add_usual_parts(&usual, neighbours, count);
	paced->cause = longest_excess(gap, &usual, refresh_ns);

	if ((paced->cause == FRAME_SUBMISSION || paced->cause == FRAME_AFTER) &&
	    usual.length_ns > PACE_MAX_NS)
		return;
	/* A compositor draws only when a client has, so its pauses are the clients'. */
	if (paced->frame.is_composite && (paced->cause == FRAME_SUBMISSION ||
					  gap->parts_ns[FRAME_SUBMISSION] > gap->length_ns * 3 / 4))
		return;

	paced->missed = MAX(paced->missed, gap->vblanks - MIN(gap->vblanks, usual.vblanks));
	/* With three buffers, steady frames that are a little longer than a refresh skip a vblank now and then. */
	if (frame_gpu_ns(usual.parts_ns) > refresh_ns &&
	    excess_ns(gap, &usual, paced->cause) < LATCH_NS)
		return;
	if (excess_ns(gap, &usual, paced->cause) <
	    MIN(LATCH_NS, excess_ns(gap, &usual, FRAME_AFTER)))
		paced->cause = FRAME_AFTER;
	paced->is_hitch = is_long(gap, &usual);
	if (paced->is_hitch)
		name_cause(paced, gap, &usual, clock);
}
