/* SPDX-License-Identifier: MIT */
/* A command that we run and watch. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include <pwd.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct child {
	pid_t pid;
	int pidfd;
	bool signalled;
};

/* Who ran us through sudo, or NULL. */
const struct passwd *child_invoker(void);

/* Keeps our output off any file that the command line names. @argv may be NULL. */
void child_protect_files(char **argv);

/* @user is who to run it as, with their variables, or NULL. */
int child_start(struct child *child, char **argv, const struct passwd *user);

/*
 * Returns true, with the status as a shell would give it, if it ends before
 * @deadline_ns. If we are interrupted, so is it.
 */
bool child_wait_until(struct child *child, uint64_t deadline_ns, int *status);

#endif
