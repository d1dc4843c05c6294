// SPDX-License-Identifier: MIT
/* Matches GPUs against -d: a card number, node, PCI address or intel_gpu_top filter. */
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

/* IGT's code names. The first row that matches the masked PCI id wins. */
/* clang-format off */
static const struct code_name {
	uint16_t id;
	uint16_t mask;
	const char *name;
} code_names[] = {
	{ 0x0a84, 0xaffc, "broxton" },     { 0x0000, 0xf000, "haswell" },
	{ 0x1600, 0xff00, "broadwell" },   { 0x2200, 0xff00, "cherryview" },
	{ 0x1900, 0xff00, "skylake" },     { 0x3184, 0xfffe, "geminilake" },
	{ 0x5900, 0xff00, "kabylake" },    { 0x3e00, 0xff00, "coffeelake" },
	{ 0x9b00, 0xff00, "cometlake" },   { 0x8a00, 0xff00, "icelake" },
	{ 0x4500, 0xff00, "elkhartlake" }, { 0x4e00, 0xff00, "jasperlake" },
	{ 0x9a00, 0xff00, "tigerlake" },   { 0x4c00, 0xff00, "rocketlake" },
	{ 0x4900, 0xff00, "dg1" },         { 0x4680, 0xffe0, "alderlake_s" },
	{ 0x46d0, 0xfff0, "alderlake_n" }, { 0x4600, 0xff00, "alderlake_p" },
	{ 0xa780, 0xfff0, "raptorlake_s" }, { 0xa700, 0xff00, "alderlake_p" },
	{ 0x56c0, 0xfff0, "ats_m" },       { 0x5600, 0xff00, "dg2" },
	{ 0x7d00, 0xff00, "meteorlake" },  { 0xb600, 0xff00, "meteorlake" },
	{ 0x6400, 0xff00, "lunarlake" },   { 0xe200, 0xff00, "battlemage" },
	{ 0xb000, 0xff00, "pantherlake" },
};
/* clang-format on */

static bool has_model(const struct gpu *gpu, const char *model)
{
	char *end;
	unsigned long id = strtoul(model, &end, 16);

	if (!*end)
		return gpu->device_id == id;
	for (size_t i = 0; i < ARRAY_SIZE(code_names); i++)
		if ((gpu->device_id & code_names[i].mask) == code_names[i].id)
			return !strcasecmp(model, code_names[i].name);
	return false;
}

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
	return !device || has_model(gpu, device);
}

static int by_address(const void *a, const void *b)
{
	return strcmp(((const struct gpu *)a)->address, ((const struct gpu *)b)->address);
}

/* card=N picks the Nth match in PCI address order. Under sriov:, only physical functions count. */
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

		if (!passes_pci(gpu, filter) || (sriov && gpu_is_virtual_function(gpu)))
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

/* With no options, a filter needs no colon. */
static const char *options_of(const char *which, const char *filter)
{
	const char *rest = text_after(which, filter);

	return !rest || !*rest ? rest : text_after(rest, ":");
}

int gpu_filter(const char *which, struct gpu *gpus, size_t count)
{
	const char *options = options_of(which, "pci") ?: options_of(which, "sriov");
	struct pci_filter filter = { 0 };
	struct path copy;
	int kept = 0;

	if (options) {
		copy = path_of("%s", options);
		return parse_pci(copy.text, &filter) ?:
			       filter_pci(&filter, options_of(which, "sriov"), gpus, count);
	}
	for (size_t i = 0; i < count; i++)
		if (is_called(&gpus[i], which))
			gpus[kept++] = gpus[i];
	return kept;
}

int gpu_select(const char *which, struct gpu gpus[GPUS_MAX])
{
	int count = (int)gpu_list(gpus);

	if (!count)
		return fail(
			ENODEV,
			"no GPU here is driven by i915 or xe\n"
			"If there is an Intel GPU, run: modprobe i915, or from Lunar Lake on: modprobe xe\n"
			"Without one, give a saved capture, or try the simulated GPU: make demo");
	if (which)
		count = gpu_filter(which, gpus, count);
	return count ?:
		       fail(ENODEV,
			    "no Intel GPU is called '%s'\nTo list them, run: i915-trace top -L",
			    which);
}

int gpu_find(const char *which, struct gpu *gpu)
{
	struct gpu gpus[GPUS_MAX];
	int count = gpu_select(which, gpus);

	if (count < 0)
		return count;
	*gpu = gpus[0];
	for (int i = count; i--;)
		if (gpu_driver(&gpus[i]) == DRIVER_I915)
			*gpu = gpus[i];
	return 0;
}
