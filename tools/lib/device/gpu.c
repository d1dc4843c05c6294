// SPDX-License-Identifier: MIT
#include "device/gpu.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/error.h"

#define CARDS	  "/sys/class/drm/card"
#define MAX_CARDS 64

/* Stores the last part of where the link @folder/@name points, or "". */
static void link_name(const char *folder, const char *name, char *out, size_t size)
{
	char *path = xasprintf("%s/%s", folder, name), *target = realpath(path, NULL);

	snprintf(out, size, "%s", target ? basename(target) : "");
	free(target);
	free(path);
}

static int by_card(const void *a, const void *b)
{
	return (int)(((const struct gpu *)a)->card - ((const struct gpu *)b)->card);
}

static size_t list_cards(struct gpu gpus[MAX_CARDS])
{
	size_t count = 0;
	glob_t found;

	if (glob(CARDS "[0-9]*", 0, NULL, &found))
		return 0;

	for (size_t i = 0; i < found.gl_pathc && count < MAX_CARDS; i++) {
		const char *folder = found.gl_pathv[i];
		struct gpu *gpu = &gpus[count];
		char *end;

		gpu->card = strtoul(folder + strlen(CARDS), &end, 10);
		if (*end) /* a connector */
			continue;
		link_name(folder, "device", gpu->address, sizeof(gpu->address));
		link_name(folder, "device/driver", gpu->driver, sizeof(gpu->driver));
		count++;
	}
	globfree(&found);
	qsort(gpus, count, sizeof(*gpus), by_card);
	return count;
}

static bool is_node_of(const struct gpu *gpu, const char *path)
{
	char folder[64], address[sizeof(gpu->address)];
	struct stat node;

	if (stat(path, &node) || !S_ISCHR(node.st_mode))
		return false;
	snprintf(folder, sizeof(folder), "/sys/dev/char/%u:%u", major(node.st_rdev),
		 minor(node.st_rdev));
	link_name(folder, "device", address, sizeof(address));
	return !strcmp(address, gpu->address);
}

static bool is_called(const struct gpu *gpu, const char *which)
{
	const char *without_domain = strchr(gpu->address, ':');
	char card[16];

	snprintf(card, sizeof(card), "card%u", gpu->card);
	return !strcmp(which, card) || !strcmp(which, card + strlen("card")) ||
	       !strcasecmp(which, gpu->address) ||
	       (without_domain && !strcasecmp(which, without_domain + 1)) || is_node_of(gpu, which);
}

static bool has_i915(const struct gpu *gpu)
{
	return !strcmp(gpu->driver, "i915");
}

static int not_found(const char *which, const struct gpu *gpus, size_t count)
{
	char *list = xasprintf("%s", "");
	int err;

	for (const struct gpu *gpu = gpus; gpu < gpus + count; gpu++) {
		char *longer = xasprintf("%s%s%u (%s, %s)", list, *list ? ", " : "", gpu->card,
					 gpu->address, *gpu->driver ? gpu->driver : "no driver");

		free(list);
		list = longer;
	}

	if (which && count)
		err = fail(ENODEV, "no i915 GPU is called '%s'\nGive -d one that i915 drives: %s",
			   which, list);
	else
		err = fail(ENODEV,
			   "no GPU here is driven by i915%s%s\n"
			   "If there is an Intel GPU, run: modprobe i915\n"
			   "Without one, give a saved capture, or try the simulated GPU: make demo",
			   count ? "; the cards are " : "", list);
	free(list);
	return err;
}

int gpu_find(const char *which, struct gpu *gpu)
{
	struct gpu gpus[MAX_CARDS];
	size_t count = list_cards(gpus);

	for (size_t i = 0; i < count; i++) {
		if (has_i915(&gpus[i]) && (!which || is_called(&gpus[i], which))) {
			*gpu = gpus[i];
			return 0;
		}
	}
	return not_found(which, gpus, count);
}
