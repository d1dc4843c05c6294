// SPDX-License-Identifier: MIT
#include <errno.h>
#include <unistd.h>

#include "analysis/memory/summary.h"
#include "base/error.h"
#include "cli.h"
#include "output/inventory.h"
#include "output/report.h"

static const char usage[] =
	"usage: i915-trace memory [OPTION]...\n"
	"\n"
	"Says who holds the GPUs' buffers now. To find a leak, use record and report.\n"
	"\n"
	"  -d, --device DEV     only this GPU: a card number, a device node or a PCI address\n"
	"      --by WHAT        process (the default), name, cgroup, or buffer for the largest\n"
	"  -f, --format FORMAT  text (the default), json or csv\n"
	"      --no-module      use fdinfo, the fallback when the module is unavailable\n";

static const char *const format_names[] = { "text", "json", "csv", NULL };
static void (*const printers[])(const struct figure *summary,
				struct writer *writer) = { inventory_print_text, report_print_json,
							   inventory_print_csv };

struct arguments {
	const char *device;
	enum grouping by;
	int format;
	bool without_module;
};

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "by", required_argument, NULL, 'B' },
		{ "format", required_argument, NULL, 'f' },
		{ "no-module", no_argument, NULL, 'N' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "d:f:", options)) != -1) {
		if (option == 'd')
			arguments->device = optarg;
		if (option == 'f')
			arguments->format = cli_parse_format(optarg, format_names);
		arguments->without_module |= option == 'N';
		if (arguments->format < 0 ||
		    (option == 'B' && grouping_parse(optarg, GROUP_BY_THREAD, &arguments->by)))
			return -1;
	}
	return optind == argc ?
		       0 :
		       fail(EINVAL,
			    "memory reads no file\nFor the memory in a recording, run: i915-trace report %s",
			    argv[optind]);
}

static int run(int argc, char **argv)
{
	static struct writer writer;
	struct arguments arguments = { 0 };
	struct gpu gpus[GPUS_MAX];
	struct figure *summary;
	int count;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();
	count = gpu_select(arguments.device, gpus);
	if (count < 0 ||
	    memory_summary_take(gpus, count, arguments.by, arguments.without_module, &summary))
		return cli_failure();

	writer_init(&writer, STDOUT_FILENO);
	printers[arguments.format](summary, &writer);
	/* CSV has no place for these. */
	if (printers[arguments.format] == inventory_print_csv)
		for_each_row(note, summary, "notes")
			warning("%s", note->text);
	figure_free(summary);
	return cli_finish_output(&writer, 0);
}

const struct command memory_command = { "memory", "say who holds the GPU's memory", usage, run };
