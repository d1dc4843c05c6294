// SPDX-License-Identifier: MIT
#include "filter.h"

#include <errno.h>

#include "base/error.h"

int filter_choose_engines(struct report_filter *filter, const char *names, bool wanted)
{
	char *copy = xasprintf("%s", names), *rest = copy, *name;
	int id = 0;

	while (id >= 0 && (name = strsep(&rest, ","))) {
		id = engine_parse(name);
		if (id < 0)
			error_set(
				"no engine is called '%s'\nThey are named like rcs0, 2:1, ring0 or 0.",
				name);
		else if (filter->engines[id] != ENGINE_IGNORED)
			filter->engines[id] = wanted ? ENGINE_WANTED : ENGINE_IGNORED;
	}
	filter->only_some_engines |= wanted;
	free(copy);
	return id < 0;
}

int filter_parse_option(struct report_filter *filter, int option, const char *value)
{
	if (option == OPTION_ENGINE)
		return filter_choose_engines(filter, value, true);
	if (option == OPTION_PROCESS)
		filter->process = value;
	else if (cli_parse_duration(value,
				    option == OPTION_FROM ? &filter->from_ns : &filter->to_ns))
		return -1;

	if (option == OPTION_TO && !filter->to_ns)
		return fail(EINVAL, "--to must be after the start");
	return filter->to_ns && filter->to_ns <= filter->from_ns ?
		       fail(EINVAL, "--to must be after --from") :
		       0;
}
