// SPDX-License-Identifier: MIT
#include "capture/live.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "capture/tracefs/relay.h"
#include "device/health.h"

struct greeting {
	int err;
	uint64_t events;
	char message[512];
};

/* Starts a new session and blocks signals, so as to remove the instance however the parent dies. */
__attribute__((noreturn)) static void be_relay(const struct gpu *gpu, uint64_t events, int fd)
{
	struct greeting greeting = { 0 };
	struct instance instance;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	close_range(0, fd - 1, 0);
	close_range(fd + 1, ~0u, 0);

	greeting.err = instance_open(&instance, gpu_driver(gpu), events);
	greeting.events = instance.events;
	TEXT_APPEND(greeting.message, "%s", error_message());
	send(fd, &greeting, sizeof(greeting), MSG_NOSIGNAL);
	if (!greeting.err)
		relay_run(&instance, gpu, fd);
	instance_close(&instance);
	_exit(EXIT_SUCCESS);
}

static bool stop_relay(const struct live *live)
{
	return !shutdown(live->fd, SHUT_WR);
}

static void reap_relay(const struct live *live)
{
	if (live->helper > 0)
		TEMP_FAILURE_RETRY(waitpid(live->helper, NULL, 0));
}

static const struct live_ops module_ops = { .name = "module" };
static const struct live_ops tracefs_ops = { "tracefs", LIVE_DELAY_MAX_NS, stop_relay, reap_relay };

static void tell_what_is_missing(const struct gpu *gpu, const char *why, uint64_t events)
{
	char names[512] = "", name[EVENT_NAME_SIZE];

	for_each_bit(id, events)
		TEXT_APPEND(names, "%s%s", *names ? ", " : "", event_name(name, id));
	warning("%s%sUsing tracefs%s%s.%s%s", why, *why ? "\n" : "",
		events ? ", which has no " : "", names,
		events & EVENT_BIT(HANDOVER) ?
			"\nWithout handover, busy and run times are unknown. For why, run: i915-trace doctor" :
			"",
		gpu_driver(gpu) == DRIVER_I915 ?
			"\nCompletions that nobody waits for are late, and object events are those of every Intel GPU." :
			"");
}

static int open_relay(struct live *live, const struct gpu *gpu, const struct selection *selection,
		      const char *why)
{
	uint64_t events = gpu_driver(gpu)->events & ~selection->off;
	struct greeting greeting = { -EIO, .message = "the process that reads tracefs has died" };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail(errno, "cannot make a socket: %m");
	*live = (struct live){ ends[0], &tracefs_ops, fork() };
	if (!live->helper)
		be_relay(gpu, events, ends[1]);
	if (live->helper < 0) {
		greeting.err = -errno;
		snprintf(greeting.message, sizeof(greeting.message),
			 "cannot start a process to read tracefs: %m");
	}
	close(ends[1]);

	TEMP_FAILURE_RETRY(recv(live->fd, &greeting, sizeof(greeting), 0));
	if (!greeting.err) {
		tell_what_is_missing(gpu, why, events & ~greeting.events);
		return 0;
	}
	close(live->fd);
	live_finish(live);
	return fail(-greeting.err, "%s%s%s", why, *why ? "\nNor does tracefs work: " : "",
		    greeting.message);
}

/* Do not fall back to tracefs if the module is only out of readers or memory: report that. */
int live_open(struct live *live, const struct gpu *gpu, const struct selection *selection,
	      bool without_module)
{
	char *why;
	int ret;

	if (without_module)
		return open_relay(live, gpu, selection, "");
	if (!*sysfs_root() && health_lockdown())
		return open_relay(
			live, gpu, selection,
			"the kernel's lockdown, which Secure Boot turns on, rules out the module");

	ret = debugfs_open_stream(gpu, selection);
	*live = (struct live){ ret, &module_ops, 0 };
	if (ret >= 0 || ret == -EBUSY || ret == -ENOMEM || *sysfs_root())
		return MIN(ret, 0);

	why = xasprintf("%s", error_message());
	ret = open_relay(live, gpu, selection, why);
	free(why);
	return ret;
}

bool live_stop(const struct live *live)
{
	return live->ops && live->ops->stop && live->ops->stop(live);
}

void live_finish(const struct live *live)
{
	if (live->ops && live->ops->finish)
		live->ops->finish(live);
}
