/* SPDX-License-Identifier: MIT */
/* A recording's file, and what it says about the machine. */
#ifndef CLI_RECORD_FILE_H
#define CLI_RECORD_FILE_H

#include <pwd.h>

#include "output/recording.h"
#include "recorder.h"

/* Returns a descriptor. Unless @owner is NULL, a new file is theirs and a link is not followed. */
int file_create(const char *path, bool force, const struct passwd *owner);

/* Fails as file_create() would, but leaves nothing behind or changed. */
int file_check(const char *path, bool force, const struct passwd *owner);

void file_describe(struct recording *recording, const struct record_options *options,
		   const struct gpu *gpu);

#endif
