/* SPDX-License-Identifier: MIT */
/* Which of a card's hwmon files hold its temperature and its energy. This reads no sensor. */
#ifndef MONITOR_HWMON_H
#define MONITOR_HWMON_H

#include "device/gpu.h"

/* The package's or, if none has that label, the lowest in number. "" if there is none. */
struct path hwmon_temperature(const struct gpu *gpu);

/* The whole card's comes first, and then the package's. Free it with globfree(). */
glob_t hwmon_energies(const struct gpu *gpu);

#endif
