// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "cli.h"

static const struct command *const commands[] = {
	&record_command, &report_command, &export_command, &diff_command,
	&top_command,	 &memory_command, &cat_command,	   &events_command,
	&oa_command,	 &doctor_command, &load_command,
};

static void usage(FILE *out)
{
	fputs("usage: i915-trace COMMAND [OPTION]...\n\n"
	      "Shows what an Intel GPU is doing, and why it is slow.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\nFor a command's options: i915-trace help COMMAND\n", out);
}

int main(int argc, char **argv)
{
	setlinebuf(stderr);
	if (!strcmp(program_invocation_short_name, TOP_ALIAS)) {
		cli_start(&top_command);
		return top_command.run(argc, argv);
	}
	if (argc < 2) {
		usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "help") && argc > 2) {
		memmove(argv + 1, argv + 2, (argc - 2) * sizeof(*argv));
		argv[argc - 1] = "--help";
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("i915-trace " VERSION);
		return EXIT_SUCCESS;
	}

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i]->name)) {
			cli_start(commands[i]);
			return commands[i]->run(argc - 1, argv + 1);
		}
	}
	error_set("no command is called '%s'", argv[1]);
	return cli_usage_failure();
}
