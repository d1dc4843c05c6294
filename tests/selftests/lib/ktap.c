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
#define TRIES	     3

struct test_notes {
	char skip_reason[256];
	bool probe_was_skipped;
};

/* Shared with each test's process. */
static struct test_notes *shared;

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
	snprintf(shared->skip_reason, sizeof(shared->skip_reason), "%s", why);
	exit(KSFT_SKIP);
}

void ktap_note_skipped_probe(void)
{
	if (shared)
		shared->probe_was_skipped = true;
}

static bool is_chosen(const struct test *test)
{
	return strstr(test->name, getenv("ONLY") ?: "");
}

/* Returns the test's result as an exit status. */
static int run_once(const struct test *test, void (*before)(void))
{
	int status = -1;
	pid_t child;

	memset(shared, 0, sizeof(*shared));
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
	return *shared->skip_reason ? KSFT_SKIP : status ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run_one(const struct test *test, void (*before)(void), uint64_t *log_mark)
{
	int result = run_once(test, before);

	for (int i = 1; i < TRIES && result == EXIT_FAILURE && shared->probe_was_skipped; i++) {
		puts("# the kernel skipped a probe, so this test runs again");
		result = run_once(test, before) ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	return kernel_log_check(log_mark, stdout, "# ") ? EXIT_FAILURE : result;
}

int ktap_run(const struct test *tests, size_t count, void (*before_each)(void))
{
	size_t chosen = 0, number = 0, failed = 0, skipped = 0;
	uint64_t log_mark = KERNEL_LOG_END;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (shared == MAP_FAILED)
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
		       result == KSFT_SKIP ? shared->skip_reason : "");
	}
	return failed ? EXIT_FAILURE : skipped == chosen ? KSFT_SKIP : EXIT_SUCCESS;
}
