/* SPDX-License-Identifier: MIT */
/* What the fuzz targets share. Each parses its input, and passes on what comes of it as the command would. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/input.h"
#include "output/writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The bytes as a file, until the next call. */
const char *harness_path(const void *data, size_t size);
void harness_input(struct input *input, const void *data, size_t size);
/* A copy with a NUL after it. The caller frees it. */
char *harness_string(const void *data, size_t size);
struct writer *harness_writer(void);

/* Reads a capture of any kind, as cat and report do. The size chooses among their formats. */
void harness_capture(const void *data, size_t size);

#endif
