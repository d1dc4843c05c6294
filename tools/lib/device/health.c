// SPDX-License-Identifier: MIT
#include "device/health.h"

#include <fcntl.h>
#include <i915_drm.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/text.h"
#include "device/module.h"

#define INTEL	      0x8086
#define DISPLAY_CLASS 3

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

		if (sysfs_number(path_of("%s/vendor", device)) == INTEL &&
		    class >= DISPLAY_CLASS << 16 && class < (DISPLAY_CLASS + 1) << 16 &&
		    !sysfs_exists(path_of("%s/driver", device)))
			TEXT_APPEND(health->unbound, "%s", basename(device));
	}
	globfree(&found);
}

/* Only GuC maps priorities to its few levels, and only the ring has no priorities at all. */
static void ask_driver(struct health *health)
{
	glob_t nodes = sysfs_glob(path_of("%s/device/drm/renderD*", gpu_folder(&health->gpu).text));
	int fd = nodes.gl_pathc ?
			 open(path_of("%s/dev/dri/%s", sysfs_root(), basename(nodes.gl_pathv[0]))
				      .text,
			      O_RDWR | O_CLOEXEC) :
			 -1,
	    abilities = 0;

	globfree(&nodes);
	health->may_open_card = !access(
		path_of("%s/dev/dri/card%u", sysfs_root(), health->gpu.card).text, R_OK | W_OK);
	if (fd < 0)
		return;
	if (!drmIoctl(fd, DRM_IOCTL_I915_GETPARAM,
		      &(struct drm_i915_getparam){ I915_PARAM_HAS_SCHEDULER, &abilities }))
		health->submission = abilities & I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP ?
					     SUBMISSION_GUC :
				     abilities & I915_SCHEDULER_CAP_PRIORITY ?
					     SUBMISSION_EXECLISTS :
					     SUBMISSION_RING;
	close(fd);
}

static int find_gpu(struct health *health, const char *which)
{
	struct gpu gpus[GPUS_MAX];
	int count = which ? gpu_select(which, gpus) : (int)gpu_list(gpus);

	for (int i = 0; i < count && !health->is_i915; i++) {
		health->gpu = gpus[i];
		health->has_gpu = true;
		health->is_i915 = !strcmp(gpus[i].driver, "i915");
	}
	if (health->is_i915)
		ask_driver(health);
	find_unbound(health);
	return MIN(count, 0);
}

static void find_mounts(struct health *health)
{
	FILE *mounts = fopen(path_of("%s/proc/mounts", sysfs_root()).text, "re");
	char folder[256], type[32];

	while (mounts && fscanf(mounts, "%*s %255s %31s%*[^\n]", folder, type) == 2) {
		health->has_debugfs |= !strcmp(type, "debugfs") &&
				       !strcmp(folder, "/sys/kernel/debug");
		health->has_tracefs |= !strcmp(type, "tracefs");
	}
	if (mounts)
		fclose(mounts);
}

static void find_privileges(struct health *health)
{
	char status[4096];
	const char *uid, *effective;
	uint64_t capabilities;

	sysfs_read(path_of("%s/proc/self/status", sysfs_root()), status, sizeof(status));
	uid = strstr(status, "\nUid:");
	effective = strstr(status, "\nCapEff:");
	capabilities = effective ? strtoull(effective + strlen("\nCapEff:"), NULL, 16) : 0;
	health->is_root = uid && !strtoul(uid + strlen("\nUid:"), NULL, 10);
	health->is_admin = capabilities >> CAP_SYS_ADMIN & 1;
	health->may_monitor = capabilities & (1ull << CAP_PERFMON | 1ull << CAP_SYS_ADMIN);
}

int health_examine(struct health *health, const char *which)
{
	char lockdown[64];

	*health = (struct health){ 0 };
	sysfs_read(path_of("%s/proc/sys/kernel/osrelease", sysfs_root()), health->release,
		   sizeof(health->release));
	find_privileges(health);
	find_mounts(health);

	health->i915_is_loaded = exists("/sys/module/i915");
	health->module_is_loaded = exists("/sys/module/i915_trace");
	health->module_is_installed = module_is_installed(
		path_of("%s/lib/modules/%s", sysfs_root(), health->release).text);
	health->has_headers =
		exists(path_of("/lib/modules/%s/build/Makefile", health->release).text);
	health->has_btf = exists(exists("/sys/module/i915/initstate") ? "/sys/kernel/btf/i915" :
									"/sys/kernel/btf/vmlinux");

	health->lockdown_is_known =
		sysfs_read(path_of("%s/sys/kernel/security/lockdown", sysfs_root()), lockdown,
			   sizeof(lockdown));
	health->lockdown = strstr(lockdown, "[integrity]")	 ? LOCKDOWN_INTEGRITY :
			   strstr(lockdown, "[confidentiality]") ? LOCKDOWN_CONFIDENTIALITY :
								   LOCKDOWN_NONE;
	health->perf_event_paranoid =
		sysfs_number(path_of("%s/proc/sys/kernel/perf_event_paranoid", sysfs_root()));
	health->perf_stream_paranoid =
		sysfs_number(path_of("%s/proc/sys/dev/i915/perf_stream_paranoid", sysfs_root()));
	return find_gpu(health, which);
}
