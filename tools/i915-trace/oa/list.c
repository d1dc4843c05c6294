// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"
#include "base/text.h"
#include "oa/metric_xml.h"

static const char usage[] =
	"usage: i915-trace oa list [SET] [--metrics XML]\n"
	"\n"
	"Lists the metric sets, or one of them, with their counters and units.\n"
	"\n"
	"  -m, --metrics XML  one of IGT's oa-*.xml files, or their folder\n";

static void print_cell(struct writer *writer, const char *before, int width, const char *raw)
{
	char text[TEXT_SIZE(128)];

	text_escape(text, sizeof(text), raw);
	writer_printf(writer, "%s%-*s", before, width, text);
}

static void print_set(struct writer *writer, const struct metric_set *set)
{
	print_cell(writer, "", 38, set->symbol);
	print_cell(writer, " ", 10, set->chipset);
	print_cell(writer, " ", 0, set->name);
	for (size_t i = 0; i < set->metric_count; i++) {
		print_cell(writer, "\n  ", 36, set->metrics[i].symbol);
		print_cell(writer, " ", 10, set->metrics[i].units);
		print_cell(writer, " ", 0, set->metrics[i].name);
	}
	writer_printf(writer, "\n");
}

static int run(int argc, char **argv)
{
	static const struct option options[] = { { "metrics", required_argument, NULL, 'm' },
						 { 0 } };
	struct metric_set *sets;
	const char *path = NULL;
	static struct writer writer;
	bool found = false;
	int err;

	while (cli_option(argc, argv, "m:", options) != -1)
		path = optarg;

	writer_init(&writer, STDOUT_FILENO);
	sets = metric_set_built_in(0, NULL);
	err = metric_sets_load(path, &sets->next);
	for (const struct metric_set *set = sets; !err && set; set = set->next) {
		if (!argv[optind] || !strcmp(argv[optind], set->symbol)) {
			print_set(&writer, set);
			found = true;
		}
	}
	if (!err && !found)
		err = fail(ENOENT,
			   "no metric set is called '%s'\nTo list the sets, leave out the name.",
			   argv[optind]);
	if (!err && !sets->next)
		warning("no metric XML was found\nFor more sets, give --metrics one of IGT's oa-*.xml files.");
	metric_sets_free(sets);
	return cli_finish_output(&writer, err);
}

const struct command oa_list_command = { "oa list", NULL, usage, run };
