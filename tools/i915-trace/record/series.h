/* SPDX-License-Identifier: MIT */
/* The numbered files of a flight recorder that goes on after each trigger. */
#ifndef CLI_RECORD_SERIES_H
#define CLI_RECORD_SERIES_H

#include "options.h"

struct series *series_new(const struct record_options *options);
/* The caller frees the path. */
char *series_next_path(struct series *series);
/* Takes the finished file, applies the caps, and starts --after. Fails if @path is not the one given. */
int series_add(struct series *series, char *path);
void series_free(struct series *series);

#endif
