// SPDX-License-Identifier: MIT
#include "model/request.h"

#include "base/text.h"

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
