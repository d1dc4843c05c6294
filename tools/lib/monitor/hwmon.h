/* SPDX-License-Identifier: MIT */
/* Finds a card's hwmon files for temperature and energy, without reading any sensor. */
#ifndef MONITOR_HWMON_H
#define MONITOR_HWMON_H

#include "device/gpu.h"

/* Returns the sensor labelled "pkg", or else the lowest-numbered one, or "" if there is none. */
struct path hwmon_temperature(const struct gpu *gpu);

/* Lists the card's energy file, then the package's. Free the result with globfree(). */
glob_t hwmon_energies(const struct gpu *gpu);

#endif
