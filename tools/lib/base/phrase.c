// SPDX-License-Identifier: MIT
#include "base/phrase.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

struct phrase phrase_count(uint64_t count)
{
	struct phrase phrase;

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

struct phrase phrase_group(const char *name, uint64_t members)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.128s (%" PRIu64 " process%s)",
		 *name ? name : "unknown", members, members == 1 ? "" : "es");
	return phrase;
}
