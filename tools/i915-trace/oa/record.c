// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "../child.h"
#include "../cli.h"
#include "base/error.h"
#include "oa/sampler.h"

static const char usage[] =
	"usage: i915-trace oa record [OPTION]... [-- COMMAND...]\n"
	"\n"
	"Records hardware counters until Ctrl-C, or until the command ends.\n"
	"\n"
	"  -d, --device DEV     the GPU\n"
	"  -o, --output FILE    where to (i915_perf.record)\n"
	"      --force          overwrite it\n"
	"  -m, --metrics XML    this GPU's oa-*.xml from IGT, or its folder\n"
	"  -s, --set SET        RenderBasic with --metrics, and otherwise BuiltIn\n"
	"  -p, --period TIME    between reports, at most (1ms)\n"
	"  -t, --duration TIME  stop after this long\n";

#define READ_EVERY_NS (20 * NS_PER_MS)

/* Some 32-bit counters gain dozens per clock, and must be sampled before they wrap. */
#define SAFE_PERIOD_NS (100 * NS_PER_MS)
#define PERIOD_MAX_NS  NS_PER_S

struct recorder {
	const char *device;
	const char *output;
	char **command;
	bool force;
	uint64_t duration_ns;

	struct oa_sampler sampler;
	struct writer writer;
};

static int write_correlation(struct recorder *recorder)
{
	struct writer *writer = &recorder->writer;
	struct oa_correlation correlation;
	int err = oa_stream_correlate(&recorder->sampler.stream, &correlation);

	if (!err)
		writer_commit(writer, oa_stream_put_record(&recorder->sampler.stream, writer->next,
							   OA_RECORD_CORRELATION, &correlation,
							   sizeof(correlation)));
	return err;
}

static int copy_reports(struct recorder *recorder)
{
	static char records[256 << 10];
	ssize_t size;

	do {
		size = oa_sampler_read(&recorder->sampler, records, sizeof(records));
		writer_write(&recorder->writer, records, MAX(size, 0));
	} while (size > (ssize_t)sizeof(records) / 2 && !recorder->writer.error &&
		 !cli_interrupted());
	writer_flush(&recorder->writer);
	return (int)MIN(size, 0);
}

/* Returns the command's status. If recording fails, the command is left to finish. */
static int follow(struct recorder *recorder, struct child *child, int err)
{
	uint64_t start_ns = monotonic_ns(), correlated_ns = start_ns, now_ns = start_ns;
	bool going = true;
	int status = 0;

	while (going) {
		if (recorder->command)
			going = !child_wait_until(child, now_ns + READ_EVERY_NS, &status);
		else
			going = cli_sleep_until(now_ns + READ_EVERY_NS, -1) && !err &&
				!recorder->writer.error;
		err = err ?: copy_reports(recorder);

		now_ns = monotonic_ns();
		going &= !recorder->duration_ns || now_ns - start_ns < recorder->duration_ns;
		if (!err && (!going || now_ns - correlated_ns >= NS_PER_S)) {
			err = write_correlation(recorder);
			correlated_ns = now_ns;
		}
	}
	return err ?: status;
}

static int record(struct recorder *recorder)
{
	const struct oa_sampler *sampler = &recorder->sampler;
	char head[OA_HEAD_MAX];
	struct child child;
	int ret = cli_claim_file(recorder->output, recorder->force, NULL);

	/* Create the file after the command starts, so that a mistyped command overwrites nothing. */
	if (!ret && recorder->command)
		ret = child_start(&child, recorder->command, NULL);
	if (ret)
		return ret;
	recorder->writer.fd = cli_create_file(recorder->output, recorder->force, NULL);
	if (recorder->writer.fd < 0)
		return follow(recorder, &child, recorder->writer.fd);
	writer_write(&recorder->writer, head, oa_sampler_head(sampler, &sampler->first, head));
	ret = follow(recorder, &child, 0);
	if (!recorder->writer.error)
		warning("%s has %" PRIu64 " reports of %.64s%s, and %" PRIu64 " loss records",
			recorder->output, sampler->reports, sampler->set->symbol,
			sampler->stream.gpu->simulated ? " from a SIMULATED GPU" : "",
			sampler->losses);
	return ret;
}

static int parse_option(struct recorder *recorder, int option)
{
	if (option == 'p')
		return cli_parse_duration("--period", optarg, &recorder->sampler.period_ns);
	if (option == 't')
		return cli_parse_duration("--duration", optarg, &recorder->duration_ns);

	if (option == 'd')
		recorder->device = optarg;
	else if (option == 'o')
		recorder->output = optarg;
	else if (option == 'm')
		recorder->sampler.metrics = optarg;
	else if (option == 's')
		recorder->sampler.set_name = optarg;
	else
		recorder->force = true;
	return 0;
}

static int parse_arguments(struct recorder *recorder, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "output", required_argument, NULL, 'o' },
		{ "metrics", required_argument, NULL, 'm' },
		{ "set", required_argument, NULL, 's' },
		{ "period", required_argument, NULL, 'p' },
		{ "duration", required_argument, NULL, 't' },
		{ "force", no_argument, NULL, 'F' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "+d:o:m:s:p:t:", options)) != -1)
		if (parse_option(recorder, option))
			return -1;

	recorder->command = optind < argc ? argv + optind : NULL;
	if (recorder->command && (strcmp(argv[optind - 1], "--") != 0 || recorder->duration_ns))
		return fail(EINVAL, "a command goes after --, and not with --duration");
	if (!recorder->sampler.period_ns || recorder->sampler.period_ns > PERIOD_MAX_NS)
		return fail(EINVAL,
			    "the period must be above 0 and at most 1s, or counters wrap unseen");
	if (recorder->sampler.period_ns > SAFE_PERIOD_NS)
		warning("with a period above 100ms, a fast 32-bit counter may wrap unseen");
	return 0;
}

static int run(int argc, char **argv)
{
	static struct recorder recorder = { .output = "i915_perf.record",
					    .sampler.period_ns = NS_PER_MS };
	struct gpu gpu;
	int ret;

	if (parse_arguments(&recorder, argc, argv))
		return cli_usage_failure();
	if (gpu_find(recorder.device, &gpu))
		return cli_failure();

	child_protect_files(recorder.command);
	cli_catch_interrupts();
	cli_set_output(-1);
	writer_init(&recorder.writer, -1);
	ret = oa_sampler_open(&recorder.sampler, &gpu) ?: record(&recorder);
	oa_sampler_close(&recorder.sampler);
	return cli_finish_output(&recorder.writer, MIN(ret, 0)) ?: ret;
}

const struct command oa_record_command = { "oa record", NULL, usage, run };
