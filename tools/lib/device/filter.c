// SPDX-License-Identifier: MIT
/* The ways to name a GPU. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/error.h"
#include "base/text.h"
#include "device/gpu.h"

struct pci_filter {
	char *vendor;
	char *device;
	char *slot;
	char *card;
	char *pf;
	char *vf;
};

static bool same_file(const char *first, const char *second)
{
	struct stat a, b;

	return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

static bool is_folder_of(const struct gpu *gpu, const char *path)
{
	struct path device = path_of("%s/device", gpu_folder(gpu).text);

	return same_file(device.text, path) ||
	       same_file(device.text, path_of("%s/device", path).text);
}

static bool is_node_of(const struct gpu *gpu, const char *path)
{
	struct stat node;

	return !stat(path, &node) && S_ISCHR(node.st_mode) &&
	       is_folder_of(gpu, path_of("%s/sys/dev/char/%u:%u", sysfs_root(), major(node.st_rdev),
					 minor(node.st_rdev))
					 .text);
}

static bool has_address(const struct gpu *gpu, const char *address)
{
	const char *domain_end = strchr(gpu->address, ':');

	return !strcasecmp(address, gpu->address) ||
	       (domain_end && !strcasecmp(address, domain_end + 1));
}

static bool is_called(const struct gpu *gpu, const char *which)
{
	if (text_after(which, "sys:"))
		return is_folder_of(gpu,
				    path_of("%s%s", sysfs_root(), text_after(which, "sys:")).text);
	return !strcmp(text_after(which, "card") ?: which, path_of("%u", gpu->card).text) ||
	       has_address(gpu, which) || is_node_of(gpu, text_after(which, "drm:") ?: which);
}

static int parse_pci(char *options, struct pci_filter *filter)
{
	char *const keys[] = { "vendor", "device", "slot", "card", "pf", "vf", NULL };
	char **const values[] = { &filter->vendor, &filter->device, &filter->slot,
				  &filter->card,   &filter->pf,	    &filter->vf };
	char *value;

	while (*options) {
		const char *option = options;
		int key = getsubopt(&options, keys, &value);

		if (key < 0 || !value)
			return fail(
				EINVAL,
				"a device filter cannot have '%s'\nIt takes vendor=, device=, slot= and card=; sriov: also pf= and vf=.",
				option);
		*values[key] = value;
	}
	return 0;
}

static bool passes_pci(const struct gpu *gpu, const struct pci_filter *filter)
{
	const char *vendor = filter->vendor, *device = filter->device;

	if (vendor && gpu->vendor_id != (strcasecmp(vendor, "intel") ? strtoul(vendor, NULL, 16) :
								       VENDOR_INTEL))
		return false;
	if (filter->slot && !has_address(gpu, filter->slot))
		return false;
	if (device && (!strcasecmp(device, "integrated") || !strcasecmp(device, "discrete")))
		return gpu_is_integrated(gpu) == !strcasecmp(device, "integrated");
	return !device || gpu->device_id == strtoul(device, NULL, 16);
}

static int by_address(const void *a, const void *b)
{
	return strcmp(((const struct gpu *)a)->address, ((const struct gpu *)b)->address);
}

/* card= counts the matches in the order of their addresses; under sriov:, physical functions. */
static int filter_pci(const struct pci_filter *filter, bool sriov, struct gpu *gpus, size_t count)
{
	const char *card = filter->card ?: filter->pf ?: "0";
	long wanted = strtol(card, NULL, 10), place = 0;
	struct gpu all[GPUS_MAX];
	int kept = 0;

	memcpy(all, gpus, count * sizeof(*gpus));
	qsort(all, count, sizeof(*all), by_address);
	for (const struct gpu *gpu = all; gpu < all + count; gpu++) {
		struct path folder = gpu_folder(gpu);

		if (!passes_pci(gpu, filter) ||
		    (sriov && sysfs_exists(path_of("%s/device/physfn", folder.text))))
			continue;
		if (place++ != wanted && strcmp(card, "all") != 0)
			continue;
		if (!filter->vf)
			gpus[kept++] = *gpu;
		for (size_t i = 0; filter->vf && i < count && kept < (int)count; i++)
			if (is_folder_of(
				    &all[i],
				    path_of("%s/device/virtfn%s", folder.text, filter->vf).text))
				gpus[kept++] = all[i];
	}
	return kept;
}

int gpu_filter(const char *which, struct gpu *gpus, size_t count)
{
	const char *options = text_after(which, "pci:") ?: text_after(which, "sriov:");
	struct pci_filter filter = { 0 };
	struct path copy;
	int kept = 0;

	if (options) {
		copy = path_of("%s", options);
		return parse_pci(copy.text, &filter) ?:
			       filter_pci(&filter, text_after(which, "sriov:"), gpus, count);
	}
	for (size_t i = 0; i < count; i++)
		if (is_called(&gpus[i], which))
			gpus[kept++] = gpus[i];
	return kept;
}
