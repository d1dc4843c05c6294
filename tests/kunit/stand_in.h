/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * As much of KUnit as the module's tests use, for stock kernels, which lack it.
 * It is included ahead of each test file, and takes the place of <kunit/test.h>.
 *
 * Each suite is a module parameter. Reading that runs it, and gives its KTAP.
 */
#ifndef _KUNIT_TEST_H
#define _KUNIT_TEST_H

#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

struct kunit {
	void *priv;

	const struct kunit_suite *suite;
	const struct kunit_case *running;
	struct completion done;
	struct seq_buf *log;
	void *memory;
	const char *skipped;
	bool failed;
};

struct kunit_case {
	void (*run_case)(struct kunit *test);
	const char *name;
};

struct kunit_suite {
	const char *name;
	int (*init)(struct kunit *test);
	void (*exit)(struct kunit *test);
	const struct kunit_case *test_cases;
};

/* clang-format off */
#define KUNIT_CASE(function) { function, #function }
/* clang-format on */
#define KUNIT_CASE_SLOW KUNIT_CASE

/* seq_buf_printf() is not exported by all kernels. */
static inline __printf(2, 3) void stand_in_print(struct seq_buf *log, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log->len += vscnprintf(log->buffer + log->len, log->size - log->len, format, args);
	va_end(args);
}

#define kunit_info(test, format, ...) stand_in_print((test)->log, "# " format, ##__VA_ARGS__)

#define kunit_skip(test, why)                                \
	do {                                                 \
		(test)->skipped = why;                       \
		kthread_complete_and_exit(&(test)->done, 0); \
	} while (0)

/* A test may allocate once. */
static inline void *kunit_kzalloc(struct kunit *test, size_t size, gfp_t gfp)
{
	WARN_ON(test->memory);
	test->memory = kzalloc(size, gfp);
	return test->memory;
}

#define STAND_IN_CHECK(test, is_fatal, left, op, right, format, ...)                         \
	do {                                                                                 \
		const typeof(left) __left = (left);                                          \
		const typeof(right) __right = (right);                                       \
		if (__left op __right)                                                       \
			break;                                                               \
		(test)->failed = true;                                                       \
		kunit_info(test, "line %d: expected %s, but got %lld and %lld " format "\n", \
			   __LINE__, #left " " #op " " #right, (long long)__left,            \
			   (long long)__right, ##__VA_ARGS__);                               \
		if (is_fatal)                                                                \
			kthread_complete_and_exit(&(test)->done, 0);                         \
	} while (0)

#define KUNIT_ASSERT_EQ(test, left, right)   STAND_IN_CHECK(test, true, left, ==, right, "")
#define KUNIT_ASSERT_GT(test, left, right)   STAND_IN_CHECK(test, true, left, >, right, "")
#define KUNIT_ASSERT_NOT_NULL(test, pointer) KUNIT_ASSERT_EQ(test, !(pointer), false)
#define KUNIT_EXPECT_EQ(test, left, right)   STAND_IN_CHECK(test, false, left, ==, right, "")
#define KUNIT_EXPECT_GE(test, left, right)   STAND_IN_CHECK(test, false, left, >=, right, "")
#define KUNIT_EXPECT_GT(test, left, right)   STAND_IN_CHECK(test, false, left, >, right, "")
#define KUNIT_EXPECT_TRUE(test, value)	     KUNIT_EXPECT_EQ(test, !!(value), true)
#define KUNIT_EXPECT_FALSE(test, value)	     KUNIT_EXPECT_EQ(test, !!(value), false)
#define KUNIT_EXPECT_EQ_MSG(test, left, right, ...) \
	STAND_IN_CHECK(test, false, left, ==, right, __VA_ARGS__)

/* A thread of its own, so that a failed assertion can end it. */
static inline int stand_in_thread(void *data)
{
	struct kunit *test = data;

	if (test->suite->init)
		KUNIT_ASSERT_EQ(test, test->suite->init(test), 0);
	test->running->run_case(test);
	kthread_complete_and_exit(&test->done, 0);
}

static inline void stand_in_run_case(const struct kunit_suite *suite, unsigned int index,
				     struct seq_buf *log)
{
	struct kunit test = { .suite = suite, .running = &suite->test_cases[index], .log = log };

	init_completion(&test.done);
	if (IS_ERR(kthread_run(stand_in_thread, &test, "%s", suite->name)))
		test.failed = true;
	else
		wait_for_completion(&test.done);
	if (suite->exit)
		suite->exit(&test);
	kfree(test.memory);

	stand_in_print(log, "%s %u %s%s%s\n", test.failed ? "not ok" : "ok", index + 1,
		       test.running->name, test.skipped ? " # SKIP " : "", test.skipped ?: "");
}

static inline int stand_in_run_suite(char *buffer, const struct kernel_param *kp)
{
	const struct kunit_suite *suite = kp->arg;
	unsigned int i, count = 0;
	struct seq_buf log;

	while (suite->test_cases[count].name)
		count++;

	seq_buf_init(&log, buffer, PAGE_SIZE);
	stand_in_print(&log, "KTAP version 1\n1..%u\n", count);
	for (i = 0; i < count; i++)
		stand_in_run_case(suite, i, &log);
	return log.len;
}

#define kunit_test_suite(suite)                                                           \
	static const struct kernel_param_ops suite##_ops = { .get = stand_in_run_suite }; \
	module_param_cb(suite, &suite##_ops, &(suite), 0400)

#endif
