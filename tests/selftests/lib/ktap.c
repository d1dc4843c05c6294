// SPDX-License-Identifier: MIT
#include "ktap.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_S 120

void ktap_fail(const char *file, int line, const char *format, ...)
{
	va_list args;

	printf("# %s:%d: ", file, line);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	exit(EXIT_FAILURE);
}

void ktap_skip(const char *why)
{
	printf("# %s\n", why);
	exit(KSFT_SKIP);
}

int ktap_run(const struct test *tests, size_t count, void (*before_each)(void))
{
	bool all_passed = true;

	setlinebuf(stdout);
	printf("KTAP version 1\n1..%zu\n", count);
	for (size_t i = 0; i < count; i++) {
		pid_t child = fork();
		int status = -1;
		bool skipped;

		if (!child) {
			alarm(TIME_LIMIT_S);
			before_each();
			tests[i].run();
			exit(EXIT_SUCCESS);
		}
		waitpid(child, &status, 0);
		skipped = WIFEXITED(status) && WEXITSTATUS(status) == KSFT_SKIP;
		if (WIFSIGNALED(status))
			printf("# %s\n", strsignal(WTERMSIG(status)));

		all_passed &= !status || skipped;
		printf("%s %zu %s%s\n", status && !skipped ? "not ok" : "ok", i + 1, tests[i].name,
		       skipped ? " # SKIP" : "");
	}
	return all_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
