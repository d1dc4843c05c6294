// SPDX-License-Identifier: MIT
#include "oa/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* Report timestamps and correlations differ in width, but agree modulo this. */
#define SHARED_RANGE (1ull << 31)

/*
 * Some GPUs stamp reports at twice the rate of the register that correlations read. IGT's header
 * then has the report rate, and ours the register rate. Only the report rate exceeds this.
 */
#define REGISTER_HZ_MAX 20000000

#define HOW_TO_RECORD "Make one with: i915-trace oa record"

static int stop_at_damage(struct oa_file *file, const char *what)
{
	if (!file->input->stopped)
		warning("%s %s at offset %" PRIu64 ", so it is read only up to there",
			file->input->name, what, input_offset(file->input));
	file->ended = file->is_cut_short = true;
	return 0;
}

/* Returns 1 with a whole record at input->next, 0 at the end, or an error. */
static ALWAYS_INLINE int peek(struct oa_file *file, struct oa_record_header *header)
{
	struct input *input = file->input;
	ssize_t have = (ssize_t)input_available(input);

	if (file->ended)
		return 0;
	if (have < (ssize_t)sizeof(*header))
		have = input_fill(input, sizeof(*header));
	if (have <= 0)
		return (int)have;
	if (have < (ssize_t)sizeof(*header))
		return stop_at_damage(file, "is cut short");

	memcpy(header, input->next, sizeof(*header));
	if (header->size < sizeof(*header))
		return stop_at_damage(file, header->size ? "has a record too small to be one" :
							   "has a record of size 0");
	if (have < header->size)
		have = input_fill(input, header->size);
	if (have < 0)
		return (int)have;
	return have < header->size ? stop_at_damage(file, "is cut short") : 1;
}

/* IGT writes hertz, though the format says megahertz. */
static uint64_t as_hertz(uint32_t frequency)
{
	return frequency < 1000000 ? frequency * 1000000ull : frequency;
}

static void take_device(struct oa_device *device, const void *body, size_t size)
{
	struct oa_record_device record = { 0 };

	memcpy(&record, body, MIN(size, sizeof(record)));
	device->timestamp_hz = record.timestamp_hz;
	if (record.timestamp_hz > REGISTER_HZ_MAX)
		device->timestamp_hz >>= oa_platform_of(record.pci_id)->timestamp_shift;
	device->pci_id = record.pci_id;
	device->revision = record.revision;
	device->min_hz = as_hertz(record.min_frequency);
	device->max_hz = as_hertz(record.max_frequency);
	device->format_id = record.format_id;
	snprintf(device->set_name, sizeof(device->set_name), "%.255s", record.set_name);
	snprintf(device->set_uuid, sizeof(device->set_uuid), "%.39s", record.set_uuid);
}

/* The timestamp register wraps at a different width from reports, so trust only its low bits. */
static void take_correlation(struct oa_file *file, const void *body)
{
	struct oa_correlation *last = &file->correlations[1], new;
	uint64_t expected;

	memcpy(&new, body, sizeof(new));
	expected = file->reports ? file->ticks : new.ticks;
	if (file->correlation_count && new.cpu_ns >= last->cpu_ns)
		expected = last->ticks + (uint64_t)((__uint128_t)(new.cpu_ns - last->cpu_ns) *
						    file->device.timestamp_hz / NS_PER_S);
	new.ticks = expected +
		    ((new.ticks - expected + SHARED_RANGE / 2) % SHARED_RANGE - SHARED_RANGE / 2);

	if (file->correlation_count && new.cpu_ns > last->cpu_ns + NS_PER_S / 2 &&
	    fabs((double)(int64_t)(new.ticks - expected)) > (double)(expected - last->ticks) / 10)
		file->off_rate_steps++;

	file->correlations[0] = *last;
	*last = new;
	file->correlation_count++;
	if (file->after_gap && (file->reports || file->correlation_count == 1))
		file->ticks = new.ticks;
}

/* Handles any record but a sample. Unknown types are skipped. */
static void take(struct oa_file *file, const struct oa_record_header *header)
{
	const char *body = file->input->next + sizeof(*header);
	size_t size = header->size - sizeof(*header);
	uint32_t type = header->type;

	if (file->device.is_xe && type > OA_RECORD_BUFFER_LOST)
		type += OA_XE_TYPE_OFFSET;

	if (type == OA_RECORD_REPORT_LOST) {
		file->lost_reports++;
	} else if (type == OA_RECORD_BUFFER_LOST) {
		file->lost_buffers++;
		file->after_gap = true;
	} else if (type == OA_RECORD_CORRELATION && size >= sizeof(*file->correlations)) {
		take_correlation(file, body);
	} else if (type == OA_RECORD_DEVICE && !file->format) {
		take_device(&file->device, body, size);
	} else if (type == OA_RECORD_TOPOLOGY && !file->format &&
		   !oa_device_set_topology(&file->device, body, size)) {
		warning("%s has a damaged topology, so metrics that need it are unknown",
			file->input->name);
	}
	file->input->next += header->size;
}

int oa_file_open(struct oa_file *file, struct input *input, const char *layout)
{
	struct {
		struct oa_record_header header;
		uint32_t version;
	} first = { 0 };
	ssize_t have = input_fill(input, sizeof(first));
	struct oa_record_header header;
	int ret;

	*file = (struct oa_file){ input, .after_gap = true };
	if (have < 0)
		return (int)have;
	memcpy(&first, input->next, MIN((size_t)have, sizeof(first)));
	file->device.is_xe = first.header.type == OA_RECORD_VERSION - OA_XE_TYPE_OFFSET &&
			     first.header.size == sizeof(first.header) + sizeof(uint64_t);
	if (first.header.type != OA_RECORD_VERSION && !file->device.is_xe)
		return fail(EINVAL, "%s is %s\n" HOW_TO_RECORD, input->name,
			    have ? "not an OA recording" : "empty");
	if ((size_t)have >= sizeof(first) && first.version != OA_FILE_VERSION)
		return fail(
			EINVAL,
			"%s is an OA recording of version %u, and this program reads version %u",
			input->name, first.version, OA_FILE_VERSION);

	while ((ret = peek(file, &header)) > 0 && header.type != OA_RECORD_SAMPLE)
		take(file, &header);
	if (ret < 0)
		return ret;
	if (!file->device.timestamp_hz)
		return fail(EINVAL, "%s does not say what device it is from\n" HOW_TO_RECORD,
			    input->name);

	file->platform = oa_platform_of(file->device.pci_id);
	return oa_format_find(&file->device, layout, &file->format);
}

static void decode_header(struct oa_file *file, const char *bytes, struct oa_report *report)
{
	const struct oa_platform *platform = file->platform;
	bool wide = file->format->header == OA_HEADER_64;
	uint64_t mask = (wide ? UINT64_MAX : UINT32_MAX) >> platform->timestamp_shift, stamp, step;
	uint32_t words[5];

	memcpy(words, bytes, sizeof(words));
	stamp = (wide ? (uint64_t)words[3] << 32 | words[2] : words[1]) >>
		platform->timestamp_shift;

	/* A report follows the last report, but may precede the correlation used after a gap. */
	step = (stamp - file->ticks) & mask;
	if (file->after_gap && step > mask / 2 && file->correlation_count &&
	    file->ticks + step > mask)
		step -= mask + 1;
	if (!file->after_gap && step > mask / 2) {
		step -= mask + 1;
		file->backward_steps++;
		file->after_gap = true;
	}
	file->ticks += step;

	*report = (struct oa_report){ bytes, file->ticks, words[wide ? 4 : 2], file->after_gap };
	if (file->format->header == OA_HEADER_HASWELL ||
	    (platform->context_valid_bit && !(words[0] >> platform->context_valid_bit & 1)))
		report->context = OA_NO_CONTEXT;
}

int oa_file_next(struct oa_file *file, struct oa_report *report)
{
	struct oa_record_header header;
	int ret;

	while ((ret = peek(file, &header)) > 0 && header.type != OA_RECORD_SAMPLE)
		take(file, &header);
	if (ret <= 0)
		return ret;
	if (header.size != sizeof(header) + file->format->size)
		return stop_at_damage(file, "has a report of the wrong size for its format");

	decode_header(file, file->input->next + sizeof(header), report);
	file->input->next += header.size;
	file->after_gap = false;
	file->reports++;
	return 1;
}

bool oa_file_cpu_ns(const struct oa_file *file, uint64_t ticks, uint64_t *cpu_ns)
{
	const struct oa_correlation *a = &file->correlations[0], *b = &file->correlations[1];
	double nominal = (double)NS_PER_S / (double)file->device.timestamp_hz;
	double measured = (double)(int64_t)(b->cpu_ns - a->cpu_ns) /
			  (double)(int64_t)(b->ticks - a->ticks);

	/* Two points that are close together, or lie across a suspend, give no useful rate. */
	bool useful = file->correlation_count > 1 && measured > 0.999 * nominal &&
		      measured < 1.001 * nominal;
	double offset_ns = (double)(int64_t)(ticks - b->ticks) * (useful ? measured : nominal);

	if (!file->correlation_count || offset_ns < -(double)b->cpu_ns || fabs(offset_ns) > 1e18)
		return false;
	*cpu_ns = b->cpu_ns + (int64_t)offset_ns;
	return true;
}
