/* SPDX-License-Identifier: MIT */
/* Reading a capture into a report, for report, export and diff. */
#ifndef CLI_ANALYSIS_H
#define CLI_ANALYSIS_H

#include "analysis/report.h"
#include "cli.h"
#include "output/tracks.h"

/* Reads @path into the report. An interrupt ends it early, and fails if both paths are files. */
int analyse(struct report *report, const char *path, const char *output);

/* As analyse(), while writing the picture that @begin creates to @output. */
int analyse_to_picture(struct report *report, const char *path,
		       struct picture *(*begin)(struct report *report, struct writer *writer),
		       struct writer *writer, const char *output);

#endif
