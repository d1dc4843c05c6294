// SPDX-License-Identifier: MIT
#include <errno.h>
#include <unistd.h>

#include "analysis.h"
#include "base/error.h"
#include "base/unpack.h"
#include "filter.h"
#include "recording/part_reader.h"

static const char usage[] =
	"usage: i915-trace export FILE|- [--format FORMAT] -o OUT [OPTION]...\n"
	"\n"
	"Converts a capture for other tools.\n"
	"\n"
	"  -f, --format FORMAT    perfetto (the default), from any capture; frames, for a CSV row for\n"
	"                         each frame; or, from a recording,\n"
	"                         stream for its raw events, oa for an i915-perf-recorder file,\n"
	"                         or error-state or kernel-log for a bug report about a hang\n"
	"  -o, --output FILE      where to; - is standard output\n"
	"\n"
	"For perfetto and frames:\n" FILTER_USAGE;

struct arguments {
	const char *path;
	const char *output;
	enum part part; /* PARTS means the whole capture, analysed */
	bool as_frames;
	struct report_filter filter;
};

static int parse_format(struct arguments *arguments, const char *format)
{
	arguments->as_frames = !strcmp(format, "frames");
	if (!strcmp(format, "perfetto") || arguments->as_frames)
		arguments->part = PARTS;
	else if (!strcmp(format, "stream") || !strcmp(format, "raw"))
		arguments->part = PART_EVENTS;
	else if (!strcmp(format, "oa"))
		arguments->part = PART_OA;
	else if (!strcmp(format, "error-state"))
		arguments->part = PART_ERROR_STATE;
	else if (!strcmp(format, "kernel-log"))
		arguments->part = PART_KERNEL_LOG;
	else
		return fail(
			EINVAL,
			"no format is called '%s'\nThere are: perfetto, frames, stream, oa, error-state, kernel-log",
			format);
	return 0;
}

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		FILTER_OPTIONS,
		{ 0 },
	};
	bool has_filter = false, has_format = false;
	int option;

	while ((option = cli_option(argc, argv, "f:o:", options)) != -1) {
		has_filter |= option >= OPTION_ENGINE;
		has_format |= option == 'f';
		if (option == 'o')
			arguments->output = optarg;
		else if (option == 'f' ? parse_format(arguments, optarg) :
					 filter_parse_option(&arguments->filter, option, optarg))
			return -1;
	}

	arguments->path = argv[optind];
	if (argc - optind != 1)
		return fail(EINVAL, "export reads one file, or - for standard input");
	if (!has_format) {
		int format = cli_format_of_name(arguments->output,
						(const char *[]){ "perfetto", "csv", NULL });

		if (format < 0)
			return -1;
		arguments->as_frames = format;
	}
	if (has_filter && arguments->part != PARTS)
		return fail(EINVAL, "only perfetto and frames can be filtered");
	if (!arguments->as_frames && (!arguments->output || !strcmp(arguments->output, "-")) &&
	    isatty(STDOUT_FILENO))
		return fail(EINVAL, "the result is not for a terminal, so give a file with -o");
	return 0;
}

static int copy_part(const struct arguments *arguments, struct input *input, struct writer *writer)
{
	static struct part_input part = { .marks_cut = true };
	ssize_t ret;

	cli_watch_input(input);
	ret = input_unpack(input) ?: input_fill(input, sizeof(CHUNK_MAGIC));
	if (ret < 0)
		return (int)ret;
	if (!chunks_begin_here(input))
		return fail(
			EINVAL,
			"%s is not a recording\nThis format needs a file from \"i915-trace record\".",
			input->name);

	part_open(&part, input, arguments->part);
	ret = part_check(&part) ?: cli_open_draft(writer, arguments->output);
	while (ret >= 0 && !writer->error && (ret = input_fill(&part.input, 1)) > 0) {
		writer_write(writer, part.input.next, ret);
		part.input.next += ret;
	}
	part_close(&part);
	return cli_close_draft(writer, arguments->output,
			       cli_interrupted() ? cli_fail_interrupted() : (int)MIN(ret, 0));
}

static int run(int argc, char **argv)
{
	static struct arguments arguments = { .part = PARTS };
	static struct writer writer;
	static struct input input;
	int err;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();

	writer_init(&writer, STDOUT_FILENO);
	if (arguments.part == PARTS) {
		struct report *report = report_new(&arguments.filter);

		err = analyse_to_picture(report, arguments.path,
					 arguments.as_frames ? report_begin_frames :
							       report_begin_perfetto,
					 &writer, arguments.output);
		report_free(report);
	} else if (!(err = input_open(&input, arguments.path))) {
		err = copy_part(&arguments, &input, &writer);
		input_close(&input);
	}
	return cli_finish_output(&writer, err);
}

const struct command export_command = { "export", "convert a capture for Perfetto and other tools",
					usage, run };
