// SPDX-License-Identifier: MIT
#include "oa/sampler.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "oa/equations.h"
#include "oa/metric_xml.h"

#define FIRST_REPORT_MS 2000

static bool is_for(const struct metric_set *set, const struct oa_device *device)
{
	char family[4] = "";

	strncpy(family, set->chipset, sizeof(family) - 1);
	return strstr(oa_platform_of(device->pci_id)->chipsets, family);
}

static int explain_no_set(const struct metric_set *sets, const char *name,
			  const struct oa_device *device)
{
	const char *chipsets = oa_platform_of(device->pci_id)->chipsets;
	char names[1400] = "";

	for (const struct metric_set *set = sets->next; set; set = set->next)
		if (is_for(set, device))
			TEXT_APPEND(names, ", %.64s", set->symbol);
	if (*names)
		return fail(ENOENT, "there is no metric set %s for this GPU\nIt has: %s%s", name,
			    sets->symbol, names);
	return fail(
		ENOENT,
		"there is no metric set %s for this GPU, which is a %s: %s, so the only set is %s\n"
		"For the rest, give --metrics its oa-*.xml from IGT.",
		name, chipsets,
		sets->next ? "the metric XML is another GPU's" : "no metric XML was found",
		sets->symbol);
}

/* Match the chipset: another GPU's configuration would silently count the wrong signals. */
static __attribute__((nonnull)) int choose_set(const struct oa_sampler *sampler,
					       const struct metric_set *sets,
					       const struct metric_set **chosen)
{
	const char *name = sampler->set_name ?: sampler->metrics ? "RenderBasic" : sets->symbol;
	const struct oa_device *device = &sampler->stream.device;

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
		return explain_no_set(sets, name, device);
	if (strstr((*chosen)->format, "MPEC"))
		return fail(
			ENOTSUP,
			"%s is for the media OA unit, which we decode but do not record\nRecord it with i915-perf-recorder or xe-perf-recorder.",
			name);
	return 0;
}

/* Concatenates, in order, the available register lists of each kind, and starts the stream. */
static int start(struct oa_sampler *sampler, const struct metric_set *set)
{
	struct register_list all[REGISTER_KINDS] = { 0 };
	int ret = 0;

	for (size_t i = 0; ret >= 0 && i < set->list_count; i++) {
		const struct register_list *list = &set->lists[i];
		struct register_list *sum = &all[list->kind];

		ret = equation_holds(list->availability, &sampler->stream.device);
		if (ret <= 0 || !list->count)
			continue;
		sum->pairs = xgrow(sum->pairs, sum->count + list->count, 2 * sizeof(*sum->pairs));
		memcpy(sum->pairs + 2 * sum->count, list->pairs,
		       2 * list->count * sizeof(*sum->pairs));
		sum->count += list->count;
	}
	if (ret >= 0)
		ret = oa_stream_start(&sampler->stream, set, all, sampler->period_ns);
	for (int kind = 0; kind < REGISTER_KINDS; kind++)
		free(all[kind].pairs);
	return ret;
}

/* i915-perf-reader needs a correlation on each side of every report. */
int oa_sampler_open(struct oa_sampler *sampler, const struct gpu *gpu)
{
	int err = oa_stream_prepare(&sampler->stream, gpu);

	sampler->sets = metric_set_built_in(sampler->stream.device.pci_id, sampler->stream.format);
	err = err ?: metric_sets_load(sampler->metrics, &sampler->sets->next);
	err = err ?: choose_set(sampler, sampler->sets, &sampler->set);
	err = err ?: oa_stream_correlate(&sampler->stream, &sampler->first);
	return err ?: start(sampler, sampler->set);
}

void oa_sampler_close(struct oa_sampler *sampler)
{
	oa_stream_close(&sampler->stream);
	metric_sets_free(sampler->sets);
}

int oa_sampler_try(const struct gpu *gpu)
{
	struct oa_sampler *sampler = xalloc(sizeof(*sampler));
	int err;

	sampler->period_ns = NS_PER_MS;
	err = oa_sampler_open(sampler, gpu);
	if (!err &&
	    poll(&(struct pollfd){ sampler->stream.fd, POLLIN, 0 }, 1, FIRST_REPORT_MS) <= 0)
		err = fail(ETIMEDOUT, "The OA unit of card%u gave no report in %d ms.", gpu->card,
			   FIRST_REPORT_MS);
	oa_sampler_close(sampler);
	free(sampler);
	return err;
}

size_t oa_sampler_head(const struct oa_sampler *sampler, const struct oa_correlation *correlation,
		       char out[OA_HEAD_MAX])
{
	const struct oa_stream *stream = &sampler->stream;
	const uint32_t version[] = { OA_FILE_VERSION, 0 };
	char *end = oa_stream_put_record(stream, out, OA_RECORD_VERSION, version, sizeof(version));

	end = oa_stream_put_record(stream, end, OA_RECORD_DEVICE, &stream->record,
				   sizeof(stream->record));
	end = oa_stream_put_record(stream, end, OA_RECORD_TOPOLOGY, stream->topology,
				   stream->topology_size);
	return oa_stream_put_record(stream, end, OA_RECORD_CORRELATION, correlation,
				    sizeof(*correlation)) -
	       out;
}

ssize_t oa_sampler_read(struct oa_sampler *sampler, char *out, size_t room)
{
	ssize_t size = oa_stream_read(&sampler->stream, out, room);
	struct oa_record_header header;

	if (size < 0)
		return errno == EAGAIN || errno == EINTR ?
			       0 :
			       fail(errno,
				    "cannot read the OA stream: %m\nWhat came before has been kept.");
	for (ssize_t at = 0; at < size; at += header.size) {
		memcpy(&header, out + at, sizeof(header));
		++*(header.type == OA_RECORD_SAMPLE ? &sampler->reports : &sampler->losses);
	}
	return size;
}
