// SPDX-License-Identifier: MIT
/* Each event about memory and contexts fires as often as it should, and with the right fields. */
#include <stdlib.h>
#include <xf86drm.h>

#include "../simgpu/workload/batch.h"
#include "../simgpu/workload/xe.h"
#include "lib/capture.h"

#define LIVE_IDS 64

/* Keeps only the first life of the object that @created began: an id is reused, as memory is. */
static void keep_one_life(struct capture *capture, const struct i915_trace_event *created)
{
	uint64_t obj = created->obj;
	size_t kept = 0;

	for (const struct i915_trace_event *r = created; r < capture->records + capture->count;
	     r++) {
		if (r->obj != obj)
			continue;
		capture->records[kept++] = *r;
		if (r->id == I915_TRACE_OBJECT_DESTROY)
			break;
	}
	capture->count = kept;
}

static void objects_are_counted_exactly(void)
{
	struct capture capture = capture_open("object_*");

	scenario_objects(trace_gpu(), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, IS(SIZE, PLAIN_BUFFER_SIZE), OURS), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_BIND, IS(PAGES, 37), IS(GGTT, false), OURS), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_UNBIND, IS(PAGES, 37)), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 7);
}

static void object_events_tell_one_life_in_order(void)
{
	const struct pattern life[] = {
		EVENT(OBJECT_CREATE),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(READ_DOMAINS, I915_GEM_DOMAIN_GTT),
		      IS(WRITE_DOMAIN, I915_GEM_DOMAIN_GTT)),
		EVENT(OBJECT_BIND),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(WRITE_DOMAIN, I915_GEM_DOMAIN_RENDER)),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(READ_DOMAINS, I915_GEM_DOMAIN_CPU),
		      IS(WRITE_DOMAIN, I915_GEM_DOMAIN_CPU)),
		EVENT(OBJECT_UNBIND),
		EVENT(OBJECT_DESTROY),
	};
	struct capture capture = capture_open("object_*");

	require_i915();
	scenario_objects(trace_gpu(), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 1);
	keep_one_life(&capture,
		      capture_find(&capture, EVENT(OBJECT_CREATE, IS(SIZE, PLAIN_BUFFER_SIZE))));
	EXPECT_EQ(capture.count, sizeof(life) / sizeof(*life));
	for (size_t i = 0; i < capture.count; i++)
		EXPECT(pattern_matches(life[i], &capture.records[i]));
}

static void size_past_4_gib_shares_arg2_with_the_pid(void)
{
	struct capture capture = capture_open("object_create");
	const struct i915_trace_event *created;

	require_i915(); /* xe would take the memory at once */
	gem_create(trace_gpu(), LARGE_BUFFER_SIZE);
	capture_drain(&capture);
	created = capture_find(&capture, EVENT(OBJECT_CREATE, OURS));
	EXPECT_EQ(created->arg1, 1 << 30);
	EXPECT_EQ(created->arg2, 1 << 22 | getpid());
}

static void userptr_buffer_is_created(void)
{
	const uint64_t size = 5ull * GEM_PAGE_SIZE;
	struct drm_i915_gem_userptr userptr = { (uintptr_t)aligned_alloc(GEM_PAGE_SIZE, size),
						.user_size = size };
	struct capture capture = capture_open("object_create,object_destroy");
	int fd = trace_gpu();

	require_i915();
	GEM_IOCTL(fd, GEM_USERPTR, &userptr);
	gem_close(fd, userptr.handle);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, IS(SIZE, size), OURS), 1);
	EXPECT_EVENTS(&capture,
		      EVENT(OBJECT_DESTROY,
			    IS(OBJ, capture_find(&capture, EVENT(OBJECT_CREATE, OURS))->obj)),
		      1);
}

/* A GPU's own buffer comes back as itself, so only the second import makes an object. */
static void buffer_from_another_gpu_is_created_once(void)
{
	unsigned int other_card = !trace_card();
	int fd = trace_gpu(), other, own_buffer, others_buffer;
	struct capture capture;
	uint32_t handle;

	require_i915();
	if (access(other_card ? "/sys/class/drm/card1/engine" : "/sys/class/drm/card0/engine",
		   F_OK))
		ktap_skip("this needs two i915 devices");
	other = gem_open(other_card);
	EXPECT(!drmPrimeHandleToFD(fd, gem_create(fd, 3ull * GEM_PAGE_SIZE), 0, &own_buffer));
	EXPECT(!drmPrimeHandleToFD(other, gem_create(other, 7ull * GEM_PAGE_SIZE), 0,
				   &others_buffer));

	capture = capture_open("object_create");
	EXPECT(!drmPrimeFDToHandle(fd, own_buffer, &handle));
	EXPECT(!drmPrimeFDToHandle(fd, others_buffer, &handle));
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, IS(SIZE, 7ull * GEM_PAGE_SIZE), OURS), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, OURS), 1);
}

/* The first request on a context has the driver make that context's image. */
static void drivers_own_objects_are_in_nobodys_name(void)
{
	int fd = trace_gpu();
	uint32_t context = gem_context_create(fd, 0);
	struct capture capture = capture_open("object_create");
	struct batch batch;

	batch_init(&batch, fd, gem_engines);
	batch_end(&batch);
	batch_submit(&batch, context, 0);
	gem_wait(fd, batch.handle);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, OURS), 1);
	EXPECT(capture_count(&capture, EVENT(OBJECT_CREATE, IS(PID, 0))) >= 1);
}

static void tiled_fault_takes_a_fence(void)
{
	struct capture capture = capture_open("object_create,object_bind,object_get_fence,fault");
	uint64_t obj;

	require_i915();
	require_simulator("GPUs from Gen12.5 on have no fence registers");
	scenario_fence(trace_gpu());
	capture_drain(&capture);
	obj = capture_find(&capture, EVENT(OBJECT_CREATE, IS(SIZE, TILED_BUFFER_SIZE)))->obj;
	EXPECT_EVENTS(&capture, EVENT(FAULT, IS(OBJ, obj), IS(PAGE, 3), IS(WRITE, true)), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_BIND, IS(OBJ, obj), IS(GGTT, true)), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_GET_FENCE, IS(OBJ, obj), IS(TILING, I915_TILING_X)),
		      1);
}

static void context_is_created_and_freed(void)
{
	int fd = trace_gpu(); /* which makes a context of its own */
	struct capture capture;
	uint64_t id;

	if (trace_is_xes())
		xe_vm(fd); /* which makes a queue for its binds */
	capture = capture_open("context_*");
	if (trace_is_xes())
		scenario_objects(fd, 1);
	else
		scenario_evict(fd);
	EXPECT_EVENTS(&capture, EVENT(CONTEXT_CREATE, OURS), 1);
	id = capture_find(&capture, EVENT(CONTEXT_CREATE, OURS))->obj;
	keep_one_life(&capture, capture_find(&capture, EVENT(CONTEXT_CREATE, OURS)));
	EXPECT_EVENTS(&capture, EVENT(CONTEXT_FREE, IS(CONTEXT_ID, id)), 1);
}

static void eviction_and_shrink_name_their_cause(void)
{
	struct capture capture = capture_open("evict,shrink");

	require_i915();
	scenario_evict(trace_gpu());
	scenario_shrink(trace_card());
	EXPECT_EVENTS(&capture, EVENT(EVICT, IS(WANTED, 1), OURS), 1);
	EXPECT_EVENTS(&capture, EVENT(SHRINK, IS(ALL, true), OURS), 1);
}

static void stream_is_in_time_order_and_has_no_kernel_address(void)
{
	struct capture capture = capture_open("*");
	uint64_t time = 0;
	int fd = trace_gpu();

	scenario_objects(fd, 5);
	scenario_requests(fd, 2);
	if (!trace_is_xes()) {
		scenario_evict(fd);
		scenario_shrink(trace_card());
	}
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 5);

	for_each_record(record, &capture) {
		EXPECT(record->time >= time);
		time = record->time;
		EXPECT(record->obj >> 56 != 0xff && record->arg2 >> 24 != 0xff);
		EXPECT_EQ(record->minor, trace_card());
		if (record->id <= I915_TRACE_OBJECT_DESTROY && record->id != I915_TRACE_HEADER)
			EXPECT_EQ(record->obj >> 48, 0);
	}
}

static int by_value(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/*
 * Things of one kind lie close together and evenly spaced. Shifting or masking
 * their addresses leaves bits that never change, and adding or multiplying leaves
 * distances that repeat. A keyed hash does either once in ten million runs.
 */
static void expect_no_pattern(const struct capture *capture, struct pattern pattern)
{
	uint64_t ids[LIVE_IDS], distances[LIVE_IDS * LIVE_IDS], ones = 0, zeros = 0;
	size_t count = 0, pairs = 0;

	for_each_match(record, capture, pattern)
		ids[count++] = record->obj;
	qsort(ids, count, sizeof(*ids), by_value);
	for (size_t i = 0; i < count; i++) {
		ones |= ids[i];
		zeros |= ~ids[i];
		for (size_t j = 0; j < i; j++)
			distances[pairs++] = ids[i] - ids[j];
	}
	EXPECT_EQ(ones & zeros, (1ull << 48) - 1);

	qsort(distances, pairs, sizeof(*distances), by_value);
	for (size_t i = 1; i < pairs; i++)
		EXPECT(distances[i] - distances[i - 1] > 1);
}

static void ids_tell_nothing_of_addresses(void)
{
	int fd = trace_gpu();
	struct capture capture = capture_open("object_create,context_create");
	const struct pattern objects = EVENT(OBJECT_CREATE, IS(SIZE, PLAIN_BUFFER_SIZE), OURS);

	require_i915();
	for (int i = 0; i < LIVE_IDS; i++) {
		struct drm_i915_gem_context_param use = { gem_context_create(fd, 0),
							  .param = I915_CONTEXT_PARAM_PRIORITY };

		/* The driver may put off making a context until it is used. */
		GEM_IOCTL(fd, GEM_CONTEXT_GETPARAM, &use);
		gem_create(fd, PLAIN_BUFFER_SIZE);
	}
	EXPECT_EVENTS(&capture, objects, LIVE_IDS);
	EXPECT_EVENTS(&capture, EVENT(CONTEXT_CREATE, OURS), LIVE_IDS);
	expect_no_pattern(&capture, objects);
	expect_no_pattern(&capture, EVENT(CONTEXT_CREATE, OURS));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(objects_are_counted_exactly),
		TEST(object_events_tell_one_life_in_order),
		TEST(size_past_4_gib_shares_arg2_with_the_pid),
		TEST(userptr_buffer_is_created),
		TEST(buffer_from_another_gpu_is_created_once),
		TEST(drivers_own_objects_are_in_nobodys_name),
		TEST(tiled_fault_takes_a_fence),
		TEST(context_is_created_and_freed),
		TEST(eviction_and_shrink_name_their_cause),
		TEST(stream_is_in_time_order_and_has_no_kernel_address),
		TEST(ids_tell_nothing_of_addresses),
	};

	return RUN_TESTS(tests);
}
