// SPDX-License-Identifier: MIT
#include "device/debugfs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "device/module.h"

#define STATUS_SIZE 32768

static int explain(const char *path)
{
	switch (errno) {
	case EACCES:
		return fail(errno,
			    "cannot open %s: debugfs is for root only\n"
			    "Run this again with sudo.",
			    path);
	case EPERM:
		return fail(errno,
			    "cannot open %s: the kernel's lockdown forbids it\n"
			    "See /sys/kernel/security/lockdown; Secure Boot turns it on.",
			    path);
	case EBUSY:
		return fail(errno,
			    "cannot open %s: it already has the maximum number of readers\n"
			    "i915_trace_status, beside it, lists them.",
			    path);
	case ENOMEM:
		return fail(errno,
			    "cannot open %s: no memory for its ring\n"
			    "Lower /sys/module/i915_trace/parameters/ring_size.",
			    path);
	default:
		return fail(errno, "cannot open %s: %m", path);
	}
}

static int open_file(const struct gpu *gpu, const char *name, int flags)
{
	struct statfs mount;
	char path[128];
	int fd, err;

	if (*sysfs_root())
		return fail(
			EINVAL,
			"I915_TRACE_ROOT is set, and only top and doctor can use another machine's files\nUnset it.");
	if (statfs(DEBUGFS, &mount) || mount.f_type != DEBUGFS_MAGIC)
		return fail(ENOENT, "debugfs is not mounted at " DEBUGFS "\n"
				    "As root, run: mount -t debugfs debugfs " DEBUGFS);

	snprintf(path, sizeof(path), DEBUGFS "/dri/%u/%s", gpu->card, name);
	fd = open(path, flags | O_CLOEXEC);
	if (fd < 0 && errno == ENOENT) {
		err = module_load(NULL);
		if (err)
			return err;
		fd = open(path, flags | O_CLOEXEC);
	}
	return fd < 0 ? explain(path) : fd;
}

static int read_status_once(const struct gpu *gpu, char status[STATUS_SIZE])
{
	int fd = open_file(gpu, "i915_trace_status", O_RDONLY), err = 0;
	ssize_t size;

	if (fd < 0)
		return fd;
	size = read(fd, status, STATUS_SIZE - 1);
	if (size < 0)
		err = fail(errno, "cannot read card%u's i915_trace_status: %m", gpu->card);
	else
		status[size] = '\0';
	close(fd);
	return err;
}

static bool has_offsets(const char *status)
{
	return !strstr(status, "\noffsets: missing");
}

/* Supplies the offsets if the module lacks them: it was loaded just now, by insmod or before i915. */
static int read_status(const struct gpu *gpu, char status[STATUS_SIZE])
{
	int err = read_status_once(gpu, status);

	if (err || (has_offsets(status) && !strstr(status, "\nsignatures: unchecked")))
		return err;
	module_give_offsets(gpu_driver(gpu));
	return read_status_once(gpu, status);
}

static void visit_events(char *status, event_visitor *visit, void *context)
{
	char *line;

	while ((line = strtok_r(status, "\n", &status))) {
		char name[EVENT_NAME_SIZE], state[16], why[256] = "";

		if (sscanf(line, "%31[^:]: %15s (%255[^)]", name, state, why) < 2)
			continue;
		if (!strcmp(state, "unavailable"))
			visit(context, name, EVENT_UNAVAILABLE, why);
		else if (!strcmp(state, "absent"))
			visit(context, name, EVENT_ABSENT, why);
		else if (!strcmp(state, "on") || !strcmp(state, "off"))
			visit(context, name, !strcmp(state, "on") ? EVENT_ON : EVENT_OFF, "");
	}
}

int debugfs_list_events(const struct gpu *gpu, event_visitor *visit, void *context)
{
	char status[STATUS_SIZE];
	int err = read_status(gpu, status);

	if (!err)
		visit_events(status, visit, context);
	return err;
}

static void note_unavailable(void *context, const char *name, enum event_state state,
			     const char *why)
{
	struct unavailable *unavailable = context;
	struct selection named = { 0 };

	if (state != EVENT_UNAVAILABLE || selection_parse(&named, name))
		return;
	unavailable->events |= named.on;
	for_each_bit(id, named.on)
		TEXT_APPEND(unavailable->reasons[id], "%s", why);
}

void debugfs_find_unavailable(const struct gpu *gpu, struct unavailable *unavailable)
{
	char status[STATUS_SIZE];

	*unavailable = (struct unavailable){ 0 };
	if (debugfs_has_stream(gpu) && !read_status_once(gpu, status) && has_offsets(status))
		visit_events(status, note_unavailable, unavailable);
}

struct offer {
	const struct selection *selection;
	uint64_t listed;
};

static void check_offer(void *context, const char *name, enum event_state state, const char *why)
{
	struct offer *offer = context;
	struct selection named = { 0 };

	if (selection_parse(&named, name))
		return;
	offer->listed |= named.on;
	/* What a driver never has is worth a word only to someone who asked for nothing else. */
	if ((offer->selection->on & named.on) &&
	    (state == EVENT_UNAVAILABLE ||
	     (state == EVENT_ABSENT && offer->selection->on == named.on)))
		warning("%s is unavailable: %s", name, why);
}

/* A module of an earlier release may still be loaded, and would refuse a name that it lacks. */
static char *command_for(const struct offer *offer)
{
	const struct selection *all = offer->selection;
	char *lacking = selection_command(
		&(struct selection){ .on = all->on & ~offer->listed & ~EVENT_BIT(OBJECT_MOVE) });

	if (*lacking)
		warning("the loaded module is older than this program, and lacks: %s\n"
			"To load the new one, run: modprobe -r i915_trace",
			lacking);
	free(lacking);
	return selection_command(
		&(struct selection){ all->on & offer->listed, all->off & offer->listed });
}

static int open_and_select(const struct gpu *gpu, int flags, const struct selection *selection)
{
	struct offer offer = { selection, .listed = 0 };
	int fd = debugfs_list_events(gpu, check_offer, &offer), err = 0;
	char *command;

	fd = fd ?: open_file(gpu, "i915_trace", flags);
	if (fd < 0)
		return fd;

	command = command_for(&offer);
	if (*command && write(fd, command, strlen(command)) < 0) {
		err = fail(errno, "the module refused the choice of events: %m\n"
				  "If it is older than this program, reload it.");
		close(fd);
	}
	free(command);
	return err ?: fd;
}

bool debugfs_has_stream(const struct gpu *gpu)
{
	return !*sysfs_root() &&
	       !access(path_of(DEBUGFS "/dri/%u/i915_trace", gpu->card).text, R_OK | W_OK);
}

int debugfs_open_stream(const struct gpu *gpu, const struct selection *selection)
{
	return open_and_select(gpu, O_RDWR, selection);
}

int debugfs_open_buffers(const struct gpu *gpu, bool may_load)
{
	struct path path = path_of(DEBUGFS "/dri/%u/i915_trace_buffers", gpu->card);
	char status[STATUS_SIZE];
	int ret = may_load ? read_status(gpu, status) : 0;

	if (ret)
		return ret;
	ret = open(path.text, O_RDONLY | O_CLOEXEC);
	if (ret >= 0)
		return ret;
	if (errno == ENOENT)
		return fail(
			errno,
			"the loaded module is older than this program, and has no inventory of buffers\n"
			"To load the new one, run: modprobe -r i915_trace");
	if (errno == E2BIG || errno == ENOMEM)
		return fail(errno, "card%u has more buffers than the module has room to list",
			    gpu->card);
	return explain(path.text);
}

int debugfs_change_default(const struct gpu *gpu, const struct selection *selection)
{
	int fd = open_and_select(gpu, O_WRONLY, selection);

	return fd < 0 ? fd : close(fd);
}
