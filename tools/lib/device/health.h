/* SPDX-License-Identifier: MIT */
/* Checks this machine for what the commands need, for doctor. The checks change nothing. */
#ifndef DEVICE_HEALTH_H
#define DEVICE_HEALTH_H

#include "device/debugfs.h"
#include "device/driver_btf.h"
#include "device/gpu.h"
#include "device/privileges.h"

enum submission {
	SUBMISSION_UNKNOWN,
	SUBMISSION_RING,
	SUBMISSION_EXECLISTS,
	SUBMISSION_GUC
};
enum lockdown {
	LOCKDOWN_NONE,
	LOCKDOWN_INTEGRITY,
	LOCKDOWN_CONFIDENTIALITY
};

struct health {
	char release[80];
	struct privileges user;

	const struct driver *driver; /* the GPU's; or else one that is loaded, or i915 */
	bool driver_is_loaded;
	char unbound[32]; /* the address of an Intel GPU that has no driver, or "" */

	bool has_gpu;
	struct gpu gpu;
	enum submission submission;
	bool may_open_card;
	double oa_paranoid; /* NAN if the driver has no such setting */

	bool module_is_loaded;
	bool module_is_installed;
	bool has_headers;
	bool has_btf;
	bool btf_is_checked;
	struct btf_findings btf;
	struct unavailable unavailable; /* as reported by the loaded module */
	bool ftrace_is_off; /* this or @kprobes_are_off stops our kprobes from firing */
	bool kprobes_are_off;
	bool has_debugfs;
	bool has_tracefs;
	bool has_kprobe_events;
	bool lockdown_is_known;
	enum lockdown lockdown;
};

enum lockdown health_lockdown(void);
enum submission health_submission(const struct gpu *gpu);
/* Whether a kprobe can be attached, and yet would never fire. */
bool health_kprobes_are_silent(void);

/* Fails only if @which matches no GPU. @which may be NULL. */
int health_examine(struct health *health, const char *which);

#endif
