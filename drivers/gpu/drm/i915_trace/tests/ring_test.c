// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <kunit/test.h>

#include "../core/ring.c"

#define SLOTS 16

static void push(struct i915_trace_ring *ring, u64 number, bool blames)
{
	i915_trace_ring_push(ring,
			     &(struct i915_trace_event){ .id = I915_TRACE_SUBMIT, .obj = number },
			     blames);
}

static struct i915_trace_event pop(struct kunit *test, u32 id)
{
	const struct i915_trace_event *first;
	struct i915_trace_event record;

	KUNIT_ASSERT_GT(test, i915_trace_ring_peek(test->priv, &first), 0);
	record = *first;
	i915_trace_ring_consume(test->priv, 1);
	KUNIT_EXPECT_EQ(test, record.id, id);
	return record;
}

/* Leaves it empty, and wanting submits. */
static int open_ring(struct kunit *test)
{
	struct i915_trace_ring *ring = kunit_kzalloc(test, sizeof(*ring), GFP_KERNEL);
	const struct i915_trace_event header = { .minor = 3 };

	if (!ring || i915_trace_ring_init(ring, SLOTS, &header))
		return -ENOMEM;
	test->priv = ring;
	i915_trace_ring_set_events(ring, I915_TRACE_BIT(I915_TRACE_SUBMIT));
	pop(test, I915_TRACE_HEADER);
	pop(test, I915_TRACE_MASK);
	return 0;
}

static void close_ring(struct kunit *test)
{
	if (test->priv)
		i915_trace_ring_fini(test->priv);
}

static void records_survive_the_wrap_of_slots_and_of_positions(struct kunit *test)
{
	struct i915_trace_ring *ring = test->priv;
	u64 i;

	hrtimer_cancel(&ring->wake_timer);
	ring->tail = UINT_MAX - SLOTS;
	ring->head = ring->tail;
	ring->next = ring->tail;
	ring->easy_end = ring->tail;
	for (i = 0; i < 3 * SLOTS; i += 2) {
		push(ring, i, false);
		push(ring, i + 1, false);
		KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).obj, i);
		KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).minor, 3);
	}
	KUNIT_EXPECT_EQ(test, i915_trace_ring_lost(ring), 0);
}

static void unwanted_event_is_neither_kept_nor_lost(struct kunit *test)
{
	i915_trace_ring_push(test->priv, &(struct i915_trace_event){ .id = I915_TRACE_RETIRE },
			     false);
	KUNIT_EXPECT_EQ(test, i915_trace_ring_queued(test->priv), 0);
	KUNIT_EXPECT_EQ(test, i915_trace_ring_lost(test->priv), 0);
}

static void full_ring_reports_exact_loss_and_then_the_mask(struct kunit *test)
{
	u64 i;

	for (i = 0; i < SLOTS + 5; i++)
		push(test->priv, i, false);
	i915_trace_ring_set_events(test->priv, 0);
	for (i = 0; i < SLOTS; i++)
		KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).obj, i);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_LOSS).obj, 5);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_MASK).obj, 0);
	KUNIT_EXPECT_EQ(test, i915_trace_ring_queued(test->priv), 0);
}

static void name_comes_once_and_never_without_its_event(struct kunit *test)
{
	u64 i;

	for (i = 0; i < SLOTS - 2; i++)
		push(test->priv, i, false);
	push(test->priv, 0, true);
	for (i = 0; i < SLOTS - 2; i++)
		pop(test, I915_TRACE_SUBMIT);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_LOSS).obj, 1);

	push(test->priv, 1, true);
	push(test->priv, 2, true);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_TASK_NAME).obj,
			get_unaligned((u64 *)current->comm));
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_TASK_NAME_TAIL).arg2, current->tgid);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).obj, 1);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).obj, 2);
}

static void wait_for_timer(struct i915_trace_ring *ring)
{
	while (hrtimer_active(&ring->wake_timer))
		schedule_timeout_uninterruptible(1);
}

static void nothing_overtakes_a_loss(struct kunit *test)
{
	u64 i;

	for (i = 0; i < SLOTS - 3; i++)
		push(test->priv, i, false);
	wait_for_timer(test->priv);

	/* The timer would send the last of these the slow way, where there is no risk. */
	local_irq_disable();
	push(test->priv, 0, false);
	push(test->priv, 0, true);
	push(test->priv, SLOTS, false);
	local_irq_enable();

	for (i = 0; i < SLOTS - 2; i++)
		pop(test, I915_TRACE_SUBMIT);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_LOSS).obj, 1);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_SUBMIT).obj, SLOTS);
}

static void missed_probe_is_named_or_else_counted(struct kunit *test)
{
	u64 i;

	i915_trace_ring_missed(test->priv, I915_TRACE_HANDOVER, 2);
	KUNIT_EXPECT_EQ(test, pop(test, I915_TRACE_LOSS).arg1, I915_TRACE_HANDOVER);
	for (i = 0; i < SLOTS; i++)
		push(test->priv, i, false);
	i915_trace_ring_missed(test->priv, I915_TRACE_HANDOVER, 3);
	KUNIT_EXPECT_EQ(test, i915_trace_ring_lost(test->priv), 5);
}

/* The first record's timer is cancelled, so only the watermark can wake anyone. */
static void quarter_full_ring_wakes_the_consumer_at_once(struct kunit *test)
{
	struct i915_trace_ring *ring = test->priv;
	unsigned int i;

	do {
		wait_for_timer(ring);
		i915_trace_ring_consume(ring, i915_trace_ring_queued(ring));
		push(ring, 0, false);
	} while (hrtimer_try_to_cancel(&ring->wake_timer) != 1);

	for (i = 1; i < SLOTS / 4; i++) {
		KUNIT_EXPECT_FALSE(test, hrtimer_active(&ring->wake_timer));
		push(ring, i, false);
	}
	wait_for_timer(ring);
	KUNIT_EXPECT_EQ(test, ring->announced, ring->next);
}

static void lone_record_wakes_the_consumer(struct kunit *test)
{
	struct i915_trace_ring *ring = test->priv;
	DEFINE_WAIT_FUNC(wait, woken_wake_function);

	wait_for_timer(ring);
	add_wait_queue(&ring->wait, &wait);
	push(ring, 0, false);
	KUNIT_EXPECT_GT(test, wait_woken(&wait, TASK_INTERRUPTIBLE, 10 * HZ), 0);
	remove_wait_queue(&ring->wait, &wait);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(records_survive_the_wrap_of_slots_and_of_positions),
	KUNIT_CASE(unwanted_event_is_neither_kept_nor_lost),
	KUNIT_CASE(full_ring_reports_exact_loss_and_then_the_mask),
	KUNIT_CASE(name_comes_once_and_never_without_its_event),
	KUNIT_CASE(nothing_overtakes_a_loss),
	KUNIT_CASE(missed_probe_is_named_or_else_counted),
	KUNIT_CASE(quarter_full_ring_wakes_the_consumer_at_once),
	KUNIT_CASE(lone_record_wakes_the_consumer),
	{},
};

static struct kunit_suite ring_suite = {
	.name = "i915_trace_ring", .init = open_ring, .exit = close_ring, .test_cases = cases
};
kunit_test_suite(ring_suite);
