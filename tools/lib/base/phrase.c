// SPDX-License-Identifier: MIT
#include "base/phrase.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "base/util.h"

const struct phrase phrase_unknown = { "-" };

struct phrase phrase_marked(struct phrase phrase, bool inferred)
{
	if (inferred) {
		memmove(phrase.text + 1, phrase.text, sizeof(phrase.text) - 1);
		phrase.text[0] = '~';
	}
	return phrase;
}

struct phrase phrase_count(uint64_t count, bool known)
{
	struct phrase phrase = phrase_unknown;

	if (known)
		snprintf(phrase.text, sizeof(phrase.text), "%" PRIu64, count);
	return phrase;
}

static struct phrase scaled(double value, double step, const char *const *units, size_t count)
{
	struct phrase phrase;
	size_t unit = 0;

	for (; value >= 999.5 && unit + 1 < count; unit++)
		value /= step;
	snprintf(phrase.text, sizeof(phrase.text), "%.*f %s",
		 !unit || value >= 99.95 ? 0 :
		 value >= 9.995		 ? 1 :
					   2,
		 value, units[unit]);
	return phrase;
}

struct phrase phrase_duration(uint64_t time_ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };

	return scaled((double)time_ns, 1000, units, ARRAY_SIZE(units));
}

struct phrase phrase_percentile(const struct histogram *histogram, unsigned int percent)
{
	if (!histogram->count)
		return phrase_unknown;
	return phrase_marked(phrase_duration(histogram_percentile(histogram, percent)),
			     histogram->inferred);
}

struct phrase phrase_text(const char *raw)
{
	struct phrase phrase;

	text_escape(phrase.text, sizeof(phrase.text), raw);
	return phrase;
}

struct phrase phrase_bytes(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };

	return scaled((double)bytes, 1024, units, ARRAY_SIZE(units));
}

struct phrase phrase_engine(const struct engine *engine, bool with_device)
{
	char name[ENGINE_NAME_SIZE] = "unknown";
	struct phrase phrase;

	if (engine->id)
		engine_name(name, engine->id);
	*phrase.text = '\0';
	if (with_device && engine->device != DEVICE_UNKNOWN)
		TEXT_APPEND(phrase.text, "card%u ", engine->device);
	TEXT_APPEND(phrase.text, "%s", name);
	if (engine_is_virtual(engine->id) && engine_class_name(engine->id))
		TEXT_APPEND(phrase.text, " %s", engine_class_name(engine->id));
	return phrase;
}

struct phrase phrase_process(const struct process *process)
{
	struct phrase phrase = { "driver or unknown" };
	char name[TEXT_SIZE(COMM_SIZE)];

	if (process) {
		text_escape(name, sizeof(name), process->name);
		snprintf(phrase.text, sizeof(phrase.text), "%s%s(%s %" PRIu64 ")", name,
			 *name ? " " : "", process->is_thread ? "tid" : "pid", process->pid);
	}
	return phrase;
}

const char *basis_name(enum basis basis)
{
	return basis == BASIS_MEASURED ? "measured" : basis == BASIS_INFERRED ? "inferred" : NULL;
}

struct part {
	uint64_t time_ns;
	const char *what;
	const struct rival *rival;
};

static int longest_first(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return COMPARE(second->time_ns, first->time_ns) ?: strcmp(first->what, second->what);
}

static uint64_t or_zero(uint64_t time_ns)
{
	return time_ns == NO_TIME ? 0 : time_ns;
}

struct sentence sentence_wait(const struct wait *wait)
{
	const struct rival *rivals = wait->rivals;
	uint64_t total = wait->end_ns - wait->begin_ns;
	struct part parts[] = {
		{ total, wait->basis == BASIS_UNKNOWN ? "queued or running" : "in the driver",
		  NULL },
		{ or_zero(wait->running_ns), "in its own execution", NULL },
		{ or_zero(wait->own_earlier_ns), "behind the same submitter's other requests",
		  NULL },
		{ rivals[0].time_ns, "behind ", &rivals[0] },
		{ rivals[1].time_ns, "behind ", &rivals[1] },
		{ or_zero(wait->others_ns) - rivals[0].time_ns - rivals[1].time_ns, "behind others",
		  NULL },
		{ or_zero(wait->dependencies_ns), "on its dependencies", NULL },
		{ or_zero(wait->waking_ns), "waking up", NULL },
	};
	struct sentence sentence = { "" };

	for (size_t i = 1; i < ARRAY_SIZE(parts); i++)
		parts[0].time_ns -= MIN(parts[0].time_ns, parts[i].time_ns);
	qsort(parts, ARRAY_SIZE(parts), sizeof(*parts), longest_first);

	TEXT_APPEND(sentence.text, "%s %s %s for request %u:%u on %s",
		    wait->process ? phrase_process(wait->process).text : "A process",
		    wait->unfinished	? "was still waiting after" :
		    wait->began_earlier ? "was waiting as the capture began, and for another" :
					  "waited",
		    phrase_duration(total).text, wait->ctx, wait->seqno,
		    phrase_engine(wait->engine, false).text);

	/* A part under 1% of the wait explains nothing. */
	for (size_t i = 0; i < ARRAY_SIZE(parts) && parts[i].time_ns > total / 100; i++)
		TEXT_APPEND(sentence.text, "%s %s %s%s", i ? "," : ":",
			    phrase_duration(parts[i].time_ns).text, parts[i].what,
			    parts[i].rival ? phrase_process(parts[i].rival->process).text : "");
	TEXT_APPEND(sentence.text, "%s.", wait->basis == BASIS_INFERRED ? " (inferred)" : "");
	return sentence;
}
