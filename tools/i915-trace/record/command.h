/* SPDX-License-Identifier: MIT */
/* The recorded command, and the processes that it leaves behind, which we adopt. */
#ifndef CLI_RECORD_COMMAND_H
#define CLI_RECORD_COMMAND_H

#include "../child.h"

/* Set the first three members, and zero the other members. */
struct recorded_command {
	const struct child_job *job; /* or NULL */
	bool follows; /* stay active until the command's orphans have exited too */
	unsigned int helpers; /* our children that did not come from the command */

	struct child child;
	bool is_running;
	int status;
	unsigned int orphans; /* still running when the command or an orphan last exited */
};

int command_start(struct recorded_command *command, char **argv, const struct passwd *user);
/* Returns true if the command ends before @deadline_ns. Call only while command_is_active(). */
bool command_wait_until(struct recorded_command *command, uint64_t deadline_ns);

static inline bool command_is_active(const struct recorded_command *command)
{
	return command->is_running || (command->follows && command->orphans);
}

#endif
