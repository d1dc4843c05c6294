// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"
#include "device/module.h"

static const char usage[] =
	"usage: i915-trace load [PARAMETER=VALUE]...\n"
	"\n"
	"Loads the i915_trace module, and gives it the offsets in the running driver's\n"
	"structures. Other commands do this when they need to, and so does modprobe.\n";

static int run(int argc, char **argv)
{
	static const struct option no_options[] = { { 0 } };
	char *options = xasprintf("%s", "");
	int err;

	cli_option(argc, argv, "", no_options);
	for (; optind < argc; optind++) {
		char *longer = xasprintf("%s %s", options, argv[optind]);

		free(options);
		options = longer;
	}

	err = geteuid() ? fail(EPERM, MODULE_NEEDS_ROOT) : module_load(options);
	free(options);
	if (err)
		return cli_failure();
	/* With neither driver, this says what is missing. */
	for (size_t i = 0; i < DRIVER_COUNT; i++)
		if (driver_is_loaded(&drivers[i], "") || (!i && !driver_is_loaded(DRIVER_XE, "")))
			module_give_offsets(&drivers[i]);
	return EXIT_SUCCESS;
}

const struct command load_command = { "load", "load the kernel module", usage, run };
