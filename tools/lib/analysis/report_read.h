/* SPDX-License-Identifier: MIT */
#ifndef ANALYSIS_REPORT_READ_H
#define ANALYSIS_REPORT_READ_H

#include "analysis/report.h"
#include "base/source.h"

/*
 * Reads @source to its end, or until *@stop if that is given, and finishes the report.
 * If it @is_file, and so never blocks, it may be parsed on a second thread.
 */
int report_read(struct report *report, struct source *source, bool is_file, const bool *stop);

#endif
