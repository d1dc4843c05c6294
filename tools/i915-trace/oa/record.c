// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "../child.h"
#include "../cli.h"
#include "analysis/equations.h"
#include "base/error.h"
#include "device/oa_stream.h"
#include "source/metric_xml.h"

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

/* Some 32-bit counters gain dozens a clock, and must be read before they come round. */
#define SAFE_PERIOD_NS (100 * NS_PER_MS)
#define PERIOD_MAX_NS  NS_PER_S

struct recorder {
	const char *device;
	const char *output;
	const char *metrics;
	const char *set;
	char **command;
	bool force;
	uint64_t period_ns;
	uint64_t duration_ns;

	struct oa_stream stream;
	struct writer writer;
	uint64_t reports;
	uint64_t losses;
};

static bool is_for(const struct metric_set *set, const struct oa_device *device)
{
	char family[4] = "";

	strncpy(family, set->chipset, sizeof(family) - 1);
	return strstr(oa_platform_of(device->pci_id)->chipsets, family);
}

/* Another GPU's configuration would count something else, and say nothing of it. */
static int choose_set(const struct recorder *recorder, const struct metric_set *sets,
		      const struct metric_set **chosen)
{
	const char *name = recorder->set ?: recorder->metrics ? "RenderBasic" : sets->symbol;
	const struct oa_device *device = &recorder->stream.device;

	*chosen = NULL;
	for (const struct metric_set *set = sets; set; set = set->next) {
		if (strcmp(set->symbol, name) != 0 || !is_for(set, device))
			continue;
		if (*chosen && strcmp((*chosen)->uuid, set->uuid) != 0)
			return fail(
				EINVAL,
				"both %.16s and %.16s have a set %s\nGive --metrics this GPU's own file.",
				(*chosen)->chipset, set->chipset, name);
		*chosen = set;
	}
	if (!*chosen)
		return fail(
			ENOENT,
			"there is no metric set %s for this GPU, which is a %s\nGive --metrics its oa-*.xml from IGT; oa list shows the sets.",
			name, oa_platform_of(device->pci_id)->chipsets);
	if (strstr((*chosen)->format, "MPEC"))
		return fail(
			ENOTSUP,
			"%s is for the media OA unit, which we decode but do not record\nRecord it with i915-perf-recorder.",
			name);
	return 0;
}

/* Each kind of register takes all the lists whose availability holds, in order. */
static int start(struct recorder *recorder, const struct metric_set *set)
{
	struct register_list all[REGISTER_KINDS] = { 0 };
	int ret = 0;

	for (size_t i = 0; ret >= 0 && i < set->list_count; i++) {
		const struct register_list *list = &set->lists[i];
		struct register_list *sum = &all[list->kind];

		ret = equation_holds(list->availability, &recorder->stream.device);
		if (ret <= 0 || !list->count)
			continue;
		sum->pairs = xgrow(sum->pairs, sum->count + list->count, 2 * sizeof(*sum->pairs));
		memcpy(sum->pairs + 2 * sum->count, list->pairs,
		       2 * list->count * sizeof(*sum->pairs));
		sum->count += list->count;
	}
	if (ret >= 0)
		ret = oa_stream_start(&recorder->stream, set, all, recorder->period_ns);
	for (int kind = 0; kind < REGISTER_KINDS; kind++)
		free(all[kind].pairs);
	return ret;
}

static void write_record(struct recorder *recorder, uint32_t type, const void *body, size_t size)
{
	struct oa_record_header header = { type, 0, sizeof(header) + size };

	writer_write(&recorder->writer, (const char *)&header, sizeof(header));
	writer_write(&recorder->writer, body, size);
}

static int write_correlation(struct recorder *recorder)
{
	struct oa_correlation correlation;
	int err = oa_stream_correlate(&recorder->stream, &correlation);

	if (!err)
		write_record(recorder, OA_RECORD_CORRELATION, &correlation, sizeof(correlation));
	return err;
}

static int copy_reports(struct recorder *recorder)
{
	static char records[256 << 10];
	struct oa_record_header header;
	ssize_t size;

	do {
		size = read(recorder->stream.fd, records, sizeof(records));
		for (ssize_t at = 0; at < size; at += header.size) {
			memcpy(&header, records + at, sizeof(header));
			++*(header.type == OA_RECORD_SAMPLE ? &recorder->reports :
							      &recorder->losses);
		}
		writer_write(&recorder->writer, records, MAX(size, 0));
	} while (size > (ssize_t)sizeof(records) / 2 && !recorder->writer.error &&
		 !cli_interrupted());
	if (size < 0 && errno != EAGAIN && errno != EINTR)
		return fail(errno, "cannot read the OA stream: %m\nWhat came before is in %s.",
			    recorder->output);
	writer_flush(&recorder->writer);
	return 0;
}

/* Returns the command's status. If recording fails, the command is left to finish. */
static int follow(struct recorder *recorder)
{
	uint64_t start_ns = monotonic_ns(), correlated_ns = start_ns, now_ns = start_ns;
	struct child child;
	int status = 0, err = recorder->command ? child_start(&child, recorder->command) : 0;
	bool going = !err;

	while (going) {
		if (recorder->command)
			going = !child_wait_until(&child, now_ns + READ_EVERY_NS, &status);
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

/* i915-perf-reader needs a correlation on each side of every report. */
static int record(struct recorder *recorder, const struct metric_set *set)
{
	const struct oa_stream *stream = &recorder->stream;
	struct oa_correlation first;
	int ret = oa_stream_correlate(stream, &first) ?: start(recorder, set);

	if (ret)
		return ret;
	recorder->writer.fd =
		open(recorder->output,
		     O_WRONLY | O_CREAT | O_CLOEXEC | (recorder->force ? O_TRUNC : O_EXCL), 0666);
	if (recorder->writer.fd < 0)
		return fail(errno, "cannot write %s: %m%s", recorder->output,
			    errno == EEXIST ? "\nGive another name with -o, or --force." : "");

	write_record(recorder, OA_RECORD_VERSION, (uint32_t[]){ OA_FILE_VERSION, 0 },
		     2 * sizeof(uint32_t));
	write_record(recorder, OA_RECORD_DEVICE, &stream->record, sizeof(stream->record));
	write_record(recorder, OA_RECORD_TOPOLOGY, stream->topology, stream->topology_size);
	write_record(recorder, OA_RECORD_CORRELATION, &first, sizeof(first));
	ret = follow(recorder);
	if (!recorder->writer.error)
		warning("%s has %" PRIu64 " reports of %.64s%s, and %" PRIu64 " loss records",
			recorder->output, recorder->reports, set->symbol,
			stream->gpu->simulated ? " from a SIMULATED GPU" : "", recorder->losses);
	return ret;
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

	while ((option = cli_option(argc, argv, "d:o:m:s:p:t:", options)) != -1) {
		if (option == 'F')
			recorder->force = true;
		else if (option != 'p' && option != 't')
			*(option == 'd' ? &recorder->device :
			  option == 'o' ? &recorder->output :
			  option == 'm' ? &recorder->metrics :
					  &recorder->set) = optarg;
		else if (cli_parse_duration(optarg, option == 'p' ? &recorder->period_ns :
								    &recorder->duration_ns))
			return -1;
	}

	recorder->command = optind < argc ? argv + optind : NULL;
	if (recorder->command && (strcmp(argv[optind - 1], "--") != 0 || recorder->duration_ns))
		return fail(EINVAL, "a command goes after --, and not with --duration");
	if (!recorder->period_ns || recorder->period_ns > PERIOD_MAX_NS)
		return fail(EINVAL,
			    "the period must be above 0 and at most 1s, or counters wrap unseen");
	if (recorder->period_ns > SAFE_PERIOD_NS)
		warning("with a period above 100ms, a fast 32-bit counter may wrap unseen");
	return 0;
}

static int run(int argc, char **argv)
{
	static struct recorder recorder = { .output = "i915_perf.record", .period_ns = NS_PER_MS };
	const struct metric_set *set;
	struct metric_set *sets;
	struct gpu gpu;
	int ret;

	if (parse_arguments(&recorder, argc, argv))
		return cli_usage_failure();
	if (gpu_find(recorder.device, &gpu))
		return cli_failure();

	cli_catch_interrupts();
	cli_set_output(-1);
	writer_init(&recorder.writer, -1);
	ret = oa_stream_prepare(&recorder.stream, &gpu);
	sets = metric_set_built_in(recorder.stream.device.pci_id, true);
	ret = ret ?: metric_sets_load(recorder.metrics, &sets->next);
	ret = ret ?: choose_set(&recorder, sets, &set);
	if (!ret)
		ret = record(&recorder, set);
	oa_stream_close(&recorder.stream);
	metric_sets_free(sets);
	return cli_finish_output(&recorder.writer, MIN(ret, 0)) ?: ret;
}

const struct command oa_record_command = { "oa record", NULL, usage, run };
