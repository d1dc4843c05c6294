// SPDX-License-Identifier: MIT
#include "output/diff.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "analysis.h"
#include "base/error.h"
#include "filter.h"

#define DEFAULT_PERCENT	 40
#define DEFAULT_FLOOR_NS (10 * NS_PER_US)
/* Memory that grows by less is within any percentage. */
#define FLOOR_BYTES (1 << 20)

static const char usage[] =
	"usage: i915-trace diff [OLD] NEW [OPTION]...\n"
	"\n"
	"Compares two captures by engine, process, span and screen, or holds one to bounds.\n"
	"Exits with 1 if a figure is past its limit, or if a capture cannot be trusted.\n"
	"\n"
	"  -t, --threshold PERCENT  the limit for run, latency, span and frame (40)\n"
	"  -l, --limit METRIC=GROWTH\n"
	"                         limit one metric: latency_p99=20%, run=500us;\n"
	"                         without -t, this replaces the default limits\n"
	"      --floor TIME       a time that grows by less is within any percentage (10us)\n"
	"      --max METRIC=VALUE a ceiling for NEW: latency_p99=20ms, busy=80%\n"
	"      --min METRIC=VALUE the least that NEW must have: count=60\n"
	"      --accept LIST      do not fail on these: cut, loss, status, reset, gone, fewer\n"
	"  -f, --format FORMAT    text (the default), json, junit or html\n"
	"  -o, --output FILE      instead of standard output; .json, .xml or .html sets the format\n" FILTER_USAGE
	"      --by WHAT          compare processes by name (the default), thread or cgroup\n"
	"\n"
	"Metrics: count, resets, missed (vblanks), busy, and the medians run, latency, wait, span\n"
	"and frame, each also with _p99. memory_peak and memory_growth are compared only if they\n"
	"have a limit or a bound: -l memory_peak=20%, --max memory_growth=4MiB\n";

static const char *const format_names[] = { "text", "json", "junit", "html", NULL };
static diff_print_fn *const printers[] = { diff_print_text, diff_print_json, diff_print_junit,
					   diff_print_html };

struct arguments {
	const char *paths[2];
	const char *output;
	int format;
	double threshold;
	uint64_t floor_ns;
	struct gate_rules rules;
	bool was_given[CHECK_KINDS][METRICS];
	bool has_bounds;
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

/* Takes "METRIC=VALUE". Returns the metric, and sets *@value. */
static int parse_metric(const char *text, const char **value, const char *example)
{
	size_t length = strcspn(text, "=");

	*value = text + length + 1;
	for (int metric = 0; text[length] && **value && metric < METRICS; metric++)
		if (strlen(diff_metric_names[metric]) == length &&
		    !strncmp(diff_metric_names[metric], text, length))
			return metric;
	return fail(EINVAL, "'%s' is not a metric and its %s", text, example);
}

/* An amount of NaN means the --floor value, which complete_limits() fills in. */
static int parse_limit(struct arguments *arguments, const char *text)
{
	const char *value;
	int metric = parse_metric(text, &value, "growth, such as latency=20%");
	struct growth_limit *limit = &arguments->rules.limits[MAX(metric, 0)];
	uint64_t growth;

	if (metric < 0)
		return -1;
	arguments->was_given[CHECK_GROWTH][metric] = true;
	limit->amount = NAN;
	if ((!metric_is_time(metric) && !metric_is_bytes(metric)) ||
	    !isalpha((unsigned char)value[strlen(value) - 1]))
		return parse_percent(value, &limit->percent);
	if (metric_is_time(metric) ? cli_parse_duration(NULL, value, &growth) :
				     cli_parse_bytes(value, &growth))
		return -1;
	*limit = (struct growth_limit){ 0, (double)growth };
	return 0;
}

static int parse_bound(struct arguments *arguments, enum check_kind kind, const char *text)
{
	const char *value, *option = kind == CHECK_MAX ? "--max" : "--min";
	int metric = parse_metric(text, &value, "bound, such as latency_p99=20ms or count=60");
	double *bounds = kind == CHECK_MAX ? arguments->rules.max : arguments->rules.min;
	uint64_t number;

	if (metric < 0)
		return -1;
	arguments->was_given[kind][metric] = arguments->has_bounds = true;
	if (metric == METRIC_BUSY)
		return parse_percent(value, &bounds[metric]);
	if (metric_is_time(metric)  ? cli_parse_duration(option, value, &number) :
	    metric_is_bytes(metric) ? cli_parse_bytes(value, &number) :
				      cli_parse_number(option, value, 0, INT64_MAX, &number))
		return -1;
	bounds[metric] = (double)number;
	return 0;
}

static int parse_accepted(struct gate_rules *rules, char *list)
{
	for (char *word; (word = strsep(&list, ","));) {
		enum check_kind kind = 0;

		while (kind < CHECKS_ACCEPTABLE && strcmp(word, check_names[kind]) != 0)
			kind++;
		if (kind == CHECKS_ACCEPTABLE)
			return fail(
				EINVAL,
				"--accept does not take '%s'\nIt takes: cut, loss, status, reset, gone, fewer",
				word);
		rules->accepted |= 1u << kind;
	}
	return 0;
}

static int parse_option(struct arguments *arguments, int option)
{
	switch (option) {
	case 't':
		return parse_percent(optarg, &arguments->threshold);
	case 'l':
		return parse_limit(arguments, optarg);
	case 'F':
		return cli_parse_duration("--floor", optarg, &arguments->floor_ns);
	case 'X':
	case 'N':
		return parse_bound(arguments, option == 'X' ? CHECK_MAX : CHECK_MIN, optarg);
	case 'A':
		return parse_accepted(&arguments->rules, optarg);
	case 'o':
		arguments->output = optarg;
		return 0;
	case 'f':
		arguments->format = cli_parse_format(optarg, format_names);
		return arguments->format < 0;
	default:
		return filter_parse_option(&arguments->filter, option, optarg);
	}
}

static void complete_limits(struct arguments *arguments)
{
	bool has_limits = false;

	for (enum diff_metric metric = 0; metric < METRICS; metric++)
		has_limits |= !isnan(arguments->rules.limits[metric].percent);
	if (!has_limits && isnan(arguments->threshold))
		arguments->threshold = DEFAULT_PERCENT;

	for (enum diff_metric metric = 0; metric < METRICS; metric++) {
		struct growth_limit *limit = &arguments->rules.limits[metric];

		if (isnan(limit->percent) && (metric == METRIC_RUN || metric == METRIC_LATENCY ||
					      metric == METRIC_SPAN || metric == METRIC_FRAME))
			limit->percent = arguments->threshold;
		if (isnan(limit->percent) && metric == METRIC_RESETS)
			limit->percent = 0;
		if (isnan(limit->amount))
			limit->amount = metric_is_time(metric)	? (double)arguments->floor_ns :
					metric_is_bytes(metric) ? FLOOR_BYTES :
								  0;
	}
	arguments->rules.min_is_for_processes = arguments->filter.processes.count;
}

static int parse_arguments(struct arguments *arguments, int argc, char **argv)
{
	static const struct option options[] = {
		{ "threshold", required_argument, NULL, 't' },
		{ "limit", required_argument, NULL, 'l' },
		{ "floor", required_argument, NULL, 'F' },
		{ "max", required_argument, NULL, 'X' },
		{ "min", required_argument, NULL, 'N' },
		{ "accept", required_argument, NULL, 'A' },
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		FILTER_OPTIONS,
		BY_OPTION,
		{ 0 },
	};
	int option;

	for (enum diff_metric metric = 0; metric < METRICS; metric++) {
		arguments->rules.limits[metric] = (struct growth_limit){ NAN, NAN };
		arguments->rules.max[metric] = arguments->rules.min[metric] = NAN;
	}
	while ((option = cli_option(argc, argv, "t:l:f:o:", options)) != -1)
		if (parse_option(arguments, option))
			return -1;
	complete_limits(arguments);

	if (argc - optind != 2 && (argc - optind != 1 || !arguments->has_bounds))
		return fail(EINVAL, "diff reads two files, or one with --max or --min");
	arguments->paths[0] = argc - optind == 2 ? argv[optind] : NULL;
	arguments->paths[1] = argv[argc - 1];
	if (arguments->format < 0)
		arguments->format = cli_format_of_name(arguments->output, format_names);
	return arguments->format < 0;
}

static int add_side(struct diff *diff, const struct arguments *arguments, int side)
{
	struct report *report = report_new(&arguments->filter);
	int err = analyse(report, arguments->paths[side], NULL);

	if (!err && cli_interrupted())
		err = fail(
			EINTR,
			"interrupted before the whole capture was read, so nothing was compared");
	if (err && !strstr(error_message(), arguments->paths[side]))
		error_set("%s: %s", arguments->paths[side], error_message());
	if (!err)
		diff_add(diff, side, report);
	report_free(report);
	return err;
}

/* A gate that has checked nothing must not pass. */
static int check_coverage(const struct gate *gate, const struct arguments *arguments)
{
	for (enum check_kind kind = CHECK_GROWTH; gate->figures_checked && kind < CHECK_KINDS;
	     kind++)
		for (enum diff_metric metric = 0; metric < METRICS; metric++)
			if (arguments->was_given[kind][metric] && !gate->was_checked[kind][metric])
				return fail(ENODATA,
					    "nothing has %s in %s, so its limit cannot be checked\n"
					    "The notes of each capture's report say what it lacks.",
					    diff_metric_names[metric],
					    kind == CHECK_GROWTH ? "both captures" : "the capture");
	return gate->figures_checked ?
		       0 :
		       fail(ENODATA,
			    "the captures share no figure that has a limit\nChoose with --limit, --max or --min a metric that they have.");
}

/* A CI job's log should say why it failed, though the results are in a file. */
static void tell_failures(const struct diff *diff, const struct gate *gate)
{
	for_each_check(check, gate)
		if (check->result == CHECK_FAILED)
			warning("failed: %s", check_sentence(diff, check).text);
}

static int run(int argc, char **argv)
{
	static struct arguments arguments = { .format = -1,
					      .threshold = NAN,
					      .floor_ns = DEFAULT_FLOOR_NS };
	static struct writer writer;
	struct diff diff = { 0 };
	struct gate gate = { 0 };
	int err = 0, write_err = 0;
	bool is_judged;

	if (parse_arguments(&arguments, argc, argv))
		return cli_usage_failure();

	memcpy(diff.names, arguments.paths, sizeof(diff.names));
	diff.with_total = arguments.has_bounds;
	for (enum check_kind kind = 0; kind < CHECK_KINDS; kind++)
		diff.with_memory |= arguments.was_given[kind][METRIC_MEMORY_PEAK] ||
				    arguments.was_given[kind][METRIC_MEMORY_GROWTH];
	input_protect(arguments.paths[1]);
	for (int side = !arguments.paths[0]; !err && side < 2; side++)
		err = add_side(&diff, &arguments, side);
	is_judged = !err;
	if (is_judged) {
		diff_finish(&diff);
		gate_judge(&gate, &diff, &arguments.rules);
		err = check_coverage(&gate, &arguments);
	}

	/* Write the output even after a failure, so that CI cannot read an earlier run's verdict. */
	writer_init(&writer, STDOUT_FILENO);
	if (is_judged || arguments.output || printers[arguments.format] == diff_print_junit) {
		if (!is_judged)
			diff_free(&diff);
		write_err = cli_open_draft(&writer, arguments.output);
		if (!write_err)
			printers[arguments.format](&diff, &gate, err ? error_message() : NULL,
						   &writer);
		write_err = cli_close_draft(&writer, arguments.output, write_err);
	}
	if (arguments.output)
		tell_failures(&diff, &gate);
	gate_free(&gate);
	diff_free(&diff);
	return cli_finish_output(&writer, write_err ?: err) ?: gate.failed != 0;
}

const struct command diff_command = { "diff", "compare two captures, with limits for CI", usage,
				      run };
