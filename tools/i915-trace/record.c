// SPDX-License-Identifier: MIT
#include <errno.h>

#include "base/error.h"
#include "base/event.h"
#include "cli.h"
#include "record/recorder.h"

#define PERIOD_MIN_NS	 (5 * NS_PER_MS)
#define KEEP_MAX	 10000
#define OA_PERIOD_MAX_NS (100 * NS_PER_MS)

static const char usage[] =
	"usage: i915-trace record [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Records a GPU's events, counters and spans on one clock, until Ctrl-C or until the\n"
	"command ends. Exits as the command does. Under sudo, the command runs as you.\n"
	"\n"
	"  -d, --device DEV      the GPU\n"
	"  -o, --output FILE     where to (i915-trace.rec)\n"
	"      --force           overwrite it\n"
	"  -t, --duration TIME   stop after this long\n"
	"      --follow          go on until all that the command started has ended too\n"
	"  -e, --events EVENTS   only these (submit,wait_*), or changes (-prompt_completion)\n"
	"  -p, --period TIME     between samples of the counters; 0 for none (100ms)\n"
	"      --mesa            the command's spans too, from Mesa or libi915span\n"
	"      --oa [SET]        OA counters too: RenderBasic with --metrics, or else BuiltIn\n"
	"  -m, --metrics XML     this GPU's oa-*.xml from IGT, or its folder\n"
	"      --oa-period TIME  between OA reports, at most (1ms)\n"
	"      --no-module       use tracefs, the fallback when the module is unavailable\n"
	"\n"
	"A TIME has a unit, as in 100ms, 2s, 5m or 1h. A bare number is seconds.\n"
	"\n"
	"The flight recorder saves only on a GPU reset, SIGUSR1, Ctrl-C, the command's\n"
	"failure or one of these:\n"
	"      --last TIME       keep only this much\n"
	"      --wait-over TIME  a wait takes longer\n"
	"      --request-over TIME\n"
	"                        a request takes longer, from submit to completion\n"
	"      --frame-over TIME a frame is late, and reaches the screen this long after the last\n"
	"\n"
	"It then stops, unless it is to keep a series of numbered files. Ctrl-C ends a series.\n"
	"      --keep N          go on after each trigger, and delete all but the last N files\n"
	"      --keep-size SIZE  and any that bring their total over this, as in 500MiB\n"
	"      --after COMMAND   run this in a shell after each, with the file as $1\n";

static const struct option long_options[] = {
	{ "device", required_argument, NULL, 'd' },
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'F' },
	{ "duration", required_argument, NULL, 't' },
	{ "follow", no_argument, NULL, 'C' },
	{ "events", required_argument, NULL, 'e' },
	{ "period", required_argument, NULL, 'p' },
	{ "mesa", no_argument, NULL, 'S' },
	{ "oa", optional_argument, NULL, 'O' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "oa-period", required_argument, NULL, 'P' },
	{ "no-module", no_argument, NULL, 'M' },
	{ "last", required_argument, NULL, 'L' },
	{ "wait-over", required_argument, NULL, 'W' },
	{ "request-over", required_argument, NULL, 'R' },
	{ "frame-over", required_argument, NULL, 'V' },
	{ "keep", required_argument, NULL, 'K' },
	{ "keep-size", required_argument, NULL, 'Z' },
	{ "after", required_argument, NULL, 'A' },
	{ 0 },
};

static int parse_length(const char *option, uint64_t *length_ns)
{
	return cli_parse_duration(option, optarg, length_ns) ?:
		       *length_ns			     ? 0 :
				    fail(EINVAL, "%s must be longer than 0", option);
}

static int parse_option(struct record_options *options, int option, char **argv)
{
	switch (option) {
	case 'o':
		options->output = optarg;
		return 0;
	case 'm':
		options->oa_metrics = optarg;
		return 0;
	case 'A':
		options->after = optarg;
		return 0;
	case 'K':
		return cli_parse_number("--keep", optarg, 1, KEEP_MAX, &options->keep_count);
	case 'Z':
		return cli_parse_bytes(optarg, &options->keep_bytes);
	case 'F':
		options->force = true;
		return 0;
	case 'C':
		options->follows = true;
		return 0;
	case 'S':
		options->with_spans = true;
		return 0;
	case 'M':
		options->without_module = true;
		return 0;
	case 'O':
		options->with_oa = true;
		options->oa_set = optarg				       ?:
					  argv[optind] && *argv[optind] != '-' ? argv[optind++] :
										 NULL;
		return 0;
	case 'e':
		return selection_parse_option(&options->selection, optarg);
	case 'p':
		return cli_parse_duration("--period", optarg, &options->period_ns);
	case 't':
		return parse_length("--duration", &options->duration_ns);
	case 'P':
		return parse_length("--oa-period", &options->oa_period_ns);
	case 'L':
		return parse_length("--last", &options->window_ns);
	case 'W':
		return parse_length("--wait-over", &options->wait_limit_ns);
	case 'V':
		return parse_length("--frame-over", &options->frame_limit_ns);
	default:
		return parse_length("--request-over", &options->request_limit_ns);
	}
}

static int check_series(const struct record_options *options)
{
	if (!options->keep_count && (options->after || options->keep_bytes != UINT64_MAX))
		return fail(EINVAL, "--keep-size and --after are for --keep");
	if (options->keep_count && !options->window_ns)
		return fail(EINVAL, "--keep is for --last");
	if (options->keep_count && options->command)
		return fail(
			EINVAL,
			"--keep takes no command: start yours separately, and end this with Ctrl-C");
	return 0;
}

static int check(const struct record_options *options)
{
	uint64_t off = options->selection.off;

	if (options->with_spans && !options->command)
		return fail(EINVAL, "--mesa needs a command to take the spans of, after --");
	if (options->follows && !options->command)
		return fail(EINVAL, "--follow needs a command to follow, after --");
	if (options->oa_metrics && !options->with_oa)
		return fail(EINVAL, "--metrics is for --oa");
	if (options->oa_period_ns > OA_PERIOD_MAX_NS)
		return fail(EINVAL, "--oa-period must be at most 100ms, or counters wrap unseen");
	if (options->period_ns && options->period_ns < PERIOD_MIN_NS)
		return fail(EINVAL, "--period must be at least 5ms, or 0");
	if ((options->wait_limit_ns || options->request_limit_ns) && !options->window_ns)
		return fail(EINVAL, "--wait-over and --request-over are for --last");
	if (options->frame_limit_ns && !options->window_ns)
		return fail(EINVAL, "--frame-over is for --last");
	if (options->frame_limit_ns &&
	    (off & (FRAME_EVENTS | EVENT_BIT(SUBMIT) | EVENT_BIT(COMPLETE))))
		return fail(
			EINVAL,
			"--frame-over needs the events submit, complete, access, commit and flip");
	if (options->wait_limit_ns && (off & WAIT_EVENTS))
		return fail(EINVAL, "--wait-over needs the events wait_*");
	if (options->request_limit_ns &&
	    (off & (EVENT_BIT(SUBMIT) | EVENT_BIT(COMPLETE) | EVENT_BIT(PROMPT_COMPLETION))))
		return fail(
			EINVAL,
			"--request-over needs the events submit, complete and prompt_completion");
	if (options->window_ns && (off & EVENT_BIT(RESET)))
		warning("without the event reset, a GPU reset will not be seen");
	return strcmp(options->output, "-") ?
		       0 :
		       fail(EINVAL, "a recording goes to a file, not to standard output");
}

static int parse_arguments(struct record_options *options, const char **device, int argc,
			   char **argv)
{
	struct selection *selection = &options->selection;
	int option;

	while ((option = cli_option(argc, argv, "+d:o:t:e:p:m:", long_options)) != -1) {
		if (option == 'd')
			*device = optarg;
		else if (parse_option(options, option, argv))
			return -1;
	}

	/* Record every event that -e did not switch off, whatever the device's default. */
	selection->on = (I915_TRACE_ALL_EVENTS | EVENT_BIT(PROMPT_COMPLETION)) & ~selection->off;

	options->command = optind < argc ? argv + optind : NULL;
	if (options->command && strcmp(argv[optind - 1], "--") != 0)
		return fail(EINVAL, "a command goes after --, as in: record -- %s", argv[optind]);
	return check_series(options) ?: check(options);
}

static int run(int argc, char **argv)
{
	struct record_options options = { .output = "i915-trace.rec",
					  .period_ns = 100 * NS_PER_MS,
					  .oa_period_ns = NS_PER_MS,
					  .keep_bytes = UINT64_MAX };
	const char *device = NULL;
	struct gpu gpu;
	int ret;

	if (parse_arguments(&options, &device, argc, argv))
		return cli_usage_failure();

	cli_catch_interrupts();
	cli_set_output(-1);
	ret = gpu_find(device, &gpu) ?: record(&options, &gpu);
	return ret < 0 ? cli_failure() : ret;
}

const struct command record_command = { "record", "record events, counters and spans on one clock",
					usage, run };
