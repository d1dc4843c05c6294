/* SPDX-License-Identifier: MIT */
/* Reading a capture into a report, for report, export and diff. */
#ifndef CLI_ANALYSIS_H
#define CLI_ANALYSIS_H

#include "analysis/report.h"
#include "cli.h"
#include "output/tracks.h"

/* Reads all of @path, or until an interrupt, and finishes the report. If that is for a file,
 * @output, a file must be read whole. */
int analyse(struct report *report, const char *path, const char *output);

/* The same, while @begin's picture of it goes to @output. */
int analyse_to_picture(struct report *report, const char *path,
		       struct picture *(*begin)(struct report *report, struct writer *writer),
		       struct writer *writer, const char *output);

#endif
