/* SPDX-License-Identifier: MIT */
/* The options that choose a part of a capture. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "analysis/report.h"
#include "cli.h"

enum {
	OPTION_ENGINE = 256,
	OPTION_PROCESS,
	OPTION_FROM,
	OPTION_TO,
	OPTION_BY
};

#define FILTER_OPTIONS                                                  \
	{ "engine", required_argument, NULL, OPTION_ENGINE },           \
		{ "process", required_argument, NULL, OPTION_PROCESS }, \
		{ "from", required_argument, NULL, OPTION_FROM },       \
	{                                                               \
		"to", required_argument, NULL, OPTION_TO                \
	}

#define FILTER_USAGE                                                                       \
	"      --engine NAME      only this engine or class: rcs0, vcs; may be repeated\n" \
	"      --process PID|NAME only this process and its children; may be repeated\n"   \
	"      --from TIME, --to TIME\n"                                                   \
	"                         only this part, counted from the start: 1.5, 1500ms\n"

#define BY_OPTION                                        \
	{                                                \
		"by", required_argument, NULL, OPTION_BY \
	}

int filter_parse_option(struct report_filter *filter, int option, const char *value);

#endif
