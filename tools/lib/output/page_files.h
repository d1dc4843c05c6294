/* SPDX-License-Identifier: MIT */
/* The files of page/, as text. The build joins its scripts into one. */
#ifndef OUTPUT_PAGE_FILES_H
#define OUTPUT_PAGE_FILES_H

extern const char page_head[], page_style[], page_body[], page_script[];

#endif
