// SPDX-License-Identifier: MIT
/* libi915span, as a program sees it. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

#include "../simgpu/workload/frames.h"
#include "../simgpu/workload/xe.h"
#include "lib/capture.h"

#define THREADS 4
#define FRAMES	25

#define EVERY_TYPE(P) P(U64, big) P(I64, low) P(HEX, mask) P(DOUBLE, scale) P(STRING, label)
I915_SPAN_TRACEPOINT(typed, I915_SPAN_ON, EVERY_TYPE);
I915_SPAN_TRACEPOINT(plain, I915_SPAN_ON, I915_SPAN_NO_PARAMS);

static struct i915_span_device *device;
static char output[32];
static int gpu;

static void start(const char *traces)
{
	snprintf(output, sizeof(output), "/proc/%d/fd/%d", getpid(), memfd_create("spans", 0));
	setenv("I915_GPU_TRACES", traces, 1);
	setenv("I915_GPU_TRACEFILE", output, 1);
	gpu = trace_gpu();
	if (gpu_is_xe(gpu))
		EXPECT_EQ(i915_span_device_open_xe(gpu, xe_vm(gpu), SPAN_ADDRESS, &device), 0);
	else
		EXPECT_EQ(i915_span_device_open(gpu, SPAN_ADDRESS, &device), 0);
}

static int lines_with(const char *text)
{
	FILE *file = fopen(output, "re");
	char line[1024];
	int count = 0;

	EXPECT(file);
	while (fgets(line, sizeof(line), file))
		count += !!strstr(line, text);
	fclose(file);
	return count;
}

static void begin(struct batch *batch)
{
	batch_init(batch, gpu, gem_engines);
	batch->spans = i915_span_batch_begin(device, I915_ENGINE_CLASS_RENDER, &batch->next);
}

static void submit(struct batch *batch)
{
	i915_span_batch_end(batch->spans, &batch->next);
	batch_end(batch);
	batch_submit(batch, 0, 0);
	i915_span_batch_submitted(batch->spans);
}

static void switched_off_emits_nothing(void)
{
	struct batch batch;

	start("");
	EXPECT(!device);
	batch_init(&batch, gpu, gem_engines);
	frame_run(&batch, device, 0, 100);
	i915_span_begin_plain(NULL, NULL);
	EXPECT_EQ(i915_span_tracepoint_plain.state, 0);

	begin(&batch);
	i915_span_begin_plain(batch.spans, &batch.next);
	i915_span_end_plain(batch.spans, &batch.next);
	i915_span_batch_end(batch.spans, &batch.next);
	EXPECT_EQ(batch.next - batch.map, 1);
	EXPECT_EQ(lines_with(""), 0);
}

static void markers_are_in_the_submitted_batch(void)
{
	static const wchar_t *const markers[] = { L"begin batch",     L"begin render_pass",
						  L"begin draw",      L"end draw",
						  L"begin draw",      L"end draw",
						  L"end render_pass", L"end batch" };
	struct batch batch;
	const char *at;

	start("markers");
	batch_init(&batch, gpu, gem_engines);
	frame_run(&batch, device, 0, 100);

	at = gem_map(gpu, batch.handle, GEM_PAGE_SIZE, I915_MMAP_OFFSET_WB);
	for (size_t i = 0, left = GEM_PAGE_SIZE; i < sizeof(markers) / sizeof(*markers); i++) {
		const char *found = memmem(at, left, markers[i],
					   sizeof(wchar_t) * (wcslen(markers[i]) + 1));

		EXPECT(found);
		left -= found + 1 - at;
		at = found + 1;
	}
	EXPECT_EQ(lines_with(""), 0);
}

static void markers_pass_the_copy_engines_parser(void)
{
	struct batch batch;

	start("markers,print");
	batch_init(&batch, gpu, gem_engine_called("bcs0"));
	frame_run(&batch, device, 0, 100);
	i915_span_flush();
	EXPECT_EQ(lines_with("intel_end_blit"), 1);
}

static void parameters_keep_their_types(void)
{
	char label[] = "two\nlines";
	struct batch batch;

	start("print");
	begin(&batch);
	i915_span_begin_typed(batch.spans, &batch.next);
	i915_span_end_typed(batch.spans, &batch.next, UINT64_MAX, -5, 255, 1.5f, label);
	label[0] = '\0';
	submit(&batch);
	i915_span_flush();
	EXPECT_EQ(
		lines_with(
			"intel_end_typed: big=18446744073709551615, low=-5, mask=0xff, scale=1.5, label=two\\x0alines, \n"),
		1);
}

/* The first batch ends only once the second has been submitted, so a stall would be for ever. */
static void results_come_without_stalling_the_submitter(void)
{
	struct batch held, next;

	start("print");
	begin(&held);
	batch_hold(&held);
	submit(&held);
	i915_span_end_frame();
	begin(&next);
	submit(&next);
	EXPECT_EQ(lines_with("ELAPSED"), 0);

	batch_stop_spinning(&held);
	while (lines_with("ELAPSED") < 2)
		usleep(1000);
	EXPECT_EQ(lines_with("END OF FRAME"), 1);
}

static void *run_frames(void *engine)
{
	uint32_t context = gem_context_create(gpu, 0);
	struct batch batch;

	batch_init(&batch, gpu, engine);
	for (int i = 0; i < FRAMES; i++)
		frame_run(&batch, device, context, 100);
	return NULL;
}

static void threads_lose_nothing(void)
{
	pthread_t threads[THREADS];

	start("print_json");
	for (int i = 0; i < THREADS; i++)
		EXPECT_EQ(pthread_create(&threads[i], NULL, run_frames,
					 (void *)&gem_engines[i % 2 * 2]),
			  0);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	i915_span_device_close(device);
	EXPECT_EQ(lines_with("\"intel_end_draw\""), 2 * THREADS * FRAMES);
	EXPECT_EQ(lines_with("\"duration_ns\""), THREADS * FRAMES);
}

static void full_batch_keeps_room_for_its_ends(void)
{
	uint32_t commands[I915_SPAN_MAX_DWORDS], *cs = commands;
	struct i915_span_batch *batch;
	int begins = 0, ends = 0;

	start("print");
	batch = i915_span_batch_begin(device, I915_ENGINE_CLASS_RENDER, &cs);
	for (int i = 0; i < 3000; i++, begins += cs != commands) {
		cs = commands;
		i915_span_begin_plain(batch, &cs);
	}
	for (int i = 0; i < 3000; i++, ends += cs != commands) {
		cs = commands;
		i915_span_end_plain(batch, &cs);
	}
	EXPECT_EQ(begins, 2047);
	EXPECT_EQ(ends, 2047);

	cs = commands;
	i915_span_batch_end(batch, &cs);
	EXPECT(cs != commands);
	i915_span_batch_discard(batch);
}

static void child_of_fork_leaves_the_output_alone(void)
{
	struct batch batch;
	int status;

	start("print_json");
	begin(&batch);
	submit(&batch);
	if (!fork()) {
		begin(&batch);
		submit(&batch);
		i915_span_device_close(device);
		exit(batch.spans != NULL);
	}
	EXPECT(wait(&status) > 0 && !status);
	i915_span_flush();
	EXPECT_EQ(lines_with("duration_ns"), 1);
	EXPECT_EQ(lines_with("]\n"), 0);
}

static void program_can_end_by_pthread_exit(void)
{
	struct batch batch;

	start("print");
	begin(&batch);
	submit(&batch);
	pthread_exit(NULL);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(switched_off_emits_nothing),
		TEST(markers_are_in_the_submitted_batch),
		TEST(markers_pass_the_copy_engines_parser),
		TEST(parameters_keep_their_types),
		TEST(results_come_without_stalling_the_submitter),
		TEST(threads_lose_nothing),
		TEST(full_batch_keeps_room_for_its_ends),
		TEST(program_can_end_by_pthread_exit),
		TEST(child_of_fork_leaves_the_output_alone),
	};

	return RUN_TESTS(tests);
}
