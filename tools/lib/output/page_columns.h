/* SPDX-License-Identifier: MIT */
/* The page's items, packed as a column of numbers for each key of each track. page/columns.js unpacks them. */
#ifndef OUTPUT_PAGE_COLUMNS_H
#define OUTPUT_PAGE_COLUMNS_H

#include "output/json.h"
#include "output/tracks.h"

struct page_columns;

struct page_columns *page_columns_new(void);
void page_columns_free(struct page_columns *columns);

/* Times are kept as from @origin_ns, since a script's numbers cannot hold the times themselves. */
void page_columns_add(struct page_columns *columns, const struct item *item, uint64_t origin_ns);

/* Adds the member "tracks", which says where each column is in the data, and how it is coded. */
void page_columns_describe(const struct page_columns *columns, yajl_gen json);
/* Writes the data with gzip and then base64, between a first and a last line of other text. */
void page_columns_write(const struct page_columns *columns, struct writer *writer);

#endif
