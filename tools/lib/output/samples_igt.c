// SPDX-License-Identifier: MIT
/* intel_gpu_top's layouts, as IGT has had them since 2023. All three show the same groups. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "output/json.h"
#include "output/samples.h"

#define LINES_PER_HEADING 20
#define GROUPS_MAX	  (2 * GTS_MAX + 3 + SAMPLE_ENGINES_MAX)

struct item {
	const char *key;
	const char *heading;
	int width;
	int decimals;
	struct reading reading;
};

struct group {
	char key[32];
	char heading[32];
	const char *unit;
	struct item items[3];
	int count;
};

struct layout {
	struct group groups[GROUPS_MAX];
	int count;
	int first_engine;
	bool is_list;
};

/*
 * Items whose counters do not exist are left out, and so is a group with none. Readers
 * of -l count columns, and look for "Freq" first, so there a group is whole or absent.
 */
static void add_group(struct layout *layout, struct group group)
{
	bool is_wanted = layout->is_list && !layout->count;

	for (size_t i = 0; i < ARRAY_SIZE(group.items); i++) {
		struct item item = group.items[i];

		is_wanted |= item.reading.exists;
		if (!item.reading.exists)
			item.reading.value = NAN;
		if (item.reading.exists || (layout->is_list && item.key))
			group.items[group.count++] = item;
	}
	if (is_wanted)
		layout->groups[layout->count++] = group;
}

static void add_gt_group(struct layout *layout, struct group group, const char *heading, int gt)
{
	const char *unit = strchrnul(heading, ' ');

	snprintf(group.heading, sizeof(group.heading), "%s", heading);
	if (gt >= 0) {
		snprintf(group.key + strlen(group.key), 16, "-gt%d", gt);
		snprintf(group.heading, sizeof(group.heading), "%.*s GT%d%s", (int)(unit - heading),
			 heading, gt, unit);
	}
	add_group(layout, group);
}

static void add_engines(struct layout *layout, const struct engine_sample *engines,
			unsigned int count, const struct sample_printer *printer)
{
	layout->first_engine = layout->count;
	for (const struct engine_sample *engine = engines; engine < engines + count; engine++) {
		const char *format = printer->as_igt_1_27 ||
						     (printer->physical && engine->instance >= 0) ?
					     "%s/%d" :
					     "%s";
		struct group group = { .unit = "%",
				       .items = { { "busy", "%", 7, 2, engine->busy_percent },
						  { "sema", "se", 3, 0, engine->semaphore_percent },
						  { "wait", "wa", 3, 0, engine->wait_percent } } };

		snprintf(group.key, sizeof(group.key), format, engine_classes[engine->class].title,
			 MAX(engine->instance, 0));
		snprintf(group.heading, sizeof(group.heading), format,
			 engine_classes[engine->class].heading, MAX(engine->instance, 0));
		if (printer->first_classes[engine->class])
			add_group(layout, group);
	}
}

/* With one column for unlike GTs, intel_gpu_top gives their mean. We give the first's. */
static void lay_out(struct layout *layout, const struct gpu_sample *sample,
		    const struct sample_printer *printer, bool is_list)
{
	bool each_gt = printer->physical && sample->gt_count > 1;
	int gts = each_gt ? (int)sample->gt_count : 1;
	struct engine_sample classes[ENGINE_CLASSES];

	layout->count = 0;
	layout->is_list = is_list;
	for (int gt = 0; gt < gts; gt++)
		add_gt_group(layout,
			     (struct group){ "frequency", .unit = "MHz",
					     .items = { { "requested", "req", each_gt ? 6 : 4, 0,
							  sample->gts[gt].requested_mhz },
							{ "actual", "act", each_gt ? 6 : 4, 0,
							  sample->gts[gt].actual_mhz } } },
			     "Freq MHz", each_gt ? gt : -1);
	add_group(layout,
		  (struct group){ "interrupts", "IRQ", "irq/s",
				  .items = { { "count", "/s", 8, 0, sample->interrupts_per_s } } });
	for (int gt = 0; gt < gts; gt++)
		add_gt_group(layout,
			     (struct group){ "rc6", .unit = "%",
					     .items = { { "value", "%", each_gt ? 8 : 3, 0,
							  sample->gts[gt].rc6_percent } } },
			     "RC6", each_gt ? gt : -1);
	add_group(layout,
		  (struct group){ "power", "Power W", "W",
				  .items = { { "GPU", "gpu", 5, 2, sample->gpu_watts },
					     { "Package", "pkg", 5, 2, sample->package_watts } } });
	add_group(layout,
		  (struct group){ "imc-bandwidth", "IMC MiB/s", "MiB/s",
				  .items = { { "reads", "rd", 6, 0, sample->read_mib_per_s },
					     { "writes", "wr", 6, 0, sample->write_mib_per_s } } });

	if (printer->physical || printer->as_igt_1_27)
		add_engines(layout, sample->engines, sample->engine_count, printer);
	else
		add_engines(layout, classes, sample_classes(sample, classes), printer);
}

#define for_each_item(group, item, layout)                                                       \
	for (const struct group *group = (layout)->groups;                                       \
	     group < (layout)->groups + (layout)->count; group++)                                \
		for (const struct item *item = group->items; item < group->items + group->count; \
		     item++)

/* A group's first column grows if its heading needs the room. */
static int width_of(const struct group *group, const struct item *item)
{
	int total = -1;

	for (int i = 0; i < group->count; i++)
		total += group->items[i].width + 1;
	if (!item)
		return MAX(total, (int)strlen(group->heading));
	return item->width +
	       (item == group->items ? MAX(0, (int)strlen(group->heading) - total) : 0);
}

void samples_print_igt_list(const struct sample_printer *printer, const struct gpu_sample *samples,
			    size_t count)
{
	struct writer *writer = printer->writer;
	struct layout layout;

	(void)count;
	lay_out(&layout, samples, printer, true);
	if (printer->printed % LINES_PER_HEADING == 0) {
		for (int i = 0; i < layout.count; i++)
			writer_printf(writer, "%*s ", width_of(&layout.groups[i], NULL),
				      layout.groups[i].heading);
		writer_printf(writer, "\n");
		for_each_item(group, item, &layout)
			writer_printf(writer, "%*s ", width_of(group, item), item->heading);
		writer_printf(writer, "\n");
	}

	for_each_item(group, item, &layout) {
		if (isnan(item->reading.value))
			writer_printf(writer, "%*s ", width_of(group, item), "-");
		else
			writer_printf(writer, "%*.*f ", width_of(group, item), item->decimals,
				      item->reading.value);
	}
	writer_printf(writer, "\n");
}

void samples_print_igt_csv(const struct sample_printer *printer, const struct gpu_sample *samples,
			   size_t count)
{
	struct writer *writer = printer->writer;
	struct layout layout;

	(void)count;
	lay_out(&layout, samples, printer, false);
	if (!printer->printed) {
		for_each_item(group, item, &layout)
			writer_printf(writer, "%s%s %s", item == layout.groups->items ? "" : ",",
				      group->heading, item->heading);
		writer_printf(writer, "\n");
	}
	for_each_item(group, item, &layout) {
		writer_printf(writer, "%s", item == layout.groups->items ? "" : ",");
		if (!isnan(item->reading.value))
			writer_printf(writer, "%f", item->reading.value);
	}
	writer_printf(writer, "\n");
}

static void print_group(yajl_gen json, const struct group *group)
{
	json_begin_object(json, group->key);
	for (const struct item *item = group->items; item < group->items + group->count; item++)
		json_fixed(json, item->key, item->reading.value);
	json_string(json, "unit", group->unit);
	yajl_gen_map_close(json);
}

/* A client's values are strings. */
static void print_quoted(yajl_gen json, const char *key, double value, int decimals)
{
	char text[64];

	snprintf(text, sizeof(text), "%.*f", decimals, value);
	if (!isnan(value))
		json_string(json, key, text);
}

/* It knows two kinds of memory. */
static void print_memory(yajl_gen json, const struct memory *memory)
{
	static const char *const kinds[] = { MEMORY_KIND_NAMES };
	struct memory parts[2] = { 0 };

	for (const struct region *region = memory->regions;
	     region < memory->regions + memory->count; region++) {
		struct memory *part =
			&parts[strstr(region->name, "local") || strstr(region->name, "vram")];

		part->regions[part->count++] = *region;
	}

	json_begin_object(json, "memory");
	for (int local = 0; local < 2; local++) {
		if (!parts[local].count)
			continue;
		json_begin_object(json, local ? "local" : "system");
		for (int kind = 0; kind < MEMORY_KINDS; kind++)
			print_quoted(json, kinds[kind], memory_sum(&parts[local], kind), 0);
		yajl_gen_map_close(json);
	}
	yajl_gen_map_close(json);
}

/* Here 100 is one whole engine, however many its class has. */
static void print_client(yajl_gen json, const struct gpu_sample *sample,
			 const struct client_sample *client, bool memory)
{
	double any = NAN;
	char key[16];

	/* One that is new has no figures yet, and the layout has no way to say so. */
	for (int class = 0; class < ENGINE_CLASSES; ++class)
		any = add_known(any, client->busy_percent[class]);
	if (isnan(any))
		return;

	snprintf(key, sizeof(key), "%" PRIu32, -client->pid);
	json_begin_object(json, key);
	json_string(json, "name", client->name);
	print_quoted(json, "pid", client->pid, 0);
	if (memory || client->memory.count)
		print_memory(json, &client->memory);

	json_begin_object(json, "engine-classes");
	for (int class = 0; class < ENGINE_CLASSES; ++class) {
		if (isnan(client->busy_percent[class]))
			continue;
		json_begin_object(json, engine_classes[class].title);
		print_quoted(json, "busy",
			     client->busy_percent[class] * (sample->capacity[class] ?: 1), 6);
		json_string(json, "unit", "%");
		yajl_gen_map_close(json);
	}
	yajl_gen_map_close(json);
	yajl_gen_map_close(json);
}

/* Its readers take a sample at a time, and look for the braces in the first column. */
void samples_print_igt_json(const struct sample_printer *printer, const struct gpu_sample *samples,
			    size_t count)
{
	struct writer *writer = printer->writer;
	yajl_gen json = json_open_plain(writer);
	struct layout layout;

	(void)count;
	lay_out(&layout, samples, printer, false);
	writer_printf(writer, "%s",
		      printer->printed	   ? ",\n" :
		      printer->as_igt_1_27 ? "\n" :
					     "[\n\n");

	json_begin_object(json, NULL);
	print_group(json,
		    &(struct group){
			    "period", .unit = "ms", .count = 1,
			    .items = { { "duration",
					 .reading = { true, (double)samples->period_ns / NS_PER_MS,
						      false } } } });
	for (int i = 0; i < layout.first_engine; i++)
		print_group(json, &layout.groups[i]);

	json_begin_object(json, "engines");
	for (int i = layout.first_engine; i < layout.count; i++)
		print_group(json, &layout.groups[i]);
	yajl_gen_map_close(json);

	json_begin_object(json, "clients");
	for (size_t i = 0; i < samples->processes.count; i++)
		print_client(json, samples, &samples->processes.items[i], printer->memory);
	yajl_gen_map_close(json);

	/* yajl would end the line after the brace, where the comma belongs. */
	writer_printf(writer, "\n}");
	yajl_gen_free(json);
}

void samples_end_igt_json(const struct sample_printer *printer)
{
	if (printer->as_igt_1_27)
		writer_printf(printer->writer, "\n");
	else
		writer_printf(printer->writer, "%s\n]\n", printer->printed ? "" : "[");
}
