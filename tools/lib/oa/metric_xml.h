/* SPDX-License-Identifier: MIT */
#ifndef OA_METRIC_XML_H
#define OA_METRIC_XML_H

#include "oa/format.h"
#include "oa/metric_set.h"

#define BUILT_IN_UUID "5a1e0c0d-0915-4ace-9e7a-6275696c7469"

/* Time, clocks, frequency and busy, which need no configuration from Gen8 on.
 * In the media unit's reports A0 is something else, so there is no busy. */
struct metric_set *metric_set_built_in(unsigned int pci_id, bool with_busy);

/* Each counter of @format as a metric of its own. */
struct metric_set *metric_set_raw(const struct oa_format *format);

/*
 * Lists the sets in @path, which is an XML file or a folder of oa-*.xml. With
 * no @path, those on the search path, which may be none.
 */
int metric_sets_load(const char *path, struct metric_set **sets);
void metric_sets_free(struct metric_set *sets);

#endif
