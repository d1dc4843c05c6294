// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "cli.h"

static const char usage[] =
	"usage: i915-trace oa list   [SET] [--metrics XML]\n"
	"       i915-trace oa record [-d DEV] [-o FILE] [--set SET] [--metrics XML] [-- COMMAND...]\n"
	"       i915-trace oa report FILE|- [--metrics XML] [--format text|json|csv]\n"
	"\n"
	"Lists, records and adds up the GPU's hardware counters. Each takes --help.\n";

static int run(int argc, char **argv)
{
	static const struct command *const commands[] = { &oa_list_command, &oa_record_command,
							  &oa_report_command };

	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i]->name + strlen("oa "))) {
			cli_start(commands[i]);
			return commands[i]->run(argc - 1, argv + 1);
		}
	}
	if (argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) {
		fputs(usage, stdout);
		return EXIT_SUCCESS;
	}
	error_set("oa needs list, record or report");
	return cli_usage_failure();
}

const struct command oa_command = { "oa", "list, record and report hardware counters", usage, run };
