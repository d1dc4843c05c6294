// SPDX-License-Identifier: MIT
#include "monitor/fdinfo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static struct engine_use *class_after(struct fdinfo *fdinfo, const char *key, const char *prefix)
{
	const char *name = text_after(key, prefix);

	for (int class = 0; name && class < ENGINE_CLASSES; ++class)
		if (!strcmp(name, engine_classes[class].name) ||
		    !strcmp(name, engine_classes[class].fdinfo))
			return &fdinfo->classes[class];
	return NULL;
}

static void parse_memory(struct fdinfo *fdinfo, const char *key, uint64_t value, const char *unit)
{
	static const char *const kinds[] = { MEMORY_KIND_NAMES };
	double scale = strstr(unit, "GiB") ? 1 << 30 :
		       strstr(unit, "MiB") ? 1 << 20 :
		       strstr(unit, "KiB") ? 1 << 10 :
					     1;

	for (int kind = 0; kind < MEMORY_KINDS; kind++) {
		const char *name = text_after(key, kinds[kind]);
		struct region *region;

		if (!name || *name++ != '-' || text_after(name, "cycles-"))
			continue;
		region = memory_region(&fdinfo->memory, name, strlen(name));
		if (region)
			region->bytes[kind] = scale * (double)value;
	}
}

bool fdinfo_parse(char *text, struct fdinfo *fdinfo)
{
	bool has_id = false;
	char *line;

	*fdinfo = (struct fdinfo){ 0 };
	while ((line = strtok_r(text, "\r\n", &text))) {
		const char *key = text_after(strsep(&line, ":"), "drm-");
		struct engine_use *use;
		uint64_t value;
		char *unit;

		if (!key || !line)
			continue;
		value = strtoull(line, &unit, 10);
		if (unit == line && strcmp(key, "pdev") != 0)
			continue;

		if (!strcmp(key, "pdev")) {
			sscanf(line, "%31s", fdinfo->address);
		} else if (!strcmp(key, "client-id")) {
			fdinfo->client_id = value;
			has_id = true;
		} else if ((use = class_after(fdinfo, key, "engine-capacity-"))) {
			use->capacity = value;
		} else if ((use = class_after(fdinfo, key, "total-cycles-"))) {
			use->total_cycles = value;
		} else if ((use = class_after(fdinfo, key, "engine-") ?:
					  class_after(fdinfo, key, "cycles-"))) {
			use->busy = value;
			use->known = true;
		} else {
			parse_memory(fdinfo, key, value, unit);
		}
	}
	return has_id && *fdinfo->address;
}
