// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis.h"
#include "base/error.h"
#include "filter.h"
#include "output/report.h"

static const char usage[] =
	"usage: i915-trace report FILE|- [OPTION]...\n"
	"\n"
	"Says who used the GPU and what was slow, from a recording, an i915_trace stream,\n"
	"a trace.dat, the text of perf script, ftrace or trace-cmd report, or Mesa's u_trace.\n"
	"\n"
	"  -f, --format FORMAT    text (the default), json, html, or classic for trace.pl's lines\n"
	"  -o, --output FILE      instead of standard output; .html or .json sets the format\n" FILTER_USAGE
	"      --by WHAT          a row for each process (the default), thread, name or cgroup\n"
	"  -i, --ignore-ring N    leave out ring N, or an engine by name or CLASS:INSTANCE\n"
	"  -d, --avg-delay-stats  add mean delays to the classic lines\n";

struct arguments {
	const char *path;
	const char *output;
	const char *format;
	bool delays;
	struct report_filter filter;
};

static int parse_option(struct arguments *arguments, int option)
{
	struct report_filter *filter = &arguments->filter;

	switch (option) {
	case 'f':
		arguments->format = optarg;
		return 0;
	case 'o':
		arguments->output = optarg;
		return 0;
	case 'd':
		arguments->delays = true;
		return 0;
	case 'i':
		return report_filter_choose_engines(filter, optarg, false);
	default:
		return filter_parse_option(filter, option, optarg);
	}
}

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		FILTER_OPTIONS,
		BY_OPTION,
		{ "ignore-ring", required_argument, NULL, 'i' },
		{ "avg-delay-stats", no_argument, NULL, 'd' },
		{ 0 },
	};
	static const char *const formats[] = { "text", "json", "classic", "html", NULL };
	int option, format;

	while ((option = cli_option(argc, argv, "f:o:i:d", options)) != -1)
		if (parse_option(arguments, option))
			return -1;

	arguments->path = argv[optind];
	if (argc - optind != 1)
		return fail(EINVAL, "report reads one file, or - for standard input");
	format = arguments->format ? cli_parse_format(arguments->format, formats) :
				     cli_format_of_name(arguments->output, formats);
	arguments->format = formats[MAX(format, 0)];
	return format < 0;
}

static void print_classic(const struct arguments *arguments, const struct report *report,
			  struct writer *writer)
{
	const struct figure *figures = report->figures;
	enum basis basis = figure_at(figures, "gpu.busy_ns")->basis;

	report_print_classic(figures, writer, arguments->delays);

	/* trace.pl's format cannot mark inferred or partial figures, so warn instead. */
	if (basis == BASIS_INFERRED)
		warning("these figures are inferred, not measured");
	if (basis == BASIS_MEASURED && figure_at(figures, "whole")->number &&
	    !report->scope.coverage.partial && !figure_at(figures, "filter")->basis)
		return;
	for_each_row(note, figures, "notes")
		warning("%s", note->text);
}

static int print(const struct arguments *arguments, const struct report *report,
		 struct writer *writer)
{
	int err = cli_open_draft(writer, arguments->output);

	if (err)
		return err;
	if (!strcmp(arguments->format, "json"))
		report_print_json(report->figures, writer);
	else if (!strcmp(arguments->format, "classic"))
		print_classic(arguments, report, writer);
	else
		report_print_text(report->figures, writer);
	return cli_close_draft(writer, arguments->output, 0);
}

static int run(int argc, char **argv)
{
	static struct arguments arguments;
	static struct writer writer;
	struct report *report;
	int err;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();

	writer_init(&writer, STDOUT_FILENO);
	report = report_new(&arguments.filter);
	if (!strcmp(arguments.format, "html"))
		err = analyse_to_picture(report, arguments.path, report_begin_html, &writer,
					 arguments.output);
	else
		err = analyse(report, arguments.path, arguments.output) ?:
			      print(&arguments, report, &writer);
	report_free(report);
	return cli_finish_output(&writer, err);
}

const struct command report_command = { "report", "say who used the GPU and what was slow", usage,
					run };
