// SPDX-License-Identifier: MIT
/* An i915-perf-recorder file, added up and put through the built-in metrics. */
#include "harness.h"
#include "oa/file.h"
#include "oa/metric_xml.h"
#include "output/oa.h"

static void add_up(struct oa_file *file, const struct metric_set *set, struct oa_printer *printer)
{
	struct oa_split split = { file->format, &file->device, true,
				  .check = file->device.max_hz && file->device.eus };
	struct oa_report report;
	uint64_t time_ns;

	oa_print_begin(printer);
	while (oa_file_next(file, &report) > 0) {
		oa_split_add(&split, &report);
		oa_file_cpu_ns(file, report.ticks, &time_ns);
	}
	oa_split_finish(&split);
	oa_print_end(printer,
		     &(struct oa_summary){ &file->device, set, &split, .reports = file->reports });
	oa_split_free(&split);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct equations equations = { 0 };
	struct oa_printer printer = { size % 3, harness_writer(), .equations = &equations };
	struct metric_set *set;
	struct oa_file file;
	struct input input;

	harness_input(&input, data, size);
	if (!oa_file_open(&file, &input, NULL)) {
		set = size % 5 ? metric_set_built_in(file.device.pci_id, file.format) :
				 metric_set_raw(file.format);
		if (!equations_compile(&equations, set, &file.device, file.format))
			add_up(&file, set, &printer);
		equations_free(&equations);
		metric_sets_free(set);
	}
	input_close(&input);
	return 0;
}
