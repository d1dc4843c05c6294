// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/phrase.h"
#include "base/text.h"
#include "output/samples.h"

static struct phrase number(double value, int decimals)
{
	struct phrase phrase = { "-" };

	if (isfinite(value))
		snprintf(phrase.text, sizeof(phrase.text), "%.*f", decimals, value);
	return phrase;
}

static struct phrase bytes(double value)
{
	return isnan(value) ? number(value, 0) : phrase_bytes((uint64_t)value);
}

struct sample_line sample_title(const struct gpu_sample *sample)
{
	struct sample_line line = { "" };

	TEXT_APPEND(line.text, "card%u  %s  %s%s", sample->card, sample->address, sample->driver,
		    sample->simulated ? "  SIMULATED GPU" : "");
	return line;
}

struct sample_line sample_gt_line(const struct gpu_sample *sample, unsigned int gt)
{
	const struct gt_sample *figures = &sample->gts[gt];
	struct sample_line line = { "" };

	TEXT_APPEND(line.text, "GT%u  %4s of %4s MHz requested  RC6 %3s%%", gt,
		    number(figures->actual_mhz.value, 0).text,
		    number(figures->requested_mhz.value, 0).text,
		    number(figures->rc6_percent.value, 0).text);
	if (*figures->throttle)
		TEXT_APPEND(line.text, "  throttled: %s", figures->throttle);
	return line;
}

struct sample_line sample_platform_line(const struct gpu_sample *sample)
{
	struct sample_line line = { "" };

	TEXT_APPEND(line.text, "%s irq/s  GPU %s W  package %s W  memory %s/%s MiB/s r/w  %s C",
		    number(sample->interrupts_per_s.value, 0).text,
		    number(sample->gpu_watts.value, 1).text,
		    number(sample->package_watts.value, 1).text,
		    number(sample->read_mib_per_s.value, 0).text,
		    number(sample->write_mib_per_s.value, 0).text,
		    number(sample->temperature_c.value, 0).text);
	return line;
}

struct sample_line sample_screen_line(const struct screen_sample *screen)
{
	struct sample_line line = { "" };

	TEXT_APPEND(line.text, "%s  %s Hz  %s flips/s  %s missed vblanks/s", screen->name,
		    number(screen->refresh_hz, 0).text, number(screen->flips_per_s, 0).text,
		    number(screen->missed_per_s, 1).text);
	return line;
}

/* With no @engine, the headings. */
struct sample_line sample_engine_figures(const struct engine_sample *engine)
{
	struct sample_line line = { "" };
	char name[ENGINE_NAME_SIZE];

	if (!engine)
		TEXT_APPEND(line.text, "%-6s %6s  %5s %5s", "ENGINE", "BUSY%", "SEMA%", "WAIT%");
	else
		TEXT_APPEND(line.text, "%-6s %6s%c %5s %5s", engine_sample_name(name, engine),
			    number(engine->busy_percent.value, 1).text,
			    engine->implausible ? '!' : ' ',
			    number(engine->semaphore_percent.value, 0).text,
			    number(engine->wait_percent.value, 0).text);
	return line;
}

static void add_requests(struct sample_line *line, const struct client_sample *client)
{
	struct phrase latency = { "P99" };

	if (client && isnan(client->latency_p99_ns))
		latency = number(NAN, 0);
	else if (client)
		snprintf(latency.text, sizeof(latency.text), "%s%.16s",
			 client->latency_inferred ? "~" : "",
			 phrase_duration((uint64_t)client->latency_p99_ns).text);
	TEXT_APPEND(line->text, " %6s %8s",
		    client ? number(client->requests_per_s, 0).text : "REQ/S", latency.text);
}

static void add_regions(struct sample_line *line, const struct client_sample *client)
{
	if (!client)
		TEXT_APPEND(line->text, " %8s  %s", "RESIDENT", "REGIONS");
	else
		TEXT_APPEND(line->text, " %8s ",
			    bytes(memory_sum(&client->memory, MEMORY_RESIDENT)).text);

	for (unsigned int i = 0; client && i < client->memory.count; i++) {
		const struct region *region = &client->memory.regions[i];
		char name[TEXT_SIZE(sizeof(region->name))];

		text_escape(name, sizeof(name), region->name);
		if (region->bytes[MEMORY_TOTAL] > 0)
			TEXT_APPEND(line->text, " %s %s", name,
				    bytes(region->bytes[MEMORY_TOTAL]).text);
	}
}

struct sample_line sample_client_line(const struct gpu_sample *sample,
				      const struct client_sample *client,
				      struct client_columns columns)
{
	static const char *const id_headings[GROUPINGS] = { "PID", "TID", "PROCS", "PROCS" };
	char name[TEXT_SIZE(COMM_SIZE)] = "NAME",
	     cgroup[TEXT_SIZE(sizeof(client->cgroup))] = "CGROUP";
	struct sample_line line = { "" };

	if (client) {
		text_escape(name, sizeof(name),
			    *client->name || !client->members ? client->name : "(several)");
		text_escape(cgroup, sizeof(cgroup),
			    *client->cgroup_name ? client->cgroup_name : "-");
	}

	if (columns.ids)
		TEXT_APPEND(line.text, "%6s ",
			    client ? number((double)client->id, 0).text : "CLIENT");
	TEXT_APPEND(line.text, "%7s %-15s",
		    client ? number(client->members	?:
					    client->tid ?:
							  client->pid,
				    0)
				     .text :
			     id_headings[columns.ids ? GROUP_BY_PROCESS : sample->by],
		    name);
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		if (sample->has_class[class])
			TEXT_APPEND(line.text, " %5s",
				    client ? number(client->busy_percent[class], 1).text :
					     engine_classes[class].heading);
	if (sample->has_requests && !columns.ids)
		add_requests(&line, client);
	if (sample->screen_count && !columns.ids)
		TEXT_APPEND(line.text, " %4s",
			    client ? number(client->frames_per_s, 0).text : "FPS");
	TEXT_APPEND(line.text, " %8s",
		    client ? bytes(memory_sum(&client->memory, MEMORY_TOTAL)).text : "MEMORY");

	if (columns.regions)
		add_regions(&line, client);
	else
		TEXT_APPEND(line.text, " %s", cgroup);
	return line;
}

void samples_print_text(const struct sample_printer *printer, const struct gpu_sample *samples,
			size_t count)
{
	const struct client_columns columns = { .regions = printer->memory };
	struct writer *writer = printer->writer;

	for (const struct gpu_sample *sample = samples; sample < samples + count; sample++) {
		writer_printf(writer, "%s%s  over %s\n",
			      printer->printed || sample != samples ? "\n" : "",
			      sample_title(sample).text, phrase_duration(sample->period_ns).text);
		for (unsigned int gt = 0; gt < sample->gt_count; gt++)
			writer_printf(writer, "%s\n", sample_gt_line(sample, gt).text);
		for (unsigned int i = 0; i < sample->screen_count; i++)
			writer_printf(writer, "%s\n", sample_screen_line(&sample->screens[i]).text);
		writer_printf(writer, "%s\n\n%s\n", sample_platform_line(sample).text,
			      sample_engine_figures(NULL).text);
		for (unsigned int i = 0; i < sample->engine_count; i++)
			writer_printf(writer, "%s\n",
				      sample_engine_figures(&sample->engines[i]).text);

		writer_printf(writer, "\n%s\n", sample_client_line(sample, NULL, columns).text);
		for (size_t i = 0; i < sample->processes.count; i++)
			writer_printf(writer, "%s\n",
				      sample_client_line(sample, &sample->processes.items[i],
							 columns)
					      .text);
	}
}
