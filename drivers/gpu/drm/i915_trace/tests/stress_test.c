// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One ring under four producers: a thread and a timer interrupt on each of two CPUs. */
#include <kunit/test.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/moduleparam.h>

#include "../core/compat.h"
#include "../core/ring.h"

#define CPUS	  2
#define PRODUCERS (2 * CPUS)
#define SLOTS	  4096
#define TICK_NS	  (2 * NSEC_PER_MSEC)
#define PER_TICK  16
#define SCRAMBLE  0x9e3779b1

static unsigned long stress_events = 100000;
module_param(stress_events, ulong, 0444);

struct stress;

struct cpu_load {
	struct stress *stress;
	unsigned int index;
	struct hrtimer timer;
	struct completion done;
};

struct stress {
	struct i915_trace_ring ring;
	struct cpu_load cpus[CPUS];
	u64 made[PRODUCERS];

	/* The consumer's. */
	u64 next[PRODUCERS];
	u64 last_ns;
	u32 last_producer;
	u64 delivered;
	u64 lost;
	u64 skipped;
	u64 alternations;
	u64 torn;
	u64 disordered;
	u64 unannounced;
};

/* Each word depends on the others, so a record made of two shows. */
static void produce(struct stress *stress, u32 producer)
{
	u64 number = stress->made[producer];
	struct i915_trace_event event = { .id = I915_TRACE_SUBMIT,
					  .obj = number,
					  .arg1 = producer,
					  .arg2 = (number * PRODUCERS + producer) * SCRAMBLE };

	i915_trace_ring_push(&stress->ring, &event, false);
	WRITE_ONCE(stress->made[producer], number + 1);
}

static u64 made(struct stress *stress)
{
	unsigned int i;
	u64 sum = 0;

	for (i = 0; i < PRODUCERS; i++)
		sum += READ_ONCE(stress->made[i]);
	return sum;
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	struct cpu_load *load = container_of(timer, typeof(*load), timer);
	unsigned int i;

	for (i = 0; i < PER_TICK; i++)
		produce(load->stress, CPUS + load->index);
	hrtimer_forward_now(timer, TICK_NS);
	return HRTIMER_RESTART;
}

static int run_load(void *data)
{
	struct cpu_load *load = data;
	unsigned int i;

	set_user_nice(current, MAX_NICE);
	hrtimer_setup(&load->timer, on_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&load->timer, TICK_NS, HRTIMER_MODE_REL_PINNED_HARD);
	while (made(load->stress) < stress_events) {
		for (i = 0; i < 256; i++)
			produce(load->stress, load->index);
		cond_resched();
	}
	hrtimer_cancel(&load->timer);
	kthread_complete_and_exit(&load->done, 0);
}

static void check(struct stress *stress, const struct i915_trace_event *record)
{
	u32 producer = record->arg1;

	stress->disordered += record->time < stress->last_ns;
	stress->last_ns = record->time;
	if (record->id == I915_TRACE_LOSS)
		stress->lost += record->obj;
	if (record->id != I915_TRACE_SUBMIT)
		return;

	stress->delivered++;
	if (producer >= PRODUCERS ||
	    record->arg2 != (u32)((record->obj * PRODUCERS + producer) * SCRAMBLE)) {
		stress->torn++;
		return;
	}
	stress->disordered += record->obj < stress->next[producer];
	stress->skipped += record->obj - stress->next[producer];
	stress->unannounced += stress->skipped > stress->lost;
	stress->next[producer] = record->obj + 1;
	stress->alternations += producer % CPUS != stress->last_producer % CPUS;
	stress->last_producer = producer;
}

static unsigned int consume(struct stress *stress)
{
	const struct i915_trace_event *first;
	unsigned int i, count = i915_trace_ring_peek(&stress->ring, &first);

	for (i = 0; i < count; i++)
		check(stress, &first[i]);
	i915_trace_ring_consume(&stress->ring, count);
	return count;
}

/* Now and then the consumer stalls until the ring has overflowed. */
static void follow(struct stress *stress, unsigned int threads)
{
	unsigned int i, round;

	for (round = 1; threads && made(stress) < stress_events; round++) {
		u64 lost = i915_trace_ring_lost(&stress->ring);

		while (round % 64 == 1 && i915_trace_ring_lost(&stress->ring) == lost &&
		       made(stress) < stress_events)
			usleep_range(1000, 2000);
		wait_event_interruptible_timeout(stress->ring.wait,
						 i915_trace_ring_queued(&stress->ring), HZ);
		consume(stress);
	}
	for (i = 0; i < threads; i++)
		wait_for_completion(&stress->cpus[i].done);
	while (consume(stress))
		;
}

static unsigned int start_threads(struct stress *stress)
{
	unsigned int i;

	for (i = 0; i < CPUS; i++) {
		struct cpu_load *load = &stress->cpus[i];

		load->stress = stress;
		load->index = i;
		init_completion(&load->done);
		if (IS_ERR(kthread_run_on_cpu(run_load, load, i, "i915_stress/%u")))
			break;
	}
	return i;
}

static void every_event_is_delivered_or_counted(struct kunit *test)
{
	struct stress *stress = kunit_kzalloc(test, sizeof(*stress), GFP_KERNEL);

	if (!cpu_online(0) || !cpu_online(1))
		kunit_skip(test, "this needs CPUs 0 and 1");
	KUNIT_ASSERT_NOT_NULL(test, stress);
	KUNIT_ASSERT_EQ(test,
			i915_trace_ring_init(&stress->ring, SLOTS, &(struct i915_trace_event){}),
			0);
	i915_trace_ring_set_events(&stress->ring, I915_TRACE_BIT(I915_TRACE_SUBMIT));
	follow(stress, start_threads(stress));
	i915_trace_ring_fini(&stress->ring);

	kunit_info(
		test,
		"%llu events, %llu of them in interrupts: %llu delivered, %llu lost; the CPU changed %llu times\n",
		made(stress), stress->made[CPUS] + stress->made[CPUS + 1], stress->delivered,
		stress->lost, stress->alternations);
	KUNIT_EXPECT_GE(test, made(stress), stress_events);
	KUNIT_EXPECT_EQ(test, stress->delivered + stress->lost, made(stress));
	KUNIT_EXPECT_EQ(test, stress->torn, 0);
	KUNIT_EXPECT_EQ(test, stress->disordered, 0);
	KUNIT_EXPECT_EQ(test, stress->unannounced, 0);
	KUNIT_EXPECT_GT(test, stress->lost, 0);
	KUNIT_EXPECT_GT(test, stress->delivered, stress->lost);
	/* CPUs that took turns would change once in thousands. */
	KUNIT_EXPECT_GT(test, stress->alternations, stress->delivered / 100);
	KUNIT_EXPECT_TRUE(test, stress->made[CPUS] && stress->made[CPUS + 1]);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(every_event_is_delivered_or_counted),
	{},
};

static struct kunit_suite stress_suite = { .name = "i915_trace_stress", .test_cases = cases };
kunit_test_suite(stress_suite);
