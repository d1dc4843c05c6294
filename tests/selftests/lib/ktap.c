// SPDX-License-Identifier: MIT
#include "ktap.h"

#include <err.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel_log.h"

#define TIME_LIMIT_S 120
#define REASON_SIZE  256

/* Shared with each test's process. */
static char *skip_reason;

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
	snprintf(skip_reason, REASON_SIZE, "%s", why);
	exit(KSFT_SKIP);
}

static bool is_chosen(const struct test *test)
{
	return strstr(test->name, getenv("ONLY") ?: "");
}

/* Returns the test's result as an exit status. */
static int run_one(const struct test *test, void (*before)(void), uint64_t *log_mark)
{
	int status = -1;
	pid_t child;

	*skip_reason = '\0';
	child = fork();
	if (!child) {
		alarm(TIME_LIMIT_S);
		before();
		test->run();
		exit(EXIT_SUCCESS);
	}
	waitpid(child, &status, 0);
	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));

	if (kernel_log_check(log_mark, stdout, "# "))
		return EXIT_FAILURE;
	return *skip_reason ? KSFT_SKIP : status ? EXIT_FAILURE : EXIT_SUCCESS;
}

int ktap_run(const struct test *tests, size_t count, void (*before_each)(void))
{
	size_t chosen = 0, number = 0, failed = 0, skipped = 0;
	uint64_t log_mark = KERNEL_LOG_END;

	skip_reason = mmap(NULL, REASON_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			   -1, 0);
	if (skip_reason == MAP_FAILED)
		err(1, "cannot share memory with the tests");
	kernel_log_check(&log_mark, stdout, "# ");

	for (size_t i = 0; i < count; i++)
		chosen += is_chosen(&tests[i]);
	setlinebuf(stdout);
	printf("KTAP version 1\n1..%zu%s\n", chosen,
	       chosen ? "" : " # SKIP no test here was chosen");

	for (const struct test *test = tests; test < tests + count; test++) {
		int result;

		if (!is_chosen(test))
			continue;
		result = run_one(test, before_each, &log_mark);
		failed += result == EXIT_FAILURE;
		skipped += result == KSFT_SKIP;
		printf("%s %zu %s%s%s\n", result == EXIT_FAILURE ? "not ok" : "ok", ++number,
		       test->name, result == KSFT_SKIP ? " # SKIP " : "",
		       result == KSFT_SKIP ? skip_reason : "");
	}
	return failed ? EXIT_FAILURE : skipped == chosen ? KSFT_SKIP : EXIT_SUCCESS;
}
