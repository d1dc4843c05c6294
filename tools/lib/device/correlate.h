/* SPDX-License-Identifier: MIT */
#ifndef DEVICE_CORRELATE_H
#define DEVICE_CORRELATE_H

#include "base/oa_records.h"

/* Reads the GPU's clock and the CPU's at one moment. Returns 0 or a negative errno, with no message. */
int gpu_correlate(int drm_fd, struct oa_correlation *correlation);

#endif
