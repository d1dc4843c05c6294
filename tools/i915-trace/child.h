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

/* A function of ours, to run in place of a program. It returns the exit status. */
struct child_job {
	int (*run)(void *context);
	void *context;
};

/* Returns the user who ran us through sudo, or NULL. */
const struct passwd *child_invoker(void);

/* Stops our output from overwriting any file that @argv names. @argv may be NULL. */
void child_protect_files(char **argv);

/* Runs @argv as @user, with that user's environment, or as ourselves if @user is NULL. */
int child_start(struct child *child, char **argv, const struct passwd *user);

int child_start_job(struct child *child, const struct child_job *job);

/*
 * Returns true, with a shell-style exit status, if the child exits before @deadline_ns. Passes an
 * interrupt on to the child.
 */
bool child_wait_until(struct child *child, uint64_t deadline_ns, int *status);

#endif
