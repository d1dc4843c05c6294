// SPDX-License-Identifier: MIT
#include "analysis/frames/hitch_explanation.h"

#include "base/text.h"

const char *hitch_cause(const struct paced_frame *paced)
{
	static const char *const names[CAUSES] = {
		[FRAME_SUBMISSION] = "submission", [FRAME_EXECUTION] = "execution",
		[FRAME_QUEUE] = "queue",	   [FRAME_DEPENDENCY] = "dependency",
		[FRAME_AFTER] = "display",	   [CAUSE_COMPOSITOR] = "compositor",
		[CAUSE_CLOCK] = "clock",	   [FRAME_UNEXPLAINED] = "driver",
	};

	if (paced->cause == FRAME_UNEXPLAINED && paced->frame.busy_ns == NO_TIME)
		return NULL;
	return paced->is_hitch ? names[paced->cause] : NULL;
}

const struct process *hitch_rival(const struct paced_frame *paced)
{
	if (!paced->is_hitch)
		return NULL;
	return paced->culprit.process			?:
		       paced->cause == CAUSE_COMPOSITOR ? paced->frame.compositor :
							  NULL;
}

struct phrase phrase_screen(const struct screen *screen)
{
	struct phrase phrase = { "" };

	TEXT_APPEND(phrase.text, "crtc%u", screen->number);
	return phrase;
}

static struct phrase name_of(const struct process *process, const char *otherwise)
{
	return process ? phrase_process(process) : phrase_text(otherwise);
}

static void put_compositor(struct sentence *out, const struct paced_frame *paced, const char *times)
{
	TEXT_APPEND(out->text,
		    "the compositor, %s, was late. It showed the finished frame after %s",
		    phrase_process(paced->frame.compositor).text, times);
	if (paced->culprit.process)
		TEXT_APPEND(out->text, ", and spent %s of that behind %s",
			    phrase_duration(paced->culprit.time_ns).text,
			    phrase_process(paced->culprit.process).text);
	else if (paced->frame.compositing_ns > paced->cause_ns / 2)
		TEXT_APPEND(out->text, ", and spent %s of that in its own GPU work",
			    phrase_duration(paced->frame.compositing_ns).text);
}

static void put_cause(struct sentence *out, const struct paced_frame *paced)
{
	struct phrase times = phrase_duration(paced->cause_ns);

	TEXT_APPEND(times.text, " (usually %s)", phrase_duration(paced->usual_cause_ns).text);
	switch (paced->cause) {
	case FRAME_SUBMISSION:
		TEXT_APPEND(out->text, "the program submitted it late, after %s", times.text);
		break;
	case FRAME_EXECUTION:
		TEXT_APPEND(out->text, "its own GPU work was long, at %s", times.text);
		break;
	case FRAME_QUEUE:
		TEXT_APPEND(
			out->text, "it queued behind %s for %s",
			name_of(paced->culprit.process, "the driver or an unknown process").text,
			times.text);
		break;
	case FRAME_DEPENDENCY:
		TEXT_APPEND(out->text, "it waited for the work of %s for %s",
			    name_of(paced->culprit.process, "another driver or an unknown process")
				    .text,
			    times.text);
		break;
	case FRAME_AFTER:
		TEXT_APPEND(out->text, "it was ready, and the kernel flipped it late, after %s",
			    times.text);
		break;
	case CAUSE_COMPOSITOR:
		put_compositor(out, paced, times.text);
		break;
	case CAUSE_CLOCK:
		TEXT_APPEND(
			out->text,
			"the GPU's clock was low, at %.0f MHz (nearby %.0f), and its work took %s",
			paced->mhz, paced->usual_mhz, times.text);
		break;
	default:
		TEXT_APPEND(out->text, "it was %s for %s",
			    paced->frame.busy_ns == NO_TIME ? "queued or running" : "in the driver",
			    times.text);
	}
}

struct sentence hitch_explanation(const struct paced_frame *paced)
{
	bool is_of_gpu = paced->cause != FRAME_SUBMISSION && paced->cause != FRAME_AFTER &&
			 paced->cause != CAUSE_COMPOSITOR;
	struct sentence out = { "" };

	TEXT_APPEND(out.text, "A frame of %s took %s, among frames of %s: ",
		    phrase_process(paced->frame.process).text, phrase_duration(paced->gap_ns).text,
		    phrase_duration(paced->usual_gap_ns).text);
	put_cause(&out, paced);
	TEXT_APPEND(out.text, ".%s",
		    is_of_gpu && paced->frame.basis == BASIS_INFERRED ? " That time is inferred." :
									"");
	return out;
}
