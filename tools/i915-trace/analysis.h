/* SPDX-License-Identifier: MIT */
/* What report, export and diff share: their filters, and reading a capture into a report. */
#ifndef CLI_ANALYSIS_H
#define CLI_ANALYSIS_H

#include "cli.h"
#include "output/report.h"

enum {
	OPTION_ENGINE = 256,
	OPTION_PROCESS,
	OPTION_FROM,
	OPTION_TO
};

#define FILTER_OPTIONS                                                  \
	{ "engine", required_argument, NULL, OPTION_ENGINE },           \
		{ "process", required_argument, NULL, OPTION_PROCESS }, \
		{ "from", required_argument, NULL, OPTION_FROM },       \
	{                                                               \
		"to", required_argument, NULL, OPTION_TO                \
	}

#define FILTER_USAGE                                                                 \
	"      --engine NAME      only this engine, such as rcs0; may be repeated\n" \
	"      --process PID|NAME only this process\n"                               \
	"      --from TIME, --to TIME\n"                                             \
	"                         only this part, counted from the start: 1.5, 1500ms\n"

int filter_parse_option(struct report_filter *filter, int option, const char *value);
int filter_choose_engines(struct report_filter *filter, const char *names, bool wanted);

/* Reads all of @path, or until an interrupt, and finishes the report. */
int analyse(struct report *report, const char *path);

/* The same, while @begin's picture of it goes to @output. */
int analyse_to_picture(struct report *report, const char *path,
		       struct picture *(*begin)(struct report *report, struct writer *writer),
		       struct writer *writer, const char *output);

#endif
