// SPDX-License-Identifier: MIT
#include "oa/metric_xml.h"

#include <errno.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/unpack.h"
#include "device/sysfs.h"
#include "oa/format.h"

#define XML_DEPTH_MAX	 32
#define XML_ELEMENTS_MAX 500000
#define XML_SIZE_MAX	 (64u << 20)
#define SYSTEM_PATH	 "/usr/local/share/i915-trace/metrics:/usr/share/i915-trace/metrics"

struct loader {
	XML_Parser parser;
	unsigned int depth;
	unsigned int elements;
	struct metric_set **tail;
	struct metric_set *set; /* the <set> being parsed */
	struct register_list *list;
};

static const char *attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (!strcmp(attributes[0], name))
			return attributes[1];
	return "";
}

static char *copy_of(const char **attributes, const char *name)
{
	return xasprintf("%s", attribute(attributes, name));
}

static void begin_element(void *context, const char *name, const char **attributes)
{
	struct loader *loader = context;
	struct metric_set *set = loader->set;
	struct register_list *list = loader->list;

	if (!strcmp(name, "set")) {
		set = *loader->tail = xalloc(sizeof(*set));
		*set = (struct metric_set){ copy_of(attributes, "symbol_name"),
					    copy_of(attributes, "name"),
					    copy_of(attributes, "chipset"),
					    copy_of(attributes, "hw_config_guid"),
					    .format = copy_of(attributes, "oa_format") };
		loader->tail = &set->next;
		loader->set = set;
		loader->list = NULL;
	} else if (set && !strcmp(name, "counter")) {
		set->metrics = xappend(set->metrics, set->metric_count, sizeof(*set->metrics));
		set->metrics[set->metric_count++] = (struct metric){
			copy_of(attributes, "symbol_name"), copy_of(attributes, "name"),
			copy_of(attributes, "units"),	    copy_of(attributes, "data_type"),
			copy_of(attributes, "equation"),    copy_of(attributes, "availability"),
		};
	} else if (set && !strcmp(name, "register_config")) {
		const char *type = attribute(attributes, "type");

		set->lists = xappend(set->lists, set->list_count, sizeof(*set->lists));
		loader->list = &set->lists[set->list_count++];
		*loader->list = (struct register_list){ !strcmp(type, "NOA")  ? REGISTERS_NOA :
							!strcmp(type, "FLEX") ? REGISTERS_FLEX :
										REGISTERS_OA,
							.availability = copy_of(attributes,
										"availability") };
	} else if (list && !strcmp(name, "register")) {
		list->pairs = xappend(list->pairs, list->count, 2 * sizeof(*list->pairs));
		list->pairs[2 * list->count] = strtoul(attribute(attributes, "address"), NULL, 0);
		list->pairs[2 * list->count++ + 1] = strtoul(attribute(attributes, "value"), NULL,
							     0);
	}
}

static bool is_too_much(const struct loader *loader)
{
	return loader->depth > XML_DEPTH_MAX || loader->elements > XML_ELEMENTS_MAX;
}

static void on_start(void *context, const char *name, const char **attributes)
{
	struct loader *loader = context;

	loader->depth++;
	loader->elements++;
	if (is_too_much(loader))
		XML_StopParser(loader->parser, false);
	else
		begin_element(loader, name, attributes);
}

static void on_end(void *context, const char *name)
{
	struct loader *loader = context;

	(void)name;
	loader->depth -= !is_too_much(loader);
}

/* Newer expat deprecates XML_GetCurrentLineNumber(), but older expat lacks its 64-bit successor. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static int explain(const struct loader *loader, const char *path)
{
	if (is_too_much(loader))
		return fail(
			E2BIG,
			"%s nests deeper than %d or has over %d elements, as no metric file does",
			path, XML_DEPTH_MAX, XML_ELEMENTS_MAX);
	return fail(EINVAL, "%s, line %lu: %s\nGive one of IGT's oa-*.xml files.", path,
		    XML_GetCurrentLineNumber(loader->parser),
		    XML_ErrorString(XML_GetErrorCode(loader->parser)));
}

static int load_file(struct loader *loader, const char *path)
{
	struct input input;
	int err = input_open(&input, path);
	XML_Parser parser;
	ssize_t size = 1;

	if (err)
		return err;
	*loader = (struct loader){ .tail = loader->tail };
	loader->parser = parser = XML_ParserCreate(NULL);
	XML_SetUserData(parser, loader);
	XML_SetElementHandler(parser, on_start, on_end);
	err = input_unpack(&input);
	while (size && !err) {
		size = input_fill(&input, 1);
		if (size < 0)
			err = (int)size;
		else if (input.end_offset > XML_SIZE_MAX)
			err = fail(E2BIG, "%s is over %u MiB, which no metric file is", path,
				   XML_SIZE_MAX >> 20);
		else if (!XML_Parse(parser, input.next, (int)size, !size))
			err = explain(loader, path);
		input.next = input.end;
	}
	XML_ParserFree(parser);
	input_close(&input);
	return err;
}

static int load_folder(struct loader *loader, const char *folder)
{
	glob_t files = sysfs_glob(path_of("%s/oa-*.xml", folder));
	int err = 0;

	for (size_t i = 0; !err && i < files.gl_pathc; i++)
		err = load_file(loader, files.gl_pathv[i]);
	globfree(&files);
	return err;
}

int metric_sets_load(const char *path, struct metric_set **sets)
{
	struct loader loader = { .tail = sets };
	char *folders, *rest, *folder;
	struct stat file;
	int err = 0;

	*sets = NULL;
	if (path) {
		err = !stat(path, &file) && S_ISDIR(file.st_mode) ? load_folder(&loader, path) :
								    load_file(&loader, path);
		return err || *sets ?
			       err :
			       fail(ENODATA,
				    "%s has no metric sets\nGive one of IGT's oa-*.xml files, or their folder.",
				    path);
	}

	rest = folders = xasprintf("%s", secure_getenv("I915_TRACE_METRICS") ?: SYSTEM_PATH);
	while (!err && (folder = strtok_r(rest, ":", &rest)))
		err = load_folder(&loader, folder);
	free(folders);
	return err;
}

struct metric_set *metric_set_built_in(unsigned int pci_id, const struct oa_format *format)
{
	static const char *const metrics[][5] = {
		{ "GpuTime", "GPU time", "ns", "uint64",
		  "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV" },
		{ "GpuCoreClocks", "GPU clocks", "cycles", "uint64", "GPU_CLOCK 0 READ" },
		{ "AvgGpuCoreFrequency", "Mean frequency", "hz", "uint64",
		  "GPU_CLOCK 0 READ $GpuTimestampFrequency UMUL GPU_TIME 0 READ UDIV" },
		{ "GpuBusy", "Render engine busy", "percent", "float",
		  "100 A 0 READ UMUL GPU_CLOCK 0 READ FDIV" },
	};
	const struct oa_platform *platform = oa_platform_of(pci_id);
	bool is_gen12 = platform->timestamp_shift || !platform->format_id ||
			strstr(platform->chipsets, "TGL");
	/* A0 has a fixed meaning. The media unit and Xe2 have no such counter. */
	bool with_busy = !format || !strstr(format->name, "PEC");
	struct metric_set *set;
	struct loader loader = { .tail = &set };

	begin_element(&loader, "set",
		      (const char *[]){ "symbol_name", "BuiltIn", "name", "Time, clocks and busy",
					"hw_config_guid", BUILT_IN_UUID, NULL });
	for (size_t i = 0; i < ARRAY_SIZE(metrics) - !with_busy; i++)
		begin_element(&loader, "counter",
			      (const char *[]){ "symbol_name", metrics[i][0], "name", metrics[i][1],
						"units", metrics[i][2], "data_type", metrics[i][3],
						"equation", metrics[i][4], NULL });

	/* The kernel refuses an empty configuration, so clear the first start trigger. */
	begin_element(&loader, "register_config", (const char *[]){ "type", "OA", NULL });
	begin_element(&loader, "register",
		      (const char *[]){ "address", is_gen12 ? "0xd900" : "0x2710", "value", "0",
					NULL });
	return set;
}

struct metric_set *metric_set_raw(const struct oa_format *format)
{
	struct metric_set *set;
	struct loader loader = { .tail = &set };
	char name[16];

	begin_element(&loader, "set", (const char *[]){ "symbol_name", "Raw", NULL });
	for (unsigned int i = 0; i < OA_VALUES; i++) {
		struct path equation = path_of("%s %u READ", oa_bank_name(format, i),
					       oa_index_in_bank(i));

		oa_value_name(name, format, i);
		if (oa_format_has(format, i))
			begin_element(&loader, "counter",
				      (const char *[]){ "symbol_name", name, "equation",
							equation.text, NULL });
	}
	return set;
}

void metric_sets_free(struct metric_set *sets)
{
	for (struct metric_set *set = sets, *next; set; set = next) {
		char *texts[] = { set->symbol, set->name, set->chipset, set->uuid, set->format };

		for (const struct metric *m = set->metrics;
		     m && m < set->metrics + set->metric_count; m++) {
			char *parts[] = { m->symbol,	m->name,     m->units,
					  m->data_type, m->equation, m->availability };

			for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
				free(parts[i]);
		}
		for (size_t i = 0; i < set->list_count; i++) {
			free(set->lists[i].availability);
			free(set->lists[i].pairs);
		}
		for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
			free(texts[i]);
		next = set->next;
		free(set->metrics);
		free(set->lists);
		free(set);
	}
}
