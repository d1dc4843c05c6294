// SPDX-License-Identifier: MIT
#include <err.h>
#include <getopt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "books.h"
#include "buffers.h"
#include "fences.h"
#include "flips.h"
#include "frames.h"
#include "scenario.h"
#include "xe.h"

static const char usage[] =
	"usage: i915-workload [OPTION]... SCENARIO...\n"
	"\n"
	"Scenarios: load, frames, flips, waits, compute, bind, chain, fenced-chain,\n"
	"parallel, spin, burst, jobs, threads, buffers, purgeable, books,\n"
	"objects, requests, fence, evict, shrink, preempt, hang, and every-event, which is those from objects on.\n"
	"parallel, purgeable, fence, evict and shrink need i915.\n"
	"\n"
	"  -d CARD      the card's number (0)\n"
	"  -n COUNT     how many batches, buffers or requests (10)\n"
	"  -N NAME      the name of this process\n"
	"\n"
	"load submits batches, and waits for each. frames does so with spans in them.\n"
	"  -e ENGINE    rcs0, bcs0, vcs0, vecs0, or vcs to balance over two video engines (rcs0)\n"
	"  -b US        how long each runs (2000)\n"
	"  -p US        from the start of one to the start of the next, at least (0)\n"
	"  -P PRIORITY  -1023 to 1023 (0)\n"
	"  -u           they cannot be preempted, even for a flip\n"
	"flips draws frames and puts each on the screen. It takes -b and -p too, and these:\n"
	"  -o EVERY     each such frame is odd\n"
	"  -B US        how long an odd frame runs\n"
	"  -S US        how long the program sleeps before an odd frame\n"
	"  -a           flip at once, and not at a vblank\n"
	"waits takes -e and -b too, and this:\n"
	"  -w WAY       gem, syncobj, timeline, sync_file, dma_buf or, on xe, user_fence (syncobj)\n"
	"compute is waits with user fences, on one of xe's long-running queues.\n"
	"bind, on xe, binds a buffer behind one batch, which takes a job. It takes -b.\n"
	"chain has three processes, each of which needs the one before. It takes -b.\n"
	"fenced-chain is the same, but each is given only the fence of the one before.\n"
	"parallel runs each submit on two video engines at once. It takes -b, and needs the GuC.\n"
	"jobs starts processes, one after another, that each run one batch. It takes -b.\n"
	"threads is load, in a thread called first and then, with twice the batches, in one called second.\n"
	"buffers makes buffers. It takes -p, and these:\n"
	"  -z KIB       their size (4)\n"
	"  -k COUNT     keep only this many, the newest\n"
	"  -s SEED      give them random sizes, up to -z\n"
	"  -t           then print \"ready\", and keep them until killed\n"
	"books has five processes create, share, map and close buffers, and exit, for -n steps chosen by -s.\n"
	"It then prints what each holds, and waits to be killed.\n";

static struct {
	long card;
	long count;
	const struct gem_engine *engine;
	long batch_us;
	long period_us;
	long priority;
	bool holds_engine;
	const char *way;
	struct flips flips;
	struct buffers buffers;
} options = { .count = 10,
	      .way = "syncobj",
	      .engine = gem_engines,
	      .batch_us = 2000,
	      .buffers.size_kib = 4 };

static void spin_for_a_while(struct batch *batch, uint32_t context)
{
	batch_rewind(batch);
	batch_spin(batch, true);
	batch_submit(batch, context, 0);
	batch_wait_until_spinning(batch);
	usleep(options.batch_us);
	batch_stop_spinning(batch);
	gem_wait(batch->fd, batch->handle);
}

static void load(int fd, bool with_spans)
{
	uint32_t context = options.engine == &gem_mapped_video ?
				   gem_video_context_create(fd, 3, (int)options.priority) :
				   gem_context_create(fd, (int)options.priority);
	struct i915_span_device *device = NULL;
	struct timespec next;
	struct batch batch;

	batch_init(&batch, fd, options.engine);
	batch.holds_engine = options.holds_engine;
	batch_run_for(&batch, options.batch_us);
	if (with_spans &&
	    (gpu_is_xe(fd) ? i915_span_device_open_xe(fd, xe_vm(fd), SPAN_ADDRESS, &device) :
			     i915_span_device_open(fd, SPAN_ADDRESS, &device)))
		errx(1, "cannot time spans on this GPU");
	for (long i = 0; i < options.count; i++) {
		clock_gettime(CLOCK_MONOTONIC, &next);
		next.tv_nsec += options.period_us * 1000;
		next.tv_sec += next.tv_nsec / 1000000000;
		next.tv_nsec %= 1000000000;

		if (with_spans) {
			frame_run(&batch, device, context, options.batch_us);
		} else if (!batch_can_time_itself(&batch)) {
			spin_for_a_while(&batch, context);
		} else {
			batch_submit(&batch, context, 0);
			gem_wait(fd, batch.handle);
		}
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
	i915_span_device_close(device);
	batch_free(&batch);
	gem_context_destroy(fd, context);
}

static void jobs(void)
{
	int status = 0;

	for (long left = options.count; left && !status; left--) {
		if (!fork()) {
			options.count = 1;
			load(gem_open(options.card), false);
			_exit(0);
		}
		wait(&status);
	}
	if (status)
		errx(1, "a job has failed");
}

static void *load_in_thread(void *name)
{
	prctl(PR_SET_NAME, name);
	load(gem_open(options.card), false);
	return NULL;
}

static void threads(void)
{
	static char names[][8] = { "first", "second" };
	pthread_t thread;

	for (int i = 0; i < 2; i++, options.count *= 2)
		if (pthread_create(&thread, NULL, load_in_thread, names[i]) ||
		    pthread_join(thread, NULL))
			errx(1, "cannot run a thread");
}

static void compute(int fd)
{
	if (!gpu_is_xe(fd))
		errx(1, "compute needs xe");
	xe_run_long(fd);
	for (long i = 0; i < options.count; i++)
		fences_run_and_wait(fd, "user_fence", options.engine->name, options.batch_us);
}

static void late_bind(int fd)
{
	struct batch batch;

	if (!gpu_is_xe(fd))
		errx(1, "bind needs xe");
	batch_init(&batch, fd, options.engine);
	batch_run_for(&batch, options.batch_us);
	batch_submit(&batch, 0, 0);
	xe_bind_behind(fd, batch.handle);
	batch_free(&batch);
}

static void run(int fd, const char *scenario)
{
	bool all = !strcmp(scenario, "every-event"), known = all;

#define WHEN(name, in_all) ((all && (in_all)) || (!strcmp(scenario, name) && (known = true)))
	if (WHEN("load", false))
		load(fd, false);
	if (WHEN("frames", false))
		load(fd, true);
	if (WHEN("flips", false)) {
		options.flips.count = options.count;
		options.flips.draw_us = options.batch_us;
		options.flips.period_us = options.period_us;
		flips_run(fd, &options.flips);
	}
	if (WHEN("waits", false))
		for (long i = 0; i < options.count; i++)
			fences_run_and_wait(fd, options.way, options.engine->name,
					    options.batch_us);
	if (WHEN("jobs", false))
		jobs();
	if (WHEN("threads", false))
		threads();
	if (WHEN("buffers", false)) {
		options.buffers.count = options.count;
		options.buffers.period_us = options.period_us;
		buffers_run(fd, &options.buffers);
	}
	if (WHEN("purgeable", false))
		buffers_keep_purgeable(fd);
	if (WHEN("books", false))
		books_run(options.card, options.buffers.seed, options.count);
	if (WHEN("compute", false))
		compute(fd);
	if (WHEN("bind", false))
		late_bind(fd);
	if (WHEN("chain", false))
		scenario_chain(options.card, options.batch_us);
	if (WHEN("fenced-chain", false))
		scenario_fenced_chain(options.card, options.batch_us);
	if (WHEN("parallel", false))
		scenario_parallel(fd, options.count, options.batch_us);
	if (WHEN("spin", false))
		scenario_spin(fd);
	if (WHEN("burst", false))
		scenario_burst(fd, options.count);
	if (WHEN("objects", true))
		scenario_objects(fd, options.count);
	if (WHEN("requests", true))
		scenario_requests(fd, options.count);
	if (WHEN("fence", !gpu_is_xe(fd)))
		scenario_fence(fd);
	if (WHEN("evict", !gpu_is_xe(fd)))
		scenario_evict(fd);
	if (WHEN("preempt", true))
		scenario_preempt(fd);
	if (WHEN("hang", true))
		scenario_hang(fd);
	if (WHEN("shrink", !gpu_is_xe(fd)))
		scenario_shrink(options.card);
	if (!known)
		errx(2, "no scenario is called '%s'; see -h", scenario);
}

static long number(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end)
		errx(2, "'%s' is not a number", text);
	return value;
}

int main(int argc, char **argv)
{
	int option, fd;

	while ((option = getopt(argc, argv, "d:n:N:e:b:p:P:w:o:B:S:z:k:s:atuh")) != -1) {
		switch (option) {
		case 'd':
			options.card = number(optarg);
			break;
		case 'n':
			options.count = number(optarg);
			break;
		case 'N':
			prctl(PR_SET_NAME, optarg);
			break;
		case 'e':
			options.engine = gem_engine_called(optarg);
			break;
		case 'b':
			options.batch_us = number(optarg);
			break;
		case 'p':
			options.period_us = number(optarg);
			break;
		case 'P':
			options.priority = number(optarg);
			break;
		case 'w':
			options.way = optarg;
			break;
		case 'o':
			options.flips.odd_every = number(optarg);
			break;
		case 'B':
			options.flips.odd_draw_us = number(optarg);
			break;
		case 'S':
			options.flips.odd_sleep_us = number(optarg);
			break;
		case 'z':
			options.buffers.size_kib = number(optarg);
			break;
		case 'k':
			options.buffers.kept = number(optarg);
			break;
		case 's':
			options.buffers.seed = number(optarg);
			break;
		case 't':
			options.buffers.stays = true;
			break;
		case 'u':
			options.holds_engine = true;
			break;
		case 'a':
			options.flips.is_async = true;
			break;
		default:
			fputs(usage, option == 'h' ? stdout : stderr);
			return option == 'h' ? 0 : 2;
		}
	}
	if (optind == argc) {
		fputs(usage, stderr);
		return 2;
	}

	fd = gem_open(options.card);
	while (optind < argc)
		run(fd, argv[optind++]);
	return 0;
}
