// SPDX-License-Identifier: MIT
#include "device/module.h"

#include <errno.h>
#include <fcntl.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/error.h"
#include "device/offsets.h"
#include "device/sysfs.h"

static int insert(struct kmod_ctx *kmod, const char *name, unsigned int flags, const char *options)
{
	struct kmod_module *module;
	int err = kmod_module_new_from_name(kmod, name, &module);

	if (err)
		return err;

	if (kmod_module_get_initstate(module) < 0)
		err = kmod_module_get_path(module) ?
			      kmod_module_probe_insert_module(module, flags, options, NULL, NULL,
							      NULL) :
			      -ENOPKG;
	else if (options && *options)
		warning("%s is loaded already, so its parameters are unchanged\nSet them in /sys/module/%s/parameters.",
			name, name);
	kmod_module_unref(module);
	return err;
}

static int explain(int errnum)
{
	struct utsname kernel;

	uname(&kernel);
	errno = errnum;
	switch (errnum) {
	case ENOPKG:
		return fail(
			errnum,
			"the i915_trace module is not installed for Linux %s\n" MODULE_HOW_TO_BUILD,
			kernel.release);
	case EPERM:
		if (geteuid())
			return fail(errnum, MODULE_NEEDS_ROOT);
		/* fall through */
	case ENOKEY:
	case EKEYREJECTED:
		return fail(
			errnum,
			"the kernel refuses to load the i915_trace module: %m\n"
			"In a container, load it outside. For Secure Boot, see: i915-trace doctor");
	case EINVAL:
	case ERANGE:
	case E2BIG:
		return fail(errnum,
			    "cannot load the i915_trace module: %m\n"
			    "Check its options with: modinfo i915_trace; dmesg has the cause.");
	default:
		return fail(
			errnum,
			"cannot load the i915_trace module: %m; dmesg has the cause\n" MODULE_HOW_TO_BUILD);
	}
}

bool module_is_installed(const char *folder)
{
	struct kmod_ctx *kmod = kmod_new(folder, NULL);
	struct kmod_module *module = NULL;
	bool found;

	if (!kmod)
		return false;
	kmod_set_log_priority(kmod, 0);
	found = !kmod_module_new_from_name(kmod, "i915_trace", &module) &&
		kmod_module_get_path(module);
	kmod_module_unref(module);
	kmod_unref(kmod);
	return found;
}

int module_load(const char *options)
{
	struct kmod_ctx *kmod = kmod_new(NULL, NULL);
	int err;

	if (!kmod)
		return fail(ENOMEM, "cannot start libkmod");
	kmod_set_log_priority(kmod, 0);

	/* The offsets need a driver loaded, but our module can load without one, so ignore failure. */
	if (!driver_is_loaded(DRIVER_XE, ""))
		insert(kmod, "i915", KMOD_PROBE_APPLY_BLACKLIST, NULL);

	/* Skip our modprobe.d install command, which would run this program again. */
	err = insert(kmod, "i915_trace", KMOD_PROBE_IGNORE_COMMAND, options);
	kmod_unref(kmod);
	return err ? explain(abs(err)) : 0;
}

void module_unload(void)
{
	syscall(SYS_delete_module, "i915_trace", O_NONBLOCK);
}

static int write_offsets(const struct driver *driver, const char *parameter)
{
	int fd = open(path_of("/sys/module/i915_trace/parameters/%s", driver->parameter).text,
		      O_WRONLY | O_CLOEXEC);
	int err = 0;

	if (fd < 0 || write(fd, parameter, strlen(parameter)) < 0)
		err = fail(errno,
			   "cannot write the module's %s parameter: %m\n"
			   "As root, run: i915-trace load",
			   driver->parameter);
	if (fd >= 0)
		close(fd);
	return err;
}

void module_give_offsets(const struct driver *driver)
{
	char *parameter;
	int err = offsets_resolve(driver, &parameter);

	if (!err) {
		err = write_offsets(driver, parameter);
		free(parameter);
	}
	if (err)
		warning("engines and some events will be missing: %s", error_message());
}
