// SPDX-License-Identifier: MIT
#include "device/gpu.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/event.h"

const struct driver *gpu_driver(const struct gpu *gpu)
{
	return strcmp(gpu->driver, DRIVER_XE->name) ? DRIVER_I915 : DRIVER_XE;
}

struct path gpu_folder(const struct gpu *gpu)
{
	return path_of("%s/sys/class/drm/card%u", sysfs_root(), gpu->card);
}

glob_t gpu_render_nodes(const struct gpu *gpu)
{
	return sysfs_glob(path_of("%s/device/drm/renderD*", gpu_folder(gpu).text));
}

bool gpu_is_integrated(const struct gpu *gpu)
{
	return !strcmp(gpu->address, "0000:00:02.0");
}

bool gpu_is_virtual_function(const struct gpu *gpu)
{
	return sysfs_exists(path_of("%s/device/physfn", gpu_folder(gpu).text));
}

bool gpu_is_asleep(const struct gpu *gpu)
{
	char status[16];

	sysfs_read(path_of("%s/device/power/runtime_status", gpu_folder(gpu).text), status,
		   sizeof(status));
	return !strcmp(status, "suspended") || !strcmp(status, "suspending");
}

static bool has_pmu_called(const char *name)
{
	return sysfs_exists(path_of("%s/sys/bus/event_source/devices/%s", sysfs_root(), name));
}

static bool is_only_i915_device(const struct gpu *gpu)
{
	glob_t bound = sysfs_glob(path_of("%s/sys/bus/pci/drivers/i915/*:*", sysfs_root()));
	bool is_only = bound.gl_pathc == 1 && !strcmp(basename(bound.gl_pathv[0]), gpu->address);

	globfree(&bound);
	return is_only;
}

/*
 * The integrated GPU's PMU is named plain "i915". Older kernels use that name only for the GPU at
 * 0000:00:02.0; newer ones also when a virtual machine puts it at another address. xe's always
 * has the address.
 */
static void find_pmu(struct gpu *gpu)
{
	bool is_xe = !strcmp(gpu->driver, "xe");
	char name[sizeof(gpu->pmu)];

	snprintf(name, sizeof(name), "%s_%s", is_xe ? "xe" : "i915", gpu->address);
	for (char *colon; (colon = strchr(name, ':'));)
		*colon = '_';
	if (!is_xe &&
	    (gpu_is_integrated(gpu) || (!has_pmu_called(name) && is_only_i915_device(gpu))))
		name[strlen("i915")] = '\0';
	if (has_pmu_called(name))
		memcpy(gpu->pmu, name, sizeof(name));
}

static void describe(struct gpu *gpu)
{
	char uevent[1024], *rest = uevent, *line;
	unsigned int maker = 0, model = 0;

	sysfs_read(path_of("%s/device/uevent", gpu_folder(gpu).text), uevent, sizeof(uevent));
	while ((line = strtok_r(rest, "\r\n", &rest))) {
		sscanf(line, "DRIVER=%31s", gpu->driver);
		sscanf(line, "PCI_SLOT_NAME=%31s", gpu->address);
		sscanf(line, "PCI_ID=%x:%x", &gpu->vendor_id, &gpu->device_id);
		sscanf(line, "PCI_SUBSYS_ID=%x:%x", &maker, &model);
	}
	gpu->subsystem = maker << 16 | model;
	gpu->simulated = gpu->subsystem == SIMULATED_SUBSYSTEM;
	find_pmu(gpu);
}

static int by_card(const void *a, const void *b)
{
	return (int)(((const struct gpu *)a)->card - ((const struct gpu *)b)->card);
}

size_t gpu_list(struct gpu gpus[GPUS_MAX])
{
	glob_t found = sysfs_glob(path_of("%s/sys/class/drm/card[0-9]*", sysfs_root()));
	size_t count = 0;

	for (size_t i = 0; i < found.gl_pathc && count < GPUS_MAX; i++) {
		struct gpu *gpu = &gpus[count];
		char *end;

		*gpu = (struct gpu){ .card = strtoul(basename(found.gl_pathv[i]) + strlen("card"),
						     &end, 10) };
		if (*end) /* a connector */
			continue;
		describe(gpu);
		count += !strcmp(gpu->driver, "i915") || !strcmp(gpu->driver, "xe");
	}
	globfree(&found);
	qsort(gpus, count, sizeof(*gpus), by_card);
	return count;
}
