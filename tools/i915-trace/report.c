// SPDX-License-Identifier: MIT
#include "output/report.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"
#include "source/reorder.h"

static const char usage[] =
	"usage: i915-trace report FILE|- [OPTION]...\n"
	"\n"
	"Says who used the GPU and what was slow, from an i915_trace stream, a trace.dat,\n"
	"the text of perf script, ftrace or trace-cmd report, or Mesa's u_trace.\n"
	"\n"
	"  -f, --format FORMAT    text (the default), json, or classic for trace.pl's lines\n"
	"  -o, --output FILE      instead of standard output\n"
	"      --engine NAME      only this engine, such as rcs0; may be repeated\n"
	"      --process PID|NAME only this process\n"
	"      --from TIME, --to TIME\n"
	"                         only this part, counted from the start: 1.5, 1500ms\n"
	"  -i, --ignore-ring N    leave out ring N, or an engine by name or CLASS:INSTANCE\n"
	"  -d, --avg-delay-stats  add mean delays to the classic lines\n";

enum {
	OPTION_ENGINE = 256,
	OPTION_PROCESS,
	OPTION_FROM,
	OPTION_TO
};

struct arguments {
	const char *path;
	const char *output;
	const char *format;
	bool delays;
	struct report_filter filter;
};

static int choose_engines(struct report_filter *filter, const char *names, bool wanted)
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
	case OPTION_PROCESS:
		filter->process = optarg;
		return 0;
	case OPTION_FROM:
		return cli_parse_duration(optarg, &filter->from_ns);
	case OPTION_TO:
		if (cli_parse_duration(optarg, &filter->to_ns))
			return -1;
		return filter->to_ns ? 0 : fail(EINVAL, "--to must be after the start");
	default:
		return choose_engines(filter, optarg, option == OPTION_ENGINE);
	}
}

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		{ "engine", required_argument, NULL, OPTION_ENGINE },
		{ "process", required_argument, NULL, OPTION_PROCESS },
		{ "from", required_argument, NULL, OPTION_FROM },
		{ "to", required_argument, NULL, OPTION_TO },
		{ "ignore-ring", required_argument, NULL, 'i' },
		{ "avg-delay-stats", no_argument, NULL, 'd' },
		{ 0 },
	};
	const char *format;
	int option;

	while ((option = cli_option(argc, argv, "f:o:i:d", options)) != -1)
		if (parse_option(arguments, option))
			return -1;

	arguments->path = argv[optind];
	format = arguments->format;
	if (argc - optind != 1)
		return fail(EINVAL, "report reads one file, or - for standard input");
	if (arguments->filter.to_ns && arguments->filter.to_ns <= arguments->filter.from_ns)
		return fail(EINVAL, "--to must be after --from");
	if (strcmp(format, "text") != 0 && strcmp(format, "json") != 0 &&
	    strcmp(format, "classic") != 0)
		return fail(EINVAL, "no format is called '%s'\nThere are: text, json, classic",
			    format);
	return 0;
}

/* An interrupt ends the input, so that a live stream can be piped in. */
static bool before_read(void *context, int fd)
{
	(void)context;
	return !cli_interrupted() && cli_wait_readable(fd);
}

static void on_batch(void *report, const struct span_batch *batch)
{
	report_add_batch(report, batch);
}

static int analyse(struct report *report, struct source *source)
{
	struct reorder *reorder = reorder_new(source);
	const struct event *event;
	int ret;

	source->sink = (struct source_sink){ .batch = on_batch, .context = report };
	while ((ret = reorder_next(reorder, &event)) > 0) {
		ret = report_add(report, event, reorder_ids_seen(reorder, event->device));
		if (ret)
			break;
	}

	report->kind = source->kind;
	report->simulated = source->simulated;
	report->damaged_lines = source->damaged_lines;
	report->unpaired_marks = source->unpaired_marks;
	report->late_events = reorder_late(reorder);
	reorder_free(reorder);
	return ret ?: report_finish(report);
}

static void print_classic(const struct arguments *arguments, const struct report *report,
			  struct writer *writer)
{
	char *notes[REPORT_NOTES_MAX];
	size_t count = report_notes(report, notes);

	report_print_classic(report, writer, arguments->delays);

	/* trace.pl's lines have no room to say how they are known. */
	if (report->total.busy_basis == BASIS_INFERRED)
		warning("these figures are inferred, not measured");
	for (size_t i = 0; i < count; i++) {
		if (report->total.busy_basis != BASIS_MEASURED || report->lost_events)
			warning("%s", notes[i]);
		free(notes[i]);
	}
}

static int print(const struct arguments *arguments, const struct report *report,
		 struct writer *writer)
{
	int err = cli_open_output(writer, arguments->output, arguments->path);

	if (err)
		return err;
	if (!strcmp(arguments->format, "json"))
		report_print_json(report, writer);
	else if (!strcmp(arguments->format, "classic"))
		print_classic(arguments, report, writer);
	else
		report_print_text(report, writer);
	return 0;
}

static int run(int argc, char **argv)
{
	static struct arguments arguments = { .format = "text" };
	static struct writer writer;
	struct report *report;
	struct source *source;
	struct input input;
	int err;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();
	if (input_open(&input, arguments.path))
		return cli_failure();

	writer_init(&writer, STDOUT_FILENO);
	cli_catch_interrupts();
	input.wait = before_read;
	err = source_open(&input, &source);
	if (!err) {
		report = report_new(&arguments.filter);
		err = analyse(report, source);
		source->close(source);
		if (!err && cli_interrupted())
			warning("interrupted: this covers what had been read");
		err = err ?: print(&arguments, report, &writer);
		report_free(report);
	}
	input_close(&input);
	return cli_finish_output(&writer, err);
}

const struct command report_command = { "report", "say who used the GPU and what was slow", usage,
					run };
