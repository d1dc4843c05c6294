// SPDX-License-Identifier: MIT
#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "cli.h"
#include "device/proc.h"
#include "device/sysfs.h"

#define ANCESTORS_MAX 16

/* If the sudo user has no passwd entry, make one up: the command must still not run as root. */
const struct passwd *child_invoker(void)
{
	static struct passwd unlisted = { .pw_dir = "/" };
	const char *gid = getenv("SUDO_GID");

	unlisted.pw_uid = strtoul(getenv("SUDO_UID") ?: "", NULL, 10);
	unlisted.pw_gid = gid ? strtoul(gid, NULL, 10) : unlisted.pw_uid;
	unlisted.pw_name = getenv("SUDO_USER") ?: "";
	return geteuid() || !unlisted.pw_uid ? NULL : getpwuid(unlisted.pw_uid) ?: &unlisted;
}

static bool is_run_by(uint32_t pid, uid_t uid)
{
	char status[1024];
	const char *line;

	sysfs_read(path_of("/proc/%u/status", pid), status, sizeof(status));
	line = strstr(status, "\nUid:");
	return line && strtoul(line + strlen("\nUid:"), NULL, 10) == uid;
}

/* The environment that sudo stripped is still in /proc, under sudo or the shell that ran it. */
static FILE *open_users_variables(const struct passwd *user)
{
	uint32_t pid = proc_self();

	for (int i = 0; i < ANCESTORS_MAX && (pid = proc_stat("", pid).parent) > 1; i++) {
		char name[16];

		sysfs_read(path_of("/proc/%u/comm", pid), name, sizeof(name));
		if (!strcmp(name, "sudo") || is_run_by(pid, user->pw_uid))
			return fopen(path_of("/proc/%u/environ", pid).text, "re");
	}
	return NULL;
}

/* Do not overwrite variables that sudo kept, that its command line gave, or that we set. */
static void add_variables(FILE *variables)
{
	char *entry = NULL;
	size_t size;

	while (getdelim(&entry, &size, '\0', variables) > 0) {
		char *value = entry, *name = strsep(&value, "=");

		if (value)
			setenv(name, value, false);
	}
	free(entry);
}

static void find_session(const struct passwd *user)
{
	struct path runtime = path_of("/run/user/%u", user->pw_uid);
	glob_t displays;

	if (sysfs_exists(runtime))
		setenv("XDG_RUNTIME_DIR", runtime.text, false);
	displays =
		sysfs_glob(path_of("%s/wayland-[0-9]", getenv("XDG_RUNTIME_DIR") ?: runtime.text));
	if (displays.gl_pathc)
		setenv("WAYLAND_DISPLAY", basename(displays.gl_pathv[0]), false);
	globfree(&displays);
}

static int become(const struct passwd *user)
{
	FILE *variables = open_users_variables(user);

	if (initgroups(user->pw_name, user->pw_gid) || setgid(user->pw_gid) || setuid(user->pw_uid))
		return -1;

	setenv("HOME", user->pw_dir, true);
	setenv("USER", user->pw_name, true);
	setenv("LOGNAME", user->pw_name, true);
	if (variables)
		add_variables(variables);
	if (!getenv("XDG_RUNTIME_DIR") || !variables)
		find_session(user);
	return 0;
}

void child_protect_files(char **argv)
{
	if (argv)
		input_protect("-");
	for (; argv && *argv; argv++)
		input_protect(*argv);
}

/* If this fails, the child's exit is noticed at the next deadline. */
static void watch(struct child *child)
{
	child->pidfd = (int)syscall(SYS_pidfd_open, child->pid, 0);
}

/* The pipe closes at a successful exec, and otherwise brings back the errno. */
int child_start(struct child *child, char **argv, const struct passwd *user)
{
	int ends[2], err = 0;

	signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
	if (pipe2(ends, O_CLOEXEC))
		return fail(errno, "cannot make a pipe: %m");

	*child = (struct child){ .pid = fork() };
	if (!child->pid) {
		signal(SIGPIPE, SIG_DFL);
		if (!user || !become(user))
			execvp(argv[0], argv);
		_exit(write(ends[1], &errno, sizeof(errno)) < 0);
	}
	err = child->pid < 0 ? errno : 0;
	close(ends[1]);
	if (TEMP_FAILURE_RETRY(read(ends[0], &err, sizeof(err))) > 0)
		waitpid(child->pid, NULL, 0);
	close(ends[0]);
	if (err)
		return fail(err, "cannot run %s: %s", argv[0], strerror(err));

	watch(child);
	return 0;
}

int child_start_job(struct child *child, const struct child_job *job)
{
	signal(SIGCHLD, SIG_DFL);
	*child = (struct child){ .pid = fork() };
	if (child->pid < 0)
		return fail(errno, "cannot start a process: %m");
	if (!child->pid)
		_exit(job->run(job->context));
	watch(child);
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
