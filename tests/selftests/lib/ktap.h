/* SPDX-License-Identifier: MIT */
/* Runs each test in a process of its own, with a time limit, and reports in KTAP. */
#ifndef SELFTESTS_LIB_KTAP_H
#define SELFTESTS_LIB_KTAP_H

#include <stddef.h>

#define KSFT_SKIP 4

struct test {
	const char *name;
	void (*run)(void);
};

/* clang-format off */
#define TEST(function) { #function, function }
/* clang-format on */

/* Runs those whose names contain $ONLY. Returns an exit status: KSFT_SKIP if none ran. */
int ktap_run(const struct test *tests, size_t count, void (*before_each)(void));

__attribute__((noreturn, format(printf, 3, 4))) void ktap_fail(const char *file, int line,
							       const char *format, ...);
__attribute__((noreturn)) void ktap_skip(const char *why);

/* The running test has been told of a skipped probe. If it fails, it runs again. */
void ktap_note_skipped_probe(void);

#define EXPECT(condition)        \
	((condition) ? (void)0 : \
		       ktap_fail(__FILE__, __LINE__, "expected %s (errno: %m)", #condition))

#define EXPECT_EQ(actual, expected)                                                           \
	do {                                                                                  \
		long long got = (long long)(actual), wanted = (long long)(expected);          \
		if (got != wanted)                                                            \
			ktap_fail(__FILE__, __LINE__, "%s is %lld (%#llx), not %lld (%#llx)", \
				  #actual, got, got, wanted, wanted);                         \
	} while (0)

#define EXPECT_ERRNO(call, errnum)        \
	do {                              \
		EXPECT_EQ(call, -1);      \
		EXPECT_EQ(errno, errnum); \
	} while (0)

#endif
