/* SPDX-License-Identifier: MIT */
/* The recorded command, and the processes that it leaves behind, which we adopt. */
#ifndef CLI_RECORD_COMMAND_H
#define CLI_RECORD_COMMAND_H

#include "../child.h"

/* Set the first two members, and zero the rest. */
struct recorded_command {
	bool follows; /* it lasts until its orphans have ended too */
	unsigned int helpers; /* children of ours that are not its */

	struct child child;
	bool is_running;
	int status;
	unsigned int orphans; /* that were running when it, or one of them, last ended */
};

int command_start(struct recorded_command *command, char **argv, const struct passwd *user);
/* Returns true if it ends before @deadline_ns. It must be active. */
bool command_wait_until(struct recorded_command *command, uint64_t deadline_ns);

static inline bool command_is_active(const struct recorded_command *command)
{
	return command->is_running || (command->follows && command->orphans);
}

#endif
