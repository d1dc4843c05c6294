/* SPDX-License-Identifier: MIT */
/* Samples of counters, in each format. */
#ifndef OUTPUT_SAMPLES_H
#define OUTPUT_SAMPLES_H

#include "monitor/sample.h"
#include "output/writer.h"

struct sample_printer {
	struct writer *writer;
	bool physical; /* each engine and GT, in intel_gpu_top's formats */
	bool memory; /* its -m */
	bool as_igt_1_27; /* every engine has a number, and -J has no brackets */
	bool first_classes
		[ENGINE_CLASSES]; /* the first sample's has_class, which fixes the columns */
	uint64_t printed; /* calls so far, which the caller counts */
};

/* Each prints the samples that @count GPUs gave for one period. */
typedef void sample_print_fn(const struct sample_printer *printer, const struct gpu_sample *samples,
			     size_t count);

sample_print_fn samples_print_text, samples_print_json, samples_print_csv, samples_print_prometheus;

/* intel_gpu_top's -l, -c and -J, which have room for the first GPU only. */
sample_print_fn samples_print_igt_list, samples_print_igt_csv, samples_print_igt_json;
void samples_end_igt_json(const struct sample_printer *printer);

/* What the text format and the screen have in common. */
struct sample_line {
	char text[1024];
};

struct client_columns {
	bool ids;
	bool regions;
};

struct sample_line sample_title(const struct gpu_sample *sample);
struct sample_line sample_gt_line(const struct gpu_sample *sample, unsigned int gt);
struct sample_line sample_screen_line(const struct screen_sample *screen);
struct sample_line sample_platform_line(const struct gpu_sample *sample);
struct sample_line sample_engine_figures(const struct engine_sample *engine);

/* With no @client, the headings. */
struct sample_line sample_client_line(const struct gpu_sample *sample,
				      const struct client_sample *client,
				      struct client_columns columns);

#endif
