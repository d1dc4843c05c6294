// SPDX-License-Identifier: MIT
#include "command.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "../cli.h"
#include "device/proc.h"

int command_start(struct recorded_command *command, char **argv, const struct passwd *user)
{
	int err;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	err = command->job ? child_start_job(&command->child, command->job) :
			     child_start(&command->child, argv, user);
	command->is_running = !err;
	return err;
}

/* The command itself is not reaped here. Returns whether any orphan was. */
static bool reap_orphans(const struct recorded_command *command)
{
	siginfo_t ended = { 0 };
	bool any = false;

	while (!waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) && ended.si_pid &&
	       !(command->is_running && ended.si_pid == command->child.pid))
		any |= waitpid(ended.si_pid, NULL, 0) > 0;
	return any;
}

static void count_orphans(struct recorded_command *command)
{
	unsigned int children = proc_count_children();

	command->orphans = children - MIN(children, command->helpers);
}

bool command_wait_until(struct recorded_command *command, uint64_t deadline_ns)
{
	if (!command->is_running) {
		command->follows = cli_sleep_until(deadline_ns, -1);
		if (reap_orphans(command))
			count_orphans(command);
	} else if (child_wait_until(&command->child, deadline_ns, &command->status)) {
		command->is_running = false;
		count_orphans(command);
	} else {
		reap_orphans(command);
	}
	return !command_is_active(command);
}
