// SPDX-License-Identifier: MIT
#include "filter.h"

#include <errno.h>

#include "base/error.h"

int filter_parse_option(struct report_filter *filter, int option, const char *value)
{
	if (option == OPTION_ENGINE)
		return report_filter_choose_engines(filter, value, true);
	if (option == OPTION_BY)
		return grouping_parse(value, GROUP_BY_BUFFER, &filter->by);
	if (option == OPTION_PROCESS)
		return process_choice_add(&filter->processes, value);
	if (cli_parse_duration(NULL, value,
			       option == OPTION_FROM ? &filter->from_ns : &filter->to_ns))
		return -1;

	if (option == OPTION_TO && !filter->to_ns)
		return fail(EINVAL, "--to must be after the start");
	return filter->to_ns && filter->to_ns <= filter->from_ns ?
		       fail(EINVAL, "--to must be after --from") :
		       0;
}
