// SPDX-License-Identifier: MIT
#include "device/health.h"

#include <fcntl.h>
#include <i915_drm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "device/ioctls.h"
#include "device/module.h"

#define DISPLAY_CLASS 3
#define LOCKDOWN      "/sys/kernel/security/lockdown"

static bool exists(const char *path)
{
	return sysfs_exists(path_of("%s%s", sysfs_root(), path));
}

static void find_unbound(struct health *health)
{
	glob_t found = sysfs_glob(path_of("%s/sys/bus/pci/devices/*", sysfs_root()));

	for (size_t i = 0; i < found.gl_pathc && !*health->unbound; i++) {
		const char *device = found.gl_pathv[i];
		double class = sysfs_number(path_of("%s/class", device));

		if (sysfs_number(path_of("%s/vendor", device)) == VENDOR_INTEL &&
		    class >= DISPLAY_CLASS << 16 && class < (DISPLAY_CLASS + 1) << 16 &&
		    !sysfs_exists(path_of("%s/driver", device)))
			TEXT_APPEND(health->unbound, "%s", basename(device));
	}
	globfree(&found);
}

/* Only GuC submission has a static priority map, and only ring submission has no priorities. */
static enum submission submission_of(const char *node)
{
	int fd = open(path_of("%s/dev/dri/%s", sysfs_root(), node).text, O_RDWR | O_CLOEXEC);
	int abilities = gpu_parameter(fd, I915_PARAM_HAS_SCHEDULER);

	if (fd >= 0)
		close(fd);
	if (abilities < 0)
		return SUBMISSION_UNKNOWN;
	if (abilities & I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP)
		return SUBMISSION_GUC;
	return abilities & I915_SCHEDULER_CAP_PRIORITY ? SUBMISSION_EXECLISTS : SUBMISSION_RING;
}

enum submission health_submission(const struct gpu *gpu)
{
	glob_t nodes = gpu_render_nodes(gpu);
	enum submission submission = SUBMISSION_GUC;

	if (gpu_driver(gpu) == DRIVER_I915)
		submission = nodes.gl_pathc ? submission_of(basename(nodes.gl_pathv[0])) :
					      SUBMISSION_UNKNOWN;
	globfree(&nodes);
	return submission;
}

static bool ftrace_is_off(void)
{
	return sysfs_number(path_of("%s/proc/sys/kernel/ftrace_enabled", sysfs_root())) == 0;
}

static bool kprobes_are_off(void)
{
	return sysfs_number(path_of("%s" DEBUGFS "/kprobes/enabled", sysfs_root())) == 0;
}

bool health_kprobes_are_silent(void)
{
	return ftrace_is_off() || kprobes_are_off();
}

enum lockdown health_lockdown(void)
{
	char modes[64];

	sysfs_read(path_of("%s" LOCKDOWN, sysfs_root()), modes, sizeof(modes));
	return strstr(modes, "[integrity]")	  ? LOCKDOWN_INTEGRITY :
	       strstr(modes, "[confidentiality]") ? LOCKDOWN_CONFIDENTIALITY :
						    LOCKDOWN_NONE;
}

static void ask_driver(struct health *health)
{
	health->submission = health_submission(&health->gpu);
	health->may_open_card = !access(
		path_of("%s/dev/dri/card%u", sysfs_root(), health->gpu.card).text, R_OK | W_OK);
}

static int find_gpu(struct health *health, const char *which)
{
	struct gpu gpus[GPUS_MAX];
	int err = which || gpu_list(gpus) ? gpu_find(which, &health->gpu) : 1;

	health->has_gpu = !err;
	health->driver = health->has_gpu			   ? gpu_driver(&health->gpu) :
			 driver_is_loaded(DRIVER_XE, sysfs_root()) ? DRIVER_XE :
								     DRIVER_I915;
	if (health->has_gpu) {
		ask_driver(health);
		debugfs_find_unavailable(&health->gpu, &health->unavailable);
	}
	find_unbound(health);
	return MIN(err, 0);
}

static void find_mounts(struct health *health)
{
	FILE *mounts = fopen(path_of("%s/proc/mounts", sysfs_root()).text, "re");
	char folder[256], type[32];

	while (mounts && fscanf(mounts, "%*s %255s %31s%*[^\n]", folder, type) == 2) {
		health->has_debugfs |= !strcmp(type, "debugfs") && !strcmp(folder, DEBUGFS);
		health->has_tracefs |= !strcmp(type, "tracefs");
	}
	if (mounts)
		fclose(mounts);
}

int health_examine(struct health *health, const char *which)
{
	int err;

	*health = (struct health){ 0 };
	err = find_gpu(health, which);
	sysfs_read(path_of("%s/proc/sys/kernel/osrelease", sysfs_root()), health->release,
		   sizeof(health->release));
	health->user = privileges_read();
	find_mounts(health);

	health->driver_is_loaded = driver_is_loaded(health->driver, sysfs_root());
	health->oa_paranoid =
		sysfs_number(path_of("%s/proc/sys/%s", sysfs_root(), health->driver->paranoid));
	health->module_is_loaded = exists("/sys/module/i915_trace");
	health->module_is_installed = module_is_installed(
		path_of("%s/lib/modules/%s", sysfs_root(), health->release).text);
	health->has_headers =
		exists(path_of("/lib/modules/%s/build/Makefile", health->release).text);
	health->has_btf = driver_btf_exists(health->driver, sysfs_root());
	health->btf_is_checked = health->driver_is_loaded && health->has_btf &&
				 !driver_btf_check(health->driver, sysfs_root(), &health->btf);

	health->ftrace_is_off = ftrace_is_off();
	health->kprobes_are_off = kprobes_are_off();
	/* Unlike tracefs, anyone may look here. */
	health->has_kprobe_events = exists("/sys/bus/event_source/devices/kprobe");
	health->lockdown_is_known = exists(LOCKDOWN);
	health->lockdown = health_lockdown();
	return err;
}
