/* SPDX-License-Identifier: MIT */
#ifndef OA_METRIC_XML_H
#define OA_METRIC_XML_H

#include "oa/format.h"
#include "oa/metric_set.h"

#define BUILT_IN_UUID "5a1e0c0d-0915-4ace-9e7a-6275696c7469"

/*
 * Time, clocks, frequency and busy need no configuration from Gen8 on. Busy is left out if reports
 * of @format, which may be NULL, have no counter for it.
 */
struct metric_set *metric_set_built_in(unsigned int pci_id, const struct oa_format *format);

/* Returns a set with one metric for each raw counter of @format. */
struct metric_set *metric_set_raw(const struct oa_format *format);

/*
 * Loads the sets in @path, which is an XML file or a directory of oa-*.xml. If @path is NULL, loads
 * the sets on the search path, and finding none is not an error.
 */
int metric_sets_load(const char *path, struct metric_set **sets);
void metric_sets_free(struct metric_set *sets);

#endif
