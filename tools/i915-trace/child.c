// SPDX-License-Identifier: MIT
#include "child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"

int child_start(struct child *child, char **argv)
{
	posix_spawnattr_t attributes;
	sigset_t ignored_by_us;
	int err;

	*child = (struct child){ 0 };
	signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
	sigemptyset(&ignored_by_us);
	sigaddset(&ignored_by_us, SIGPIPE);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	err = posix_spawnp(&child->pid, argv[0], NULL, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	if (err)
		return fail(err, "cannot run %s: %s", argv[0], strerror(err));

	/* Without one, its end is noticed at the next deadline. */
	child->pidfd = (int)syscall(SYS_pidfd_open, child->pid, 0);
	return 0;
}

bool child_wait_until(struct child *child, uint64_t deadline_ns, int *status)
{
	struct pollfd ended = { .fd = child->pidfd, .events = POLLIN };
	uint64_t now_ns = monotonic_ns();

	poll(&ended, 1, deadline_ns > now_ns ? (int)((deadline_ns - now_ns) / NS_PER_MS) + 1 : 0);
	if (waitpid(child->pid, status, WNOHANG) > 0) {
		*status = WIFEXITED(*status) ? WEXITSTATUS(*status) : 128 + WTERMSIG(*status);
		close(child->pidfd);
		return true;
	}

	/* The terminal has sent its own signals to the command already. */
	if (cli_interrupted() && !child->signalled && !cli_interrupted_by_terminal())
		child->signalled = !kill(child->pid, SIGTERM);
	return false;
}
