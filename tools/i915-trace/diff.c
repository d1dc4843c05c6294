// SPDX-License-Identifier: MIT
#include "output/diff.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "analysis.h"
#include "base/error.h"
#include "filter.h"

#define DEFAULT_PERCENT	 40
#define DEFAULT_FLOOR_NS (10 * NS_PER_US)

static const char usage[] =
	"usage: i915-trace diff OLD NEW [OPTION]...\n"
	"\n"
	"Compares two captures by engine, process and span. Exits with 1 if a figure has\n"
	"grown past its limit.\n"
	"\n"
	"  -t, --threshold PERCENT  the limit for run, latency and span (40)\n"
	"  -l, --limit METRIC=GROWTH\n"
	"                         in their place, or beside -t: latency_p99=20%, run=500us\n"
	"      --floor TIME       a time that grows by less is within any percentage (10us)\n"
	"  -f, --format FORMAT    text (the default) or json\n" FILTER_USAGE "\n"
	"Metrics: count, resets, busy, and the medians run, latency, wait and span, each also with _p99.\n";

struct arguments {
	char **paths;
	bool as_json;
	double threshold;
	uint64_t floor_ns;
	struct diff_limit limits[METRICS];
	bool was_given[METRICS];
	struct report_filter filter;
};

static int parse_percent(const char *text, double *percent)
{
	char *end;

	*percent = strtod(text, &end);
	if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(*percent) || *percent < 0)
		return fail(EINVAL, "'%s' is not a percentage", text);
	return 0;
}

/* An amount of NaN stands for the floor, until that is known. */
static int parse_limit(struct arguments *arguments, const char *text)
{
	const char *value = strchr(text, '=');
	uint64_t growth_ns;

	for (enum diff_metric metric = 0; value && metric < METRICS; metric++) {
		const char *name = diff_metric_names[metric];
		struct diff_limit *limit = &arguments->limits[metric];

		if (strlen(name) != (size_t)(value - text) ||
		    strncmp(name, text, value - text) != 0)
			continue;
		arguments->was_given[metric] = true;
		limit->amount = NAN;
		if (!metric_is_time(metric) || value[strlen(value) - 1] != 's')
			return parse_percent(value + 1, &limit->percent);
		if (cli_parse_duration(value + 1, &growth_ns))
			return -1;
		*limit = (struct diff_limit){ 0, (double)growth_ns };
		return 0;
	}
	return fail(EINVAL, "'%s' is not a metric and its growth, such as latency=20%%", text);
}

static int parse_option(struct arguments *arguments, int option)
{
	switch (option) {
	case 't':
		return parse_percent(optarg, &arguments->threshold);
	case 'l':
		return parse_limit(arguments, optarg);
	case 'F':
		return cli_parse_duration(optarg, &arguments->floor_ns);
	case 'f':
		arguments->as_json = !strcmp(optarg, "json");
		return cli_parse_format(optarg, (const char *[]){ "text", "json", NULL }) < 0;
	default:
		return filter_parse_option(&arguments->filter, option, optarg);
	}
}

static void complete_limits(struct arguments *arguments)
{
	bool has_limits = false;

	for (enum diff_metric metric = 0; metric < METRICS; metric++)
		has_limits |= !isnan(arguments->limits[metric].percent);
	if (!has_limits && isnan(arguments->threshold))
		arguments->threshold = DEFAULT_PERCENT;

	for (enum diff_metric metric = 0; metric < METRICS; metric++) {
		struct diff_limit *limit = &arguments->limits[metric];

		if (isnan(limit->percent) &&
		    (metric == METRIC_RUN || metric == METRIC_LATENCY || metric == METRIC_SPAN))
			limit->percent = arguments->threshold;
		if (isnan(limit->percent) && metric == METRIC_RESETS)
			limit->percent = 0;
		if (isnan(limit->amount))
			limit->amount = metric_is_time(metric) ? (double)arguments->floor_ns : 0;
	}
}

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "threshold", required_argument, NULL, 't' },
		{ "limit", required_argument, NULL, 'l' },
		{ "floor", required_argument, NULL, 'F' },
		{ "format", required_argument, NULL, 'f' },
		FILTER_OPTIONS,
		{ 0 },
	};
	int option;

	for (enum diff_metric metric = 0; metric < METRICS; metric++)
		arguments->limits[metric] = (struct diff_limit){ NAN, NAN };
	while ((option = cli_option(argc, argv, "t:l:f:", options)) != -1)
		if (parse_option(arguments, option))
			return -1;
	complete_limits(arguments);
	arguments->paths = argv + optind;
	return argc - optind == 2 ? 0 : fail(EINVAL, "diff reads two files");
}

static int add_side(struct diff *diff, const struct arguments *arguments, int side)
{
	struct report *report = report_new(&arguments->filter);
	int err = analyse(report, arguments->paths[side]);

	if (!err && cli_interrupted())
		err = fail(EINTR, "a part cannot be compared with a whole");
	if (!err && (report->lost_events > report->missed_probes || report->uncounted_gaps))
		warning("%s has lost events, so its figures are doubtful", arguments->paths[side]);
	if (!err)
		diff_add(diff, side, report);
	report_free(report);
	return err;
}

static int run(int argc, char **argv)
{
	static struct arguments arguments = { .threshold = NAN, .floor_ns = DEFAULT_FLOOR_NS };
	static struct writer writer;
	struct diff diff = { 0 };
	int err;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();

	writer_init(&writer, STDOUT_FILENO);
	err = add_side(&diff, &arguments, 0) ?: add_side(&diff, &arguments, 1);
	if (!err) {
		diff_judge(&diff, arguments.limits);
		(arguments.as_json ? diff_print_json : diff_print_text)(&diff, &writer);
	}
	/* A gate that has checked nothing must not pass. */
	if (!err && !diff.checked)
		err = fail(
			ENODATA,
			"the captures share no figure that has a limit\nCheck any --process or --engine against a report, or choose with --limit a metric that both have.");
	for (enum diff_metric metric = 0; !err && metric < METRICS; metric++)
		if (arguments.was_given[metric] && !diff.was_checked[metric])
			err = fail(ENODATA,
				   "nothing has %s in both captures, so its limit checks nothing",
				   diff_metric_names[metric]);
	diff_free(&diff);
	return cli_finish_output(&writer, err) ?: diff.over != 0;
}

const struct command diff_command = { "diff", "compare two captures, with limits for CI", usage,
				      run };
