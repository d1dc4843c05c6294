// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"
#include "device/debugfs.h"

static const char usage[] =
	"usage: i915-trace events [-d DEV] [EVENTS]...\n"
	"\n"
	"Lists a GPU's events, after switching any that are given. This sets the default:\n"
	"it applies to every reader that has not chosen its own events.\n"
	"\n"
	"  -d, --device DEV  a card number, a device node or a PCI address\n"
	"\n"
	"  name, +name   on           '*'  all on       'object_*'  a glob\n"
	"  -name, !name  off          '!'  all off\n";

static void print_event(void *writer, const char *name, enum event_state state, const char *why)
{
	static const char *const states[] = { "off", "on", "unavailable: ", "absent: " };
	char *line = xasprintf("%-22s%s%s\n", name, states[state], why);

	writer_write(writer, line, strlen(line));
	free(line);
}

static bool is_option(const char *word)
{
	struct selection unused = { 0 };

	/* "-dependency" is an event, and "-d0" a device. */
	return !strncmp(word, "--", 2) || !strcmp(word, "-h") ||
	       (!strncmp(word, "-d", 2) && selection_parse(&unused, word));
}

static int run(int argc, char **argv)
{
	static const struct option options[] = { { "device", required_argument, NULL, 'd' },
						 { 0 } };
	struct selection selection = { 0 };
	const char *device = NULL;
	static struct writer writer;
	struct gpu gpu;
	int err;

	/* "-object_*" is an event selection, so pass only known options to getopt. */
	while (optind < argc) {
		if (!strcmp(argv[optind], "--"))
			optind++;
		else if (is_option(argv[optind]) && cli_option(argc, argv, "d:", options) == 'd')
			device = optarg;
		else if (selection_parse(&selection, argv[optind++]))
			return cli_usage_failure();
	}

	writer_init(&writer, STDOUT_FILENO);
	err = gpu_find(device, &gpu);
	if (!err && (selection.on || selection.off))
		err = debugfs_change_default(&gpu, &selection);
	if (!err)
		err = debugfs_list_events(&gpu, print_event, &writer);
	return cli_finish_output(&writer, err);
}

const struct command events_command = { "events", "list events, and switch them on and off", usage,
					run };
