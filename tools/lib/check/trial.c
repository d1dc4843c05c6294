// SPDX-License-Identifier: MIT
#include "check/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/syscall.h>
#include <tracefs.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "analysis/memory/summary.h"
#include "base/error.h"
#include "check/client.h"
#include "device/ioctls.h"
#include "monitor/clients.h"
#include "monitor/monitor.h"

#define BURSTS 8
/* Few enough to fit in a context's ring, so that no submit waits. */
#define BURST_BATCHES	  24
#define PAUSE_US	  200000
#define SETTLING_VBLANKS  10
#define BUFFERS		  16
#define BUFFER_STEP_BYTES (64ull << 10)

/* Counts this process's submits. Returns a negative number if it cannot. */
static int open_tracepoint(bool is_xe)
{
	struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	long long id;

	if (tracefs_instance_file_read_number(NULL,
					      is_xe ? "events/xe/xe_sched_job_exec/id" :
						      "events/i915/i915_request_queue/id",
					      &id))
		return -1;
	attr.config = id;
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static int submit_burst(const struct check_client *client)
{
	int err = 0;

	for (int i = 0; i < BURST_BATCHES && !err; i++)
		err = check_client_submit(client);
	return err;
}

/* @pmu, unless NULL, starts a period while the burst runs. */
static int run_burst(struct trial *trial, const struct check_client *client, bool by_buffer,
		     struct monitor *pmu)
{
	uint64_t began_ns = monotonic_ns(), submitted_ns, ended_ns;
	int err = submit_burst(client);

	if (pmu)
		monitor_sample(pmu);
	submitted_ns = monotonic_ns();
	err = err ?: check_client_wait(client, by_buffer);
	ended_ns = monotonic_ns();

	trial->batches += BURST_BATCHES;
	trial->queued_ns += ended_ns - began_ns;
	trial->waited_ns += ended_ns - submitted_ns;
	usleep(PAUSE_US);
	return err;
}

static double ns_of(const struct gpu_sample *sample, double percent)
{
	return percent * (double)sample->period_ns / 100;
}

static double fdinfo_busy_ns(struct gpu_sample *sample, uint32_t pid)
{
	clients_sum(sample);
	return ns_of(sample, clients_process(sample, pid)->busy_percent[I915_ENGINE_CLASS_RENDER]);
}

static double pmu_busy_ns(const struct gpu_sample *sample)
{
	for (unsigned int i = 0; !sample->engines_from_clients && i < sample->engine_count; i++)
		if (sample->engines[i].class == I915_ENGINE_CLASS_RENDER)
			return ns_of(sample, sample->engines[i].busy_percent.value);
	return NAN;
}

/*
 * With the GuC, the PMU of Linux 6.12 and older is out of date while the GPU sleeps. So its period
 * is from the start of the first burst to the start of an extra one, which holds as much work.
 */
static int run_batches(struct trial *trial, const struct check_client *client,
		       const struct gpu *gpu, bool (*is_interrupted)(void))
{
	int counter = open_tracepoint(client->is_xe), err = 0;
	struct monitor *fdinfo, *pmu;
	uint64_t count;

	usleep(PAUSE_US);
	pmu = monitor_new(gpu, 1, false, true);
	fdinfo = monitor_new(gpu, 1, true, false);
	trial->from_ns = monotonic_ns();
	for (int i = 0; i < BURSTS && !err; i++)
		err = is_interrupted() ? fail(EINTR, "interrupted") :
					 run_burst(trial, client, i % 2, i ? NULL : pmu);
	trial->to_ns = monotonic_ns();
	trial->fdinfo_busy_ns = fdinfo_busy_ns(monitor_sample(fdinfo), trial->pid);
	monitor_free(fdinfo);

	trial->traced_batches = NAN;
	if (counter >= 0) {
		if (read(counter, &count, sizeof(count)) == sizeof(count))
			trial->traced_batches = (double)count;
		close(counter);
	}

	err = err ?: submit_burst(client);
	trial->pmu_busy_ns = pmu_busy_ns(monitor_sample(pmu));
	monitor_free(pmu);
	return err ?: check_client_wait(client, false);
}

static double bytes_held(const struct gpu *gpu, bool without_module)
{
	struct figure *summary;
	double bytes = NAN;

	if (memory_summary_take(gpu, 1, GROUP_BY_PROCESS, without_module, &summary))
		return NAN;
	for (const struct figure *row = figure_at(summary, "processes")->members; row;
	     row = row->next)
		if (figure_value(row, "pid") == getpid())
			bytes = figure_value(row, "bytes");
	figure_free(summary);
	return bytes;
}

static int make_buffers(struct trial *trial, int fd, const struct gpu *gpu, bool without_module)
{
	double before = bytes_held(gpu, without_module);

	trial->buffers_from_ns = monotonic_ns();
	while (trial->buffers < BUFFERS) {
		uint64_t size = ++trial->buffers * BUFFER_STEP_BYTES;

		if (!gpu_create(fd, size))
			return fail(errno, "cannot make a buffer: %m");
		trial->buffer_bytes += size;
	}
	trial->buffers_to_ns = monotonic_ns();
	trial->inventory_bytes = bytes_held(gpu, without_module) - before;
	return 0;
}

/* A screen that is off refuses. */
static bool wait_for_vblank(struct trial *trial, int fd, uint32_t screen)
{
	drmVBlank wait = { .request = { DRM_VBLANK_RELATIVE | screen << DRM_VBLANK_HIGH_CRTC_SHIFT,
					.sequence = 1 } };

	if (drmWaitVBlank(fd, &wait))
		return false;
	trial->vblanks[trial->vblank_count++] = (struct trial_vblank){
		screen, wait.reply.sequence,
		wait.reply.tval_sec * (NS_PER_S / NS_PER_US) + wait.reply.tval_usec
	};
	return true;
}

static uint32_t framebuffer_of(int fd, uint32_t crtc_id)
{
	struct drm_mode_crtc crtc = { .crtc_id = crtc_id };

	return drmIoctl(fd, DRM_IOCTL_MODE_GETCRTC, &crtc) ? 0 : crtc.fb_id;
}

/* A commit changes the framebuffer at once, and flips later, so the last vblanks only wait for that. */
static void watch_screen(struct trial *trial, int fd, uint32_t screen, uint32_t crtc_id)
{
	uint32_t last, now;

	trial->screens[screen].from_ns = monotonic_ns();
	last = framebuffer_of(fd, crtc_id);
	for (int i = 0; i < TRIAL_VBLANKS && wait_for_vblank(trial, fd, screen); i++, last = now) {
		now = i < TRIAL_VBLANKS - SETTLING_VBLANKS ? framebuffer_of(fd, crtc_id) : last;
		trial->frames += now != last;
	}
	trial->screens[screen].to_ns = monotonic_ns();
}

static void watch_screens(struct trial *trial, const struct gpu *gpu)
{
	int fd = open(path_of("/dev/dri/card%u", gpu->card).text, O_RDWR | O_CLOEXEC);
	drmModeRes *screens;

	if (fd < 0)
		return;
	/* With no compositor, the open has made us master, which would keep one from starting. */
	drmDropMaster(fd);
	screens = drmModeGetResources(fd);
	for (int screen = 0; screens && screen < MIN(screens->count_crtcs, TRIAL_SCREENS); screen++)
		watch_screen(trial, fd, screen, screens->crtcs[screen]);
	drmModeFreeResources(screens);
	close(fd);
}

int trial_run(struct trial *trial, const struct gpu *gpu, bool without_module,
	      bool (*is_interrupted)(void))
{
	struct check_client client;
	int err;

	*trial = (struct trial){ .pid = getpid() };
	watch_screens(trial, gpu);
	err = check_client_open(&client, gpu)			       ?:
		      run_batches(trial, &client, gpu, is_interrupted) ?:
		      make_buffers(trial, client.fd, gpu, without_module);
	if (client.fd >= 0)
		close(client.fd);
	return err;
}
