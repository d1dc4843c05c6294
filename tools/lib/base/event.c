// SPDX-License-Identifier: MIT
#include "base/event.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"

#define EVENT_TYPE(id, ...)		  [I915_TRACE_##id] = { __VA_ARGS__ },
#define FIELD_TYPE(name, key, style, ...) { key, I915_TRACE_STYLE_##style },

const struct event_type event_types[EVENT_ID_LIMIT] = { I915_TRACE_EVENTS(EVENT_TYPE)
								IMPORTED_EVENTS(EVENT_TYPE) };
const struct field_type field_types[FIELD_COUNT] = { I915_TRACE_FIELDS(FIELD_TYPE)
							     IMPORTED_FIELDS(FIELD_TYPE) };

const struct engine_class engine_classes[] = {
	{ "rcs", "render", "Render/3D", "RCS" },
	{ "bcs", "copy", "Blitter", "BCS" },
	{ "vcs", "video", "Video", "VCS" },
	{ "vecs", "video-enhance", "VideoEnhance", "VECS" },
	{ "ccs", "compute", "Compute", "CCS" },
};

const char *engine_class_name(unsigned int engine)
{
	unsigned int class = I915_TRACE_ENGINE_CLASS(engine);

	return class < ENGINE_CLASSES ? engine_classes[class].name : NULL;
}

const char *engine_name(char out[ENGINE_NAME_SIZE], unsigned int engine)
{
	unsigned int instance = I915_TRACE_ENGINE_INSTANCE(engine);
	uint8_t class = I915_TRACE_ENGINE_CLASS(engine);

	if (instance == I915_TRACE_INSTANCE_VIRTUAL)
		snprintf(out, ENGINE_NAME_SIZE, "virtual");
	else if (class == ENGINE_CLASS_RING)
		snprintf(out, ENGINE_NAME_SIZE, "ring%u", instance);
	else if (engine_class_name(engine))
		snprintf(out, ENGINE_NAME_SIZE, "%s%u", engine_class_name(engine), instance);
	else
		snprintf(out, ENGINE_NAME_SIZE, "class%u:%u", class, instance);
	return out;
}

static bool has_own_name(unsigned int engine, const char *text)
{
	unsigned int class = I915_TRACE_ENGINE_CLASS(engine);
	char name[ENGINE_NAME_SIZE], numbers[2 * ENGINE_NAME_SIZE];

	if (class == ENGINE_CLASS_RING)
		snprintf(numbers, sizeof(numbers), "%u", I915_TRACE_ENGINE_INSTANCE(engine));
	else
		snprintf(numbers, sizeof(numbers), "%u:%u", class,
			 I915_TRACE_ENGINE_INSTANCE(engine));
	return !strcmp(text, numbers) || !strcasecmp(text, engine_name(name, engine));
}

int engine_parse(const char *text)
{
	for (unsigned int id = ENGINE_ID_FIRST; id < ENGINE_ID_LIMIT; id++)
		if (has_own_name(id, text))
			return (int)id;
	return -1;
}

bool engine_is_called(unsigned int engine, const char *text)
{
	unsigned int class = I915_TRACE_ENGINE_CLASS(engine);

	return has_own_name(engine, text) ||
	       (class < ENGINE_CLASSES && (!strcasecmp(text, engine_classes[class].name) ||
					   !strcasecmp(text, engine_classes[class].fdinfo) ||
					   !strcasecmp(text, engine_classes[class].title)));
}

/* A newer module's loss and mask records may name ids that we do not know. */
const char *event_name(char out[EVENT_NAME_SIZE], unsigned int id)
{
	if (id == I915_TRACE_PROMPT_COMPLETION)
		snprintf(out, EVENT_NAME_SIZE, I915_TRACE_PROMPT_WORD);
	else if (id < EVENT_ID_LIMIT && event_types[id].name)
		snprintf(out, EVENT_NAME_SIZE, "%s", event_types[id].name);
	else
		snprintf(out, EVENT_NAME_SIZE, "id%u", id);
	return out;
}
