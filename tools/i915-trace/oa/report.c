// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"
#include "base/unpack.h"
#include "oa/file.h"
#include "oa/metric_xml.h"
#include "output/oa.h"
#include "recording/part_reader.h"

static const char usage[] =
	"usage: i915-trace oa report FILE|- [OPTION]...\n"
	"\n"
	"Adds up what oa record, record --oa or i915-perf-recorder wrote.\n"
	"\n"
	"  -m, --metrics XML    one of IGT's oa-*.xml files, or their folder\n"
	"  -f, --format FORMAT  text (the default), json or csv\n"
	"  -o, --output FILE    instead of standard output\n"
	"  -c, --by-context     for each hardware context too\n"
	"  -i, --interval TIME  a series, with a row for each such time; 0 for each report\n"
	"      --raw            the A, B and C deltas in place of metrics\n"
	"      --check          count intervals in which a counter outran the GPU's clock\n"
	"      --layout NAME    read the reports as this OA format\n";

struct job {
	const char *path;
	const char *metrics;
	const char *output;
	const char *layout;
	bool raw;
	bool has_format;
	const struct input *input;
	const struct chunks *chunks; /* of a recording, or NULL */
	uint64_t interval_ns;

	struct oa_file file;
	struct oa_split split;
	struct oa_printer printer;
};

static const char *const formats[] = {
	[OA_TEXT] = "text", [OA_JSON] = "json", [OA_CSV] = "csv", NULL
};

static int parse_option(struct job *job, int option)
{
	int format;

	switch (option) {
	case 'f':
		format = cli_parse_format(optarg, formats);
		job->printer.format = format;
		job->has_format = true;
		return MIN(format, 0);
	case 'i':
		job->printer.has_series = true;
		return cli_parse_duration("--interval", optarg, &job->interval_ns);
	case 'm':
		job->metrics = optarg;
		break;
	case 'o':
		job->output = optarg;
		break;
	case 'L':
		job->layout = optarg;
		break;
	default:
		job->split.by_context |= option == 'c';
		job->split.check |= option == 'C';
		job->raw |= option == 'R';
	}
	return 0;
}

static int parse_arguments(struct job *job, int argc, char **argv)
{
	static const struct option options[] = {
		{ "metrics", required_argument, NULL, 'm' },
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		{ "by-context", no_argument, NULL, 'c' },
		{ "interval", required_argument, NULL, 'i' },
		{ "raw", no_argument, NULL, 'R' },
		{ "check", no_argument, NULL, 'C' },
		{ "layout", required_argument, NULL, 'L' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "m:f:o:ci:", options)) != -1)
		if (parse_option(job, option))
			return -1;
	job->path = argv[optind];
	if (!job->has_format) {
		int format = cli_format_of_name(job->output, formats);

		if (format < 0)
			return -1;
		job->printer.format = format;
	}
	if (job->printer.has_series && job->split.by_context && job->printer.format != OA_JSON)
		return fail(EINVAL, "only json has room for both --interval and --by-context");
	return argc - optind == 1 ?
		       0 :
		       fail(EINVAL, "oa report reads one file, or - for standard input");
}

/* Finds the recording's set by UUID. Falls back to the built-in set, which is first in @sets. */
static int choose_set(const struct job *job, const struct metric_set *sets,
		      const struct metric_set **chosen)
{
	const struct oa_device *device = &job->file.device;

	for (*chosen = sets; *chosen; *chosen = (*chosen)->next)
		if (job->raw || !strcasecmp((*chosen)->uuid, device->set_uuid))
			return 0;
	if (job->metrics)
		return fail(ENOENT,
			    "%s has no set with the recording's UUID, %s, which is a %.64s of %s\n"
			    "Give that GPU's XML, or none for the built-in metrics.",
			    job->metrics, device->set_uuid, device->set_name,
			    job->file.platform->chipsets);

	warning("no XML was found for the set %.64s, so these are the built-in metrics\nFor the rest, give --metrics IGT's oa-*.xml for %s.",
		device->set_name, job->file.platform->chipsets);
	*chosen = sets;
	return 0;
}

static void on_stretch(void *context, const struct oa_deltas *deltas, uint64_t start_ticks,
		       uint32_t hardware_id)
{
	struct job *job = context;
	uint64_t time_ns;

	oa_print_stretch(&job->printer, deltas,
			 oa_file_cpu_ns(&job->file, start_ticks, &time_ns) ? &time_ns : NULL,
			 hardware_id);
}

static void tell_doubts(const struct job *job, const struct equations *equations)
{
	const struct oa_split *split = &job->split;
	const struct oa_file *file = &job->file;
	char name[16];

	if (!split->total.intervals)
		warning("%s has %" PRIu64 " reports, and figures need two in a row",
			file->input->name, file->reports);
	if (file->lost_buffers || file->lost_reports)
		warning("%s has %" PRIu64 " lost buffers, whose time is left out, and %" PRIu64
			" notes of lost reports\nRecord with a longer --period.",
			file->input->name, file->lost_buffers, file->lost_reports);
	if (file->backward_steps)
		warning("%s goes back in time at %" PRIu64 " reports; no delta is taken there",
			file->input->name, file->backward_steps);
	if (file->off_rate_steps)
		warning("%s has a clock that did not keep the rate in its header, so times and rates may be wrong\n"
			"A suspend does that too, and is harmless.",
			file->input->name);
	if (split->has_too_many_contexts)
		warning("contexts after the first %d count as no context", OA_CONTEXTS_MAX);
	if (split->impossible)
		warning("%" PRIu64
			" intervals have a count that the GPU's clock makes impossible; the first is number %" PRIu64
			", in %s",
			split->impossible, split->first_impossible,
			oa_value_name(name, job->file.format, split->first_impossible_value));

	for (size_t i = 0; i < equations->result_count; i++)
		if (equations->results[i].was_implausible)
			warning("%.64s is above 100%%, which is implausible; it is shown as counted",
				equations->results[i].metric->symbol);
}

static int add_up(struct job *job, const struct metric_set *set)
{
	struct oa_summary summary = { &job->file.device, set, .split = &job->split };
	struct oa_split *split = &job->split;
	struct oa_file *file = &job->file;
	struct oa_report report;
	uint64_t start_ns;
	int ret = 0;

	split->format = file->format;
	split->device = &file->device;
	split->stretch = job->printer.has_series ? on_stretch : NULL;
	split->stretch_ticks = (__uint128_t)job->interval_ns * file->device.timestamp_hz / NS_PER_S;
	split->context = job;
	if (split->check && (!file->device.max_hz || !file->device.eus)) {
		warning("%s lacks the top frequency or the topology, so it cannot be checked",
			file->input->name);
		split->check = false;
	}

	oa_print_begin(&job->printer);
	while (!job->printer.writer->error && (ret = oa_file_next(file, &report)) > 0) {
		if (file->reports == 1 && oa_file_cpu_ns(file, report.ticks, &start_ns))
			summary.start_ns = &start_ns;
		oa_split_add(split, &report);
	}
	oa_split_finish(split);

	summary.reports = file->reports;
	summary.lost_reports = file->lost_reports;
	summary.lost_buffers = file->lost_buffers;
	summary.is_cut_short = file->is_cut_short || job->input->is_cut_short ||
			       job->input->stopped || (job->chunks && !job->chunks->is_complete);
	oa_print_end(&job->printer, &summary);
	tell_doubts(job, job->printer.equations);
	oa_split_free(split);
	return MIN(ret, 0);
}

static int report_on(struct job *job)
{
	struct metric_set *sets = job->raw ? metric_set_raw(job->file.format) :
					     metric_set_built_in(job->file.device.pci_id,
								 job->file.format);
	int err = job->raw ? 0 : metric_sets_load(job->metrics, &sets->next);
	struct equations equations = { 0 };
	const struct metric_set *set = sets;

	err = err ?: choose_set(job, sets, &set);
	err = err ?: equations_compile(&equations, set, &job->file.device, job->file.format);
	err = err ?: cli_open_draft(job->printer.writer, job->output);
	job->printer.equations = &equations;
	if (!err) {
		err = add_up(job, set);
		err = cli_close_draft(job->printer.writer, job->output,
				      cli_interrupted() && job->output ? cli_fail_interrupted() :
									 err);
	}
	job->printer.equations = NULL;
	equations_free(&equations);
	metric_sets_free(sets);
	return err;
}

static int open_and_report(struct job *job, struct input *input)
{
	static struct part_input part;
	ssize_t have = input_unpack(input) ?: input_fill(input, sizeof(CHUNK_MAGIC));
	int err;

	job->input = input;
	if (have < 0)
		return (int)have;
	if (!chunks_begin_here(input))
		return oa_file_open(&job->file, input, job->layout) ?: report_on(job);

	part_open(&part, input, PART_OA);
	job->chunks = &part.chunks;
	err = part_check(&part)						 ?:
		      oa_file_open(&job->file, &part.input, job->layout) ?:
									   report_on(job);
	part_close(&part);
	return err;
}

static int run(int argc, char **argv)
{
	static struct writer writer;
	static struct input input;
	static struct job job = { .printer.writer = &writer };
	int err;

	if (parse_arguments(&job, argc, argv))
		return cli_usage_failure();
	if (input_open(&input, job.path))
		return cli_failure();

	writer_init(&writer, STDOUT_FILENO);
	cli_watch_input(&input);
	err = open_and_report(&job, &input);
	input_close(&input);
	return cli_finish_output(&writer, err);
}

const struct command oa_report_command = { "oa report", NULL, usage, run };
