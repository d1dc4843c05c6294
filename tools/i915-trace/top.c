// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "child.h"
#include "cli.h"
#include "top/modes.h"

static const char usage[] =
	"usage: i915-trace top [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Shows how busy each GPU is, and who keeps it busy. With a command, runs it and\n"
	"sums up the run. Under the name intel_gpu_top, it stands in for that program.\n"
	"\n"
	"  -s MS                the period, or with a unit: 2s (1000; with a command, 100)\n"
	"  -n COUNT             stop after this many samples\n"
	"  -d DEV               a card number, a device node, a PCI address, or a filter:\n"
	"                       sys:PATH, drm:NODE, pci:vendor=,device=,card=,slot=, sriov:\n"
	"  -L                   list the GPUs\n"
	"  -o FILE|-            write there, by default as -l\n"
	"  -l, -c, -J           intel_gpu_top's text, CSV and JSON, for one GPU\n"
	"  -p                   each engine and GT, not each class\n"
	"  -m                   memory regions\n"
	"  -f, --format FORMAT  text, json, csv or prometheus, for all GPUs\n"
	"  --by WHAT            a row for each process (the default), thread, name or cgroup\n"
	"  --listen [HOST:]PORT serve /metrics, by default to this machine only\n"
	"  --prompt-completion  exact latencies, at the cost of more interrupts\n"
	"  --no-wake            leave xe's PMU closed, as it keeps the GPU awake (--listen does)\n";

#define PERIOD_MS	  1000
#define COMMAND_PERIOD_MS 100
#define PERIOD_MAX_MS	  86400000
/* intel_gpu_top prints its first sample at once, and its readers do not wait long for one. */
#define ALIAS_FIRST_PERIOD_NS (200 * NS_PER_MS)

enum {
	OPTION_LISTEN = 256,
	OPTION_BY,
	OPTION_NO_WAKE,
	OPTION_PROMPT
};

static const struct format {
	const char *name;
	sample_print_fn *print;
	bool is_igts;
} formats[] = {
	{ "-l", samples_print_igt_list, true },
	{ "-c", samples_print_igt_csv, true },
	{ "-J", samples_print_igt_json, true },
	{ "text", samples_print_text, false },
	{ "json", samples_print_json, false },
	{ "csv", samples_print_csv, false },
	{ "prometheus", samples_print_prometheus, false },
};

struct top {
	const struct format *format; /* NULL for the screen or the server */
	const char *device;
	const char *output;
	const char *listen;
	char **command;
	bool list;
	bool prompt;
	bool no_wake;
	enum grouping by;
	uint64_t period_ms;
	uint64_t limit;
	struct sample_printer printer;
};

static int choose_format(struct top *top, const char *name)
{
	for (top->format = formats; top->format < formats + ARRAY_SIZE(formats); top->format++)
		if (!strcmp(name, top->format->name))
			return 0;
	return fail(EINVAL, "no format is called '%s'\nThere are: text, json, csv, prometheus",
		    name);
}

static int parse_period(struct top *top, const char *text)
{
	uint64_t period_ns;

	if (!*text || !isalpha((unsigned char)text[strlen(text) - 1]))
		return cli_parse_number("-s", text, 1, PERIOD_MAX_MS, &top->period_ms);
	if (cli_parse_duration(NULL, text, &period_ns))
		return -1;
	top->period_ms = period_ns / NS_PER_MS;
	return top->period_ms && top->period_ms <= PERIOD_MAX_MS ?
		       0 :
		       fail(EINVAL, "-s takes from 1ms to 24h, not '%s'", text);
}

static int parse_dialect(struct top *top)
{
	const char *version = getenv("I915_TRACE_IGT") ?: "";
	unsigned int major, minor;

	if (!*version)
		return 0;
	if (sscanf(version, "%u.%u", &major, &minor) != 2)
		return fail(
			EINVAL,
			"I915_TRACE_IGT is '%s', which is no version of IGT\nGive 1.27, or unset it.",
			version);
	top->printer.as_igt_1_27 = major < 1 || (major == 1 && minor <= 27);
	return 0;
}

static bool is_alias(void)
{
	return !strcmp(program_invocation_short_name, TOP_ALIAS);
}

/* When run as intel_gpu_top, ignore the output file's extension, as that program does. */
static int choose_default_format(struct top *top)
{
	const char *names[] = { top->command || top->by ? "text" : "-l", "json", "csv", NULL };
	int format = is_alias() ? 0 : cli_format_of_name(top->output, names);

	if (format < 0)
		return format;
	return top->command || top->output || !isatty(STDOUT_FILENO) ?
		       choose_format(top, names[format]) :
		       0;
}

static int parse_option(struct top *top, int option)
{
	switch (option) {
	case 's':
		return parse_period(top, optarg);
	case 'n':
		return cli_parse_number("-n", optarg, 0, INT64_MAX, &top->limit);
	case 'f':
		return choose_format(top, optarg);
	case 'l':
	case 'c':
	case 'J':
		return choose_format(top, (char[]){ '-', (char)option, '\0' });
	case 'd':
		top->device = optarg;
		break;
	case 'o':
		top->output = optarg;
		break;
	case OPTION_BY:
		return grouping_parse(optarg, GROUP_BY_BUFFER, &top->by);
	case OPTION_LISTEN:
		top->listen = optarg;
		top->no_wake = true;
		break;
	case OPTION_NO_WAKE:
		top->no_wake = true;
		break;
	default:
		top->list |= option == 'L';
		top->prompt |= option == OPTION_PROMPT;
		top->printer.physical |= option == 'p';
		top->printer.memory |= option == 'm';
	}
	return 0;
}

static int parse_arguments(struct top *top, int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "device", required_argument, NULL, 'd' },
		{ "by", required_argument, NULL, OPTION_BY },
		{ "listen", required_argument, NULL, OPTION_LISTEN },
		{ "no-wake", no_argument, NULL, OPTION_NO_WAKE },
		{ "prompt-completion", no_argument, NULL, OPTION_PROMPT },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "+s:n:d:o:f:LlcJpm", options)) != -1)
		if (parse_option(top, option))
			return -1;

	top->command = optind < argc ? argv + optind : NULL;
	if (top->command && strcmp(argv[optind - 1], "--") != 0)
		return fail(EINVAL, "put -- before a command to run: top -- %s", argv[optind]);
	if (top->listen && (top->command || top->output ||
			    (top->format && top->format->print != samples_print_prometheus)))
		return fail(EINVAL,
			    "--listen cannot be combined with a command, -o or another format");

	if (parse_dialect(top) || (!top->format && !top->listen && choose_default_format(top)))
		return -1;
	if (top->by && top->format && top->format->is_igts)
		return fail(
			EINVAL,
			"intel_gpu_top's formats cannot be combined with --by\nUse --format text, json, csv or prometheus.");
	if (top->format && top->format->print == samples_print_prometheus && !top->listen)
		top->limit = 1;
	top->period_ms = top->period_ms ?: top->command ? COMMAND_PERIOD_MS : PERIOD_MS;
	return 0;
}

static void list(struct writer *writer, const struct gpu *gpus, int count)
{
	for (const struct gpu *gpu = gpus; gpu < gpus + count; gpu++) {
		glob_t nodes = gpu_render_nodes(gpu);
		int place = 0;

		for (const struct gpu *other = gpus; other < gpus + count; other++)
			place += other->device_id == gpu->device_id &&
				 strcmp(other->address, gpu->address) < 0;
		writer_printf(
			writer,
			"card%-20u %04x:%04x %-4s %-18s pci:vendor=%04X,device=%04X,card=%d\n",
			gpu->card, gpu->vendor_id, gpu->device_id, gpu->driver, gpu->address,
			gpu->vendor_id, gpu->device_id, place);
		for (size_t i = 0; i < nodes.gl_pathc; i++)
			writer_printf(writer, "`-%s\n", basename(nodes.gl_pathv[i]));
		globfree(&nodes);
	}
}

/* For single-GPU formats, prefer a physical function, then a discrete GPU, then one with a PMU. */
static int rank_of(const struct gpu *gpu)
{
	return 4 * !gpu_is_virtual_function(gpu) + 2 * !gpu_is_integrated(gpu) + !!*gpu->pmu;
}

static const struct gpu *best_of(const struct gpu *gpus, int count)
{
	const struct gpu *best = gpus;

	for (const struct gpu *gpu = gpus; gpu < gpus + count; gpu++)
		if (rank_of(gpu) > rank_of(best))
			best = gpu;
	return best;
}

static void print_sample(struct top *top, struct session *session)
{
	const struct gpu_sample *samples = session_sample(session);

	session_tell_notes(session, samples);
	if (!top->printer.printed)
		memcpy(top->printer.first_classes, samples->has_class, sizeof(samples->has_class));
	top->format->print(&top->printer, samples, session->count);
	top->printer.printed++;
	writer_flush(top->printer.writer);
}

/* Returns the command's exit status. */
static int follow_command(struct top *top, struct session *session)
{
	struct child child;
	int status = child_start(&child, top->command, NULL);

	if (status)
		return status;
	while (!child_wait_until(&child, session->due_ns, &status))
		session_sample(session);
	print_sample(top, session);
	return status;
}

static int show(struct top *top, struct session *session)
{
	int ret = 0;

	if (top->listen)
		return top_serve(session, top->listen, top->limit);
	if (!top->format)
		return top_screen(session, &top->printer, top->limit);

	if (top->command)
		ret = follow_command(top, session);
	while (!top->command && (!top->limit || top->printer.printed < top->limit) &&
	       !top->printer.writer->error && cli_sleep_until(session->due_ns, -1))
		print_sample(top, session);
	if (top->format->print == samples_print_igt_json)
		samples_end_igt_json(&top->printer);
	return ret;
}

static int run(int argc, char **argv)
{
	static struct writer writer;
	struct top top = { .printer.writer = &writer };
	struct gpu gpus[GPUS_MAX];
	struct session session;
	int count, ret;
	bool one_gpu;

	if (parse_arguments(&top, argc, argv))
		return cli_usage_failure();
	cli_catch_interrupts();
	writer_init(&writer, STDOUT_FILENO);
	child_protect_files(top.command);
	count = gpu_select(top.device, gpus);
	if (count < 0 ||
	    (top.command && !top.list ? cli_open_draft : cli_open_output)(&writer, top.output))
		return cli_failure();
	if (top.list) {
		list(&writer, gpus, count);
		return cli_finish_output(&writer, 0);
	}

	one_gpu = top.format && top.format->is_igts;
	session_open(&session, one_gpu ? best_of(gpus, count) : gpus, one_gpu ? 1 : count,
		     (struct session_options){ top.period_ms * NS_PER_MS, top.command, !one_gpu,
					       top.prompt, top.no_wake, top.by });
	if (is_alias() && top.limit != 1 && session.options.period_ns > ALIAS_FIRST_PERIOD_NS)
		session.due_ns -= session.options.period_ns - ALIAS_FIRST_PERIOD_NS;
	ret = show(&top, &session);
	session_close(&session);
	if (top.command)
		ret = cli_close_draft(&writer, top.output, MIN(ret, 0)) ?: ret;
	return cli_finish_output(&writer, MIN(ret, 0)) ?: ret;
}

const struct command top_command = { "top", "monitor GPUs and the processes that use them", usage,
				     run };
